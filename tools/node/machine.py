"""A throwaway machine with systemd, containerd and kubeadm, which shares only the kernel with this one."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from tools.node import debian, images, keeper
from tools.testbed import programs

_PACKAGES = (
    *("systemd", "containerd", "runc", "containernetworking-plugins", "iptables", "nftables", "conntrack"),
    *("busybox-static", "coreutils", "dash", "iproute2", "mount", "tar", "util-linux"),
)
_NEEDED_HERE = {
    "apt-get": "Debian's apt",
    "dpkg-deb": "dpkg",
    "mount": "mount",
    "nsenter": "util-linux",
    "pivot_root": "util-linux",
    "unshare": "util-linux",
}
# The kernel would load these for the whole machine as soon as the node used them.
_MODULES = {
    *("overlay", "veth", "nf_conntrack", "nf_conntrack_netlink", "nf_nat", "nf_tables", "ipt_REJECT"),
    *("nft_chain_nat", "nft_compat", "nft_ct", "nft_fib_ipv4", "nft_fib_ipv6", "nft_masq", "nft_nat"),
    *("nft_numgen", "nft_reject_ipv4", "nft_reject_ipv6", "ip6t_REJECT", "xt_addrtype", "xt_comment"),
    *("xt_conntrack", "xt_mark", "xt_MASQUERADE", "xt_nat", "xt_nfacct", "xt_statistic", "xt_tcpudp"),
}
_ENVIRONMENT = {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin", "KUBECONFIG": "/etc/kubernetes/admin.conf"}
_PATIENCE_SECONDS = 240


class Machine:
    """A booted machine with the programs of Kubernetes 1.`minor`, for the length of a `with` block.

    Its files are all in memory, and its network has no link to any other until `link` makes one.
    Its address is in 192.0.2.0/24, where no machine is the gateway, 192.0.2.1.
    """

    def __init__(self, minor: int, name: str = "node", address: str = "192.0.2.10") -> None:
        _check_this_machine()
        self.minor = minor
        self.name = name
        self.address = address
        self._bin = programs.kubernetes(minor)
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        try:
            self._boot()
        except BaseException:
            self._cleanup.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def run(self, *command: str, input: str | bytes = b"", check: bool = True) -> str:
        """The standard output of a command, run inside as root. With `check`, a failure raises."""
        result = subprocess.run(
            self._inside(*command),
            input=input.encode() if isinstance(input, str) else input,
            capture_output=True,
            env=_ENVIRONMENT,
            timeout=_PATIENCE_SECONDS,
        )
        if check and result.returncode != 0:
            raise RuntimeError(f"{' '.join(command)} failed:\n{(result.stdout + result.stderr).decode()}")
        return result.stdout.decode()

    def script_for(self, program: str) -> str:
        """A shell script to run outside, which hands its arguments and streams to that program inside."""
        variables = (f"{name}={value}" for name, value in _ENVIRONMENT.items())
        return f'#!/bin/sh\nexec {shlex.join(["env", "-i", *variables, *self._inside(program)])} "$@"\n'

    def write(self, path: str, text: str) -> None:
        """Replace a file in one step, since programs watch some of them."""
        self.run("sh", "-c", 'cat >"$0.new" && mv "$0.new" "$0"', path, input=text)

    def load_images(self, names: Iterable[str]) -> None:
        with tempfile.TemporaryFile() as archive:
            images.write_archive(names, self._bin, archive)
            archive.seek(0)
            self.run("ctr", "--namespace=k8s.io", "images", "import", "-", input=archive.read())

    def link(self, other: "Machine") -> None:
        """Make the loose end of this machine's link the other's eth0, so that each reaches only the other."""
        other.run("ip", "link", "delete", "eth0")
        with Path(f"/proc/{other._init}/ns/net").open() as network:
            move = f"ip link set nowhere netns /proc/self/fd/{network.fileno()} name eth0"
            subprocess.run(
                self._inside(*move.split()), pass_fds=[network.fileno()], env=_ENVIRONMENT, check=True
            )
        other.run("ip", "link", "set", "eth0", "up")
        other.run("ip", "address", "add", f"{other.address}/24", "dev", "eth0")
        other.run("ip", "route", "add", "default", "via", "192.0.2.1")

    def _boot(self) -> None:
        command = ["sh", str(Path(__file__).with_name("boot.sh")), self.name, self.address]
        command += [str(debian.unpacked(*_PACKAGES))]
        command += [str(self._bin / name) for name in ("kubeadm", "kubectl", "kubelet")]
        command += [str(programs.program("etcd"))]
        log = self._cleanup.enter_context(tempfile.TemporaryFile("w+"))  # noqa: SIM115 - the stack closes it
        # Leaving this context closes the keeper's input and waits for it. Its own session spares it Ctrl-C.
        self.keeper = self._cleanup.enter_context(
            subprocess.Popen(
                [sys.executable, "-I", keeper.__file__, *command],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env=_ENVIRONMENT,
                start_new_session=True,
            )
        )
        assert self.keeper.stdout
        self._init = self.keeper.stdout.readline().decode().strip()
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not self._is_up():
            if self.keeper.poll() is not None or time.monotonic() > deadline:
                log.seek(0)
                raise RuntimeError(f"the node did not boot:\n{log.read()}")
            time.sleep(0.2)

    def _is_up(self) -> bool:
        # Until boot.sh has moved into the new root, a command would still see this machine's files.
        if not Path(f"/proc/{self._init}/root/etc/systemd/system/node.target").exists():
            return False
        return self.run("systemctl", "is-active", "containerd", check=False) == "active\n"

    def _inside(self, *command: str) -> list[str]:
        # Once the node has gone, another process could have its id.
        if self.keeper.poll() is not None:
            raise RuntimeError("the node has stopped")
        return ["nsenter", f"--target={self._init}", "--all", "--", *command]


def _check_this_machine() -> None:
    if os.geteuid() != 0:
        raise programs.Unavailable("a node needs root, to make its namespaces and cgroups")
    for command, package in _NEEDED_HERE.items():
        if not shutil.which(command, path=_ENVIRONMENT["PATH"]):
            raise programs.Unavailable(f"a node needs {command}, from {package}")
    if subprocess.run([*keeper.UNSHARE, "true"], capture_output=True, env=_ENVIRONMENT).returncode != 0:
        raise programs.Unavailable("a node needs namespaces, and unshare is not allowed to make them here")
    for cgroup in keeper.cgroups_of(os.getpid()):
        if not os.access(cgroup.parent, os.W_OK):
            raise programs.Unavailable(f"a node needs cgroups, and {cgroup.parent} cannot be written")
    if unloaded := _unloaded_modules():
        raise programs.Unavailable(f"a node needs kernel modules: modprobe --all {' '.join(unloaded)}")


def _unloaded_modules() -> list[str]:
    files = Path("/lib/modules", os.uname().release).rglob("*.ko*")
    loadable = _MODULES.intersection(file.name.partition(".")[0] for file in files)
    return sorted(name for name in loadable if not Path("/sys/module", name).exists())
