"""Container images assembled from local programs, to stand under the names of the published ones."""

import hashlib
import io
import json
import platform
import struct
import tarfile
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import IO

from tools.node import debian
from tools.testbed import programs

# cap_net_bind_service=ep, as the kernel stores it. Upstream's CoreDNS has it, to bind port 53 as non-root.
_MAY_BIND_LOW_PORTS = struct.pack("<5I", 0x02000001, 1 << 10, 0, 0, 0).decode()


@dataclass(frozen=True)
class _Image:
    layers: list[bytes]
    entrypoint: list[str]


def write_archive(names: Iterable[str], kubernetes: Path, stream: IO[bytes]) -> None:
    """An archive of images for `ctr images import`. The last part of a name decides what is in it."""
    files: dict[str, bytes] = {}

    def store(content: bytes) -> str:
        digest = hashlib.sha256(content).hexdigest()
        files[digest] = content
        return digest

    manifest = []
    for name in names:
        image = _assemble(name.rpartition("/")[2].partition(":")[0], kubernetes)
        layers = [store(layer) for layer in image.layers]
        config = {
            "os": "linux",
            "architecture": {"x86_64": "amd64", "aarch64": "arm64"}[platform.machine()],
            "config": {"Entrypoint": image.entrypoint, "Env": ["PATH=/usr/local/bin:/usr/sbin:/usr/bin"]},
            "rootfs": {"type": "layers", "diff_ids": [f"sha256:{layer}" for layer in layers]},
        }
        manifest.append({"RepoTags": [name], "Config": store(json.dumps(config).encode()), "Layers": layers})
    files["manifest.json"] = json.dumps(manifest).encode()
    with tarfile.open(fileobj=stream, mode="w|") as archive:
        for path, content in files.items():
            member = tarfile.TarInfo(path)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))


def _assemble(program: str, kubernetes: Path) -> _Image:
    match program:
        case "pause":
            return _Image([_userland()], ["sh", "-c", "trap exit TERM; sleep 86400 & wait"])
        case "curl":
            return _Image([_userland()], ["curl"])
        case "coredns":
            layer = _program_layer(programs.program("coredns"), "coredns", _MAY_BIND_LOW_PORTS)
            return _Image([layer], ["/coredns"])
        case _:
            layer = _program_layer(kubernetes / program, f"usr/local/bin/{program}")
            return _Image([_userland(), layer], [program])


@cache
def _userland() -> bytes:
    """What kube-proxy calls, and curl with BusyBox's shell and sed, which curl's own image has too."""
    tree = debian.unpacked("busybox-static", "conntrack", "curl", "iptables", "nftables")
    layer = io.BytesIO()
    with tarfile.open(fileobj=layer, mode="w") as archive:
        archive.add(tree, ".")
    return layer.getvalue()


def _program_layer(program: Path, path: str, capability: str | None = None) -> bytes:
    member = tarfile.TarInfo(path)
    member.size, member.mode = program.stat().st_size, 0o755
    if capability:
        member.pax_headers = {"SCHILY.xattr.security.capability": capability}
    layer = io.BytesIO()
    with tarfile.open(fileobj=layer, mode="w") as archive, program.open("rb") as content:
        archive.addfile(member, content)
    return layer.getvalue()
