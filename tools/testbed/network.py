"""A network namespace with nothing but loopback, and one port of it that can be reached from outside."""

import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tools.testbed.programs import Unavailable

LOOPBACK = "127.0.0.1"
_RELAY = Path(__file__).with_name("relay.py")
_NO_NAMESPACE = "unshare cannot make a network namespace here, and an API server needs one"


@dataclass(frozen=True)
class Network:
    port: int
    """On this machine's loopback it leads to the same port inside. Nothing leads out."""
    enter: tuple[str, ...]
    """Put before a command, this runs it inside."""


@contextmanager
def isolated_network() -> Iterator[Network]:
    # A socket stays in the namespace where it was made, so the relay listens out here and dials in there.
    with socket.create_server((LOOPBACK, 0)) as listener:
        port = listener.getsockname()[1]
        command = [
            "unshare",
            "--map-root-user",
            "--net",
            sys.executable,
            "-I",
            str(_RELAY),
            str(listener.fileno()),
        ]
        try:
            relay = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, pass_fds=[listener.fileno()]
            )
        except FileNotFoundError as error:
            raise Unavailable(_NO_NAMESPACE) from error
    with relay:
        try:
            if relay.stdout is None or not relay.stdout.readline():
                raise Unavailable(_NO_NAMESPACE)
            enter = ("nsenter", f"--target={relay.pid}", "--user", "--net", "--preserve-credentials", "--")
            yield Network(port, enter)
        finally:
            relay.kill()
