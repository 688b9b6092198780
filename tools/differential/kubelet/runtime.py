"""A container runtime that has no containers and no images: enough of CRI for a kubelet to start."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import grpc


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _message(*fields: int | str | bytes) -> bytes:
    """A protocol buffer with these as its fields 1, 2 and so on."""
    encoded = b""
    for number, value in enumerate(fields, 1):
        if isinstance(value, int):
            encoded += _varint(number << 3) + _varint(value)
        else:
            data = value.encode() if isinstance(value, str) else value
            encoded += _varint(number << 3 | 2) + _varint(len(data)) + data
    return encoded


_CONDITIONS = _message(_message("RuntimeReady", True)) + _message(_message("NetworkReady", True))
_EMPTY = (
    "ListPodSandbox",
    "ListContainers",
    "ListContainerStats",
    "ListPodSandboxStats",
    "UpdateRuntimeConfig",
)
# Like containerd 1.7, it has no RuntimeConfig, so the kubelet's own cgroup driver counts.
_ANSWERS = {
    "RuntimeService": {
        "Version": _message("0.1.0", "fake", "1.0.0", "v1"),
        "Status": _message(_CONDITIONS),
        **dict.fromkeys(_EMPTY, b""),
    },
    "ImageService": {
        "ListImages": b"",
        "ImageFsInfo": _message(_message(time.time_ns(), _message("/var/lib"), _message(1), _message(1))),
    },
}


@contextmanager
def fake_runtime(socket: Path) -> Iterator[None]:
    server = grpc.server(ThreadPoolExecutor(2))
    for service, answers in _ANSWERS.items():
        methods = {name: _always(answer) for name, answer in answers.items()}
        server.add_generic_rpc_handlers(
            [grpc.method_handlers_generic_handler(f"runtime.v1.{service}", methods)]
        )
    server.add_insecure_port(f"unix:{socket}")
    server.start()
    try:
        yield
    finally:
        server.stop(None).wait()


def _always(answer: bytes) -> object:
    return grpc.unary_unary_rpc_method_handler(lambda _request, _context: answer)
