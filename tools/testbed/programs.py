"""Pinned builds of real programs, installed from conda-forge the first time they are asked for."""

import fcntl
import os
import shutil
import subprocess
from pathlib import Path

# The minors that conda-forge has built, each with the patch release that we use.
KUBERNETES_RELEASES = {
    17: "1.17.5",
    18: "1.18.8",
    20: "1.20.3",
    21: "1.21.2",
    22: "1.22.4",
    23: "1.23.6",
    24: "1.24.3",
    25: "1.25.3",
    29: "1.29.4",
    30: "1.30.3",
    31: "1.31.4",
    32: "1.32.3",
    33: "1.33.4",
    34: "1.34.3",
}

_PACKAGES = {
    "coredns": ("coredns", "1.8.4"),
    "etcd": ("etcd", "3.4.16"),
    "go": ("go-nocgo", "1.26.3"),
    "helm": ("kubernetes-helm", "4.2.0"),
    "helm3": ("kubernetes-helm", "3.19.0"),
    "kustomize": ("kustomize", "5.8.1"),
}


class Unavailable(Exception):  # noqa: N818 - reads as a state, like pytest's Skipped
    """This machine has no way to get the program. A failed install is a RuntimeError instead."""


def kubernetes(minor: int) -> Path:
    """The folder that holds kubectl, kubeadm, the kubelet and the servers of Kubernetes 1.`minor`."""
    if minor not in KUBERNETES_RELEASES:
        raise Unavailable(f"conda-forge has no build of Kubernetes 1.{minor}")
    release = KUBERNETES_RELEASES[minor]
    return _install(f"kubernetes-{release}", f"kubernetes-server={release}", f"kubernetes-client={release}")


def program(name: str) -> Path:
    """The executable `name`: coredns, etcd, go, helm, helm3 or kustomize."""
    package, version = _PACKAGES[name]
    return _install(f"{name}-{version}", f"{package}={version}") / name.removesuffix("3")


def root() -> Path:
    return Path(os.environ.get("GENMANIFESTS_TESTBED") or Path(__file__).parents[2] / ".testbed").resolve()


def _install(folder: str, *packages: str) -> Path:
    prefix = root() / folder
    # A conda prefix cannot be renamed into place, so a mark written last tells whole from half-finished.
    finished = prefix / ".finished"
    if finished.exists():
        return prefix / "bin"
    micromamba = shutil.which("micromamba")
    if micromamba is None:
        raise Unavailable(f"micromamba is not on PATH, and is needed to install {' and '.join(packages)}")
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with (prefix.parent / f"{folder}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not finished.exists():
            shutil.rmtree(prefix, ignore_errors=True)
            command = [micromamba, "create", "--yes", "--quiet", "--prefix", str(prefix)]
            command += ["--override-channels", "--channel", "conda-forge", *packages]
            # micromamba shares the lock, so that it stays held if we are killed and it carries on.
            result = subprocess.run(command, capture_output=True, text=True, pass_fds=[lock.fileno()])
            if result.returncode != 0:
                raise RuntimeError(f"could not install {' '.join(packages)}:\n{result.stdout}{result.stderr}")
            finished.touch()
    return prefix / "bin"
