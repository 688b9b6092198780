"""Starts a real kubelet on what kubeadm leaves on a node, in namespaces and cgroups of its own."""

import json
import os
import re
import select
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ruamel.yaml import YAML

from tools.differential.kubelet.runtime import fake_runtime
from tools.node import keeper
from tools.testbed.programs import Unavailable, kubernetes

CONFIG_FILE = "/etc/kubernetes/kubelet.conf.d/20-genmanifests.conf"

_CERTIFICATE, _KEY = "/var/lib/kubelet/pki/kubelet.crt", "/var/lib/kubelet/pki/kubelet.key"
# Nothing listens there: a kubelet starts without its API server, as on a first control-plane node.
_KUBECONFIG = {
    "clusters": [{"name": "a", "cluster": {"server": "https://127.0.0.1:6443"}}],
    "users": [{"name": "a", "user": {"client-certificate": _CERTIFICATE, "client-key": _KEY}}],
    "contexts": [{"name": "a", "context": {"cluster": "a", "user": "a"}}],
    "current-context": "a",
}
_FILES = {
    "/etc/hosts": "127.0.0.1 localhost node\n",
    "/etc/kubernetes/kubelet.conf": json.dumps(_KUBECONFIG),
    "/etc/machine-id": "0123456789abcdef0123456789abcdef\n",
    "/etc/passwd": "root:x:0:0::/root:/bin/sh\n",
    "/etc/resolv.conf": "nameserver 127.0.0.1\n",
    "/etc/swaps": "Filename Type Size Used Priority\n",
}
_CONTAINED = b"the kubelet is next\n"
# The last step of its start, after the container manager and the eviction manager.
_STARTED = b"Starting Kubelet Plugin Manager"
# A 1.34 kubelet dies of a race of its own about once in 800 starts, on settings with which it otherwise runs.
_OWN_RACE = "fatal error: concurrent map"
_ATTEMPTS = 3
_SETTLE_SECONDS = 0.2
_PATIENCE_SECONDS = 20


class UndecidedError(Exception):
    """The kubelet neither ended nor got through its start in time."""


@dataclass(frozen=True)
class Node:
    minor: int
    folder: Path

    def exit_of(self, flags: Sequence[str], config: str) -> str | None:
        """The last words of a kubelet with our flags and our drop-in, or None if it goes on running."""
        for _attempt in range(_ATTEMPTS):
            last_words = self._start(flags, config)
            if not (last_words or "").startswith(_OWN_RACE):
                break
        return last_words

    def _start(self, flags: Sequence[str], config: str) -> str | None:
        if any(re.match(r"--cloud[-_]provider(?!=(external)?$)", flag) for flag in flags):
            raise ValueError("an in-tree cloud provider would call a metadata address")
        with tempfile.TemporaryDirectory(dir=self.folder) as files:
            shutil.copytree(self.folder / "files", files, dirs_exist_ok=True)
            if config:
                _write(Path(files), CONFIG_FILE, config)
            command = [
                sys.executable,
                "-IS",
                keeper.__file__,
                "sh",
                str(Path(__file__).with_name("start.sh")),
            ]
            command += [files, str(self.folder / "runtime.sock"), str(kubernetes(self.minor) / "kubelet")]
            pipe = subprocess.PIPE
            with subprocess.Popen(
                [*command, *self._kubeadm_flags(), *flags], stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT
            ) as process:
                assert process.stdin and process.stdout  # noqa: PT018
                log, ended = _watch(process.stdout.fileno())
                process.communicate()
        if not ended and _STARTED not in log:
            raise UndecidedError(log[-200:].decode(errors="replace"))
        if _CONTAINED not in log:
            raise RuntimeError(f"could not contain a kubelet:\n{log.decode(errors='replace')}")
        return _last_words(log.partition(_CONTAINED)[2].decode(errors="replace")) if ended else None

    def _kubeadm_flags(self) -> list[str]:
        flags = ["--kubeconfig=/etc/kubernetes/kubelet.conf", "--config=/var/lib/kubelet/config.yaml"]
        flags.append("--bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf")
        if self.minor < 34:
            flags.append("--container-runtime-endpoint=unix:///var/run/containerd/containerd.sock")
        return flags


@contextmanager
def joined_node(minor: int) -> Iterator[Node]:
    if os.geteuid() or subprocess.run([*keeper.UNSHARE, "true"], capture_output=True).returncode:
        raise Unavailable("a kubelet needs root, and namespaces of its own")
    with tempfile.TemporaryDirectory(prefix="kubelet-") as name:
        files = Path(name) / "files"
        for path, text in {**_FILES, "/var/lib/kubelet/config.yaml": _base_file(minor), _KEY: ""}.items():
            _write(files, path, text)
        # A kubelet that finds a certificate is spared the making of two RSA keys.
        command = ["openssl", "req", "-x509", "-nodes", "-subj", "/CN=node", "-newkey", "ec"]
        command += ["-pkeyopt", "ec_paramgen_curve:P-256", "-keyout", f"{files}{_KEY}"]
        certificate = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        for path in (_CERTIFICATE, "/etc/kubernetes/pki/ca.crt"):
            _write(files, path, certificate)
        with fake_runtime(Path(name) / "runtime.sock"):
            yield Node(minor, Path(name))


def output_of(minor: int, program: str, *arguments: str) -> str:
    command = ["unshare", "--net", str(kubernetes(minor) / program), *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def _base_file(minor: int) -> str:
    """kubeadm's own, but for the cgroup driver: there is no systemd here."""
    text = output_of(
        minor, "kubeadm", "config", "print", "init-defaults", "--component-configs=KubeletConfiguration"
    )
    base = next(each for each in YAML(typ="safe").load_all(text) if each["kind"] == "KubeletConfiguration")
    base.pop("resolvConf", None)  # kubeadm sets it where systemd-resolved runs
    return json.dumps({**base, "cgroupDriver": "cgroupfs"})


def _write(root: Path, path: str, text: str) -> None:
    file = root / path.lstrip("/")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


def _watch(output: int) -> tuple[bytes, bool]:
    """The log, and whether it ended."""
    log, deadline = b"", time.monotonic() + _PATIENCE_SECONDS
    while (left := deadline - time.monotonic()) > 0 and select.select([output], [], [], left)[0]:
        if not (more := os.read(output, 1 << 16)):
            return log, True
        log += more
        if _STARTED in log[-len(more) - len(_STARTED) :]:
            deadline = min(deadline, time.monotonic() + _SETTLE_SECONDS)
    return log, False


def _last_words(log: str) -> str:
    lines = [line for line in log.splitlines() if line.strip() and "as soon as it began" not in line]
    for cause in (r"^(panic|fatal error):", r"command failed|^Error:|^F\d{4} |Failed to (start Cont|listen)"):
        if found := [line for line in lines if re.search(cause, line)]:
            lines = found[:1]
            break
    return re.sub(r"^[EFIW]\d{4} .*?\] ", "", lines[-1])[:900] if lines else "it exits without a word"
