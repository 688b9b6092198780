"""Plays CoreDNS's pod and prints its answers: COREDNS FOLDER NAME...

If FOLDER has a Corefile called cache, the questions go through that, at CACHE.
Only for `run_isolated`, whose namespaces hold the mount and the ports, and end the servers.
"""

import json
import os
import socket
import subprocess
import sys
import time
from http.client import HTTPConnection
from pathlib import Path

# The kubernetes plugin needs a login to start. It serves the other zones while nothing answers here.
NO_API_SERVER = {"KUBERNETES_SERVICE_HOST": "127.0.0.1", "KUBERNETES_SERVICE_PORT": "6443"}

CACHE = "169.254.20.10"


def furnish() -> None:
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    subprocess.run(["mount", "-t", "tmpfs", "tmpfs", "/var/run"], check=True)
    account = Path("/var/run/secrets/kubernetes.io/serviceaccount")
    account.mkdir(parents=True)
    (account / "token").write_text("unused")


def start(coredns: str, corefile: Path, port: int, host: str = "127.0.0.1") -> None:
    server = subprocess.Popen([coredns, "-conf", corefile], env=NO_API_SERVER, stdout=sys.stderr)
    while server.poll() is None:
        with socket.socket() as probe:
            if probe.connect_ex((host, port)) == 0:
                return
        time.sleep(0.1)
    sys.exit(f"CoreDNS refused {corefile}")


def address_of(name: str, host: str) -> str:
    header = bytes.fromhex("0001 0100 0001 0000 0000 0000")
    labels = b"".join(bytes([len(label)]) + label.encode() for label in name.split("."))
    with socket.socket(type=socket.SOCK_DGRAM) as client:
        client.settimeout(10)
        client.sendto(header + labels + bytes.fromhex("00 0001 0001"), (host, 53))
        reply = client.recv(512)
    return socket.inet_ntoa(reply[-4:]) if reply[7] == 1 else f"no single answer: {reply.hex()}"


def main(coredns: str, folder: str, *names: str) -> None:
    if os.getpid() != 1:
        sys.exit("this must run in namespaces of its own")
    furnish()
    start(coredns, Path(folder, "others"), 5302)
    if Path(folder, "cache").exists():
        host, health_port = CACHE, 8099
        subprocess.run(["ip", "address", "add", CACHE, "dev", "lo"], check=True)
        start(coredns, Path(folder, "ours"), 5303)
        start(coredns, Path(folder, "cache"), 53, host)
    else:
        host, health_port = "127.0.0.1", 8080
        start(coredns, Path(folder, "ours"), 53)
    health = HTTPConnection(host, health_port)
    health.request("GET", "/health")
    answers = {name: address_of(name, host) for name in names}
    sys.stdout.write(json.dumps({"health": health.getresponse().read().decode(), **answers}))


if __name__ == "__main__":
    main(*sys.argv[1:])
