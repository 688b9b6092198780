"""Runs in a new network namespace, and passes the callers of an inherited socket to the same port inside."""

import fcntl
import socket
import struct
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

_SIOCSIFFLAGS = 0x8914
_IFF_UP = 1


def main() -> None:
    with socket.socket() as inside:
        fcntl.ioctl(inside, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))
    _in_background(_accept, socket.socket(fileno=int(sys.argv[1])))
    print("ready", flush=True)
    # The pipe closes with the process that started us, however that ends.
    sys.stdin.read()


def _accept(listener: socket.socket) -> None:
    while True:
        _in_background(_connect, listener.accept()[0])


def _connect(caller: socket.socket) -> None:
    try:
        server = socket.create_connection(caller.getsockname())
    except OSError:
        # It is too late to refuse the call. Closing with the caller's words unread resets it.
        with caller, suppress(OSError):
            caller.recv(1, socket.MSG_PEEK)
        return
    with caller, server:
        for end in (caller, server):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        answers = _in_background(_copy, server, caller)
        _copy(caller, server)
        answers.join()


def _copy(source: socket.socket, target: socket.socket) -> None:
    with suppress(OSError):
        while data := source.recv(1 << 16):
            target.sendall(data)
    with suppress(OSError):
        target.shutdown(socket.SHUT_WR)


def _in_background(job: Callable[..., None], *sockets: socket.socket) -> threading.Thread:
    thread = threading.Thread(target=job, args=sockets, daemon=True)
    thread.start()
    return thread


if __name__ == "__main__":
    main()
