"""Runs as process 1 of new namespaces, and starts kube-proxy once for each line of JSON on standard input.

kube-proxy changes what no namespace holds: the size of conntrack's table, and the kernel's modules. So its
/proc/sys and /sys are plain files, its programs are stand-ins, and it gets no netlink but that for routes.
"""

import ctypes
import json
import os
import platform
import socket
import struct
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

_HOME = Path("/var/lib/kube-proxy")
_PATIENCE, _IDLE_LOOKS = 20, 8
_CONNTRACK = (
    "max tcp_be_liberal tcp_timeout_close_wait tcp_timeout_established udp_timeout udp_timeout_stream"
)
_KERNEL_FILES = {
    **{f"/proc/sys/net/netfilter/nf_conntrack_{name}": "0" for name in _CONNTRACK.split()},
    "/proc/sys/net/ipv4/conf/all/route_localnet": "0",
    "/proc/sys/kernel/osrelease": "6.1.0",
    "/sys/module/nf_conntrack/parameters/hashsize": str(2**40),
}
_IPTABLES = 'case "$1" in --version) echo "iptables v1.8.9 (nf_tables)";; esac'
_PROGRAMS = {
    **{f"ip{six}tables{end}": _IPTABLES for six in ("", "6") for end in ("", "-save", "-restore")},
    "nft": """case "$1" in --version) echo "nftables v1.0.6";; --json) echo '{"nftables": []}';; esac""",
    "conntrack": "",
    "ipset": 'echo "ipset v7.17, protocol version: 7"',
}
_NODE = {
    "apiVersion": "v1",
    "kind": "Node",
    "metadata": {"name": "node", "resourceVersion": "1"},
    "spec": {"podCIDR": "10.244.0.0/24", "podCIDRs": ["10.244.0.0/24"]},
    "status": {"addresses": [{"type": "InternalIP", "address": "192.0.2.1"}]},
}
_SOCKET_CALL = {"x86_64": 41, "aarch64": 198}


class _Api(BaseHTTPRequestHandler):
    """One node and no Services. kube-proxy asks for Services at the end of its start-up."""

    asked_for_services = threading.Event()

    def do_GET(self) -> None:
        resource = self.path.partition("?")[0].rpartition("/")[2]
        items = [_NODE] if resource == "nodes" else []
        listing = {"metadata": {"resourceVersion": "1"}, "items": items}
        if resource == "services":
            self.asked_for_services.set()
        with suppress(ConnectionError):
            if "sendInitialEvents" in self.path:  # as a server with no WatchList, so that it lists instead
                self.send_error(422)
                return
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            if "watch=true" in self.path:
                self.rfile.read()
            else:
                self.wfile.write(json.dumps(_NODE if "/nodes/" in self.path else listing).encode())

    def log_message(self, *_: object) -> None:
        pass


def _furnish() -> None:
    for folder in ("/proc/sys", "/sys", "/var/lib", "/run"):
        subprocess.run(["mount", "--no-mtab", "-t", "tmpfs", "none", folder], check=True)
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    socket.sethostname("node")  # with no --hostname-override it waits for the Node of this name
    scripts = {f"/run/bin/{name}": f"#!/bin/sh\n{text}\n" for name, text in _PROGRAMS.items()}
    for name, text in (_KERNEL_FILES | scripts).items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
        Path(name).chmod(0o755)
    _HOME.mkdir()


def _forbid_netlink() -> None:
    """Asking netlink for netfilter or IPVS makes the kernel load their modules."""
    load, equals, answer, allow, refuse = 0x20, 0x15, 0x06, 0x7FFF0000, 0x50001
    steps = [
        (load, 0, 0, 0),
        (equals, 0, 5, _SOCKET_CALL[platform.machine()]),
        (load, 0, 0, 16),
        (equals, 0, 3, socket.AF_NETLINK),
        (load, 0, 0, 32),
        (equals, 1, 0, socket.NETLINK_ROUTE),
        (answer, 0, 0, refuse),
        (answer, 0, 0, allow),
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    set_seccomp, filter_mode = 22, 2
    if ctypes.CDLL(None).prctl(
        set_seccomp, filter_mode, struct.pack("HP", len(steps), ctypes.addressof(code))
    ):
        raise OSError("seccomp refused the filter")


def _is_busy(pid: int) -> bool:
    try:
        states = [
            each.read_text().rpartition(") ")[2][0] for each in Path(f"/proc/{pid}/task").glob("*/stat")
        ]
    except (OSError, IndexError):  # a thread has just ended
        return True
    return bool({"R", "D"} & {*states})


def _start(command: list[str], config: str) -> tuple[int | None, str]:
    """The exit code, or None if it serves, and the log. One that does neither in time gets -1."""
    (_HOME / "config.conf").write_text(config)
    _Api.asked_for_services.clear()
    environment = {"PATH": "/run/bin", "TMPDIR": "/run"}
    # A folder for each start, or --config would find what --write-config-to has left.
    with (
        Path("/run/log").open("w+", errors="replace") as log,
        tempfile.TemporaryDirectory(dir="/run") as folder,
    ):
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, cwd=folder, env=environment
        )
        deadline = time.monotonic() + _PATIENCE
        # A panic or a taken port can end it after it has asked, and on a busy machine long after.
        idle = 0
        while process.poll() is None and time.monotonic() < deadline and idle < _IDLE_LOOKS:
            time.sleep(0.02)
            idle = idle + 1 if _Api.asked_for_services.is_set() and not _is_busy(process.pid) else 0
        code = process.poll()
        process.kill()
        process.wait()
        log.seek(0)
        return -1 if code is None and not _Api.asked_for_services.is_set() else code, log.read()


def main() -> None:
    if os.getpid() != 1:
        sys.exit("this mounts over system folders, so it runs only in namespaces of its own")
    _furnish()
    _forbid_netlink()
    server = ThreadingHTTPServer(("127.0.0.1", 6443), _Api)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    kubeconfig = {
        "clusters": [{"name": "a", "cluster": {"server": "http://127.0.0.1:6443"}}],
        "contexts": [{"name": "a", "context": {"cluster": "a"}}],
        "current-context": "a",
    }
    (_HOME / "kubeconfig.conf").write_text(json.dumps(kubeconfig))
    print("ready", flush=True)
    for line in sys.stdin:
        print(json.dumps(_start(*json.loads(line))), flush=True)


if __name__ == "__main__":
    main()
