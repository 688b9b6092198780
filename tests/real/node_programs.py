"""Having the real kubelet and kube-proxy check their flags and files, with no node to run."""

import shlex
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from tests.real.isolation import run_isolated
from tools.testbed import programs

DROP_IN = "etc/systemd/system/kubelet.service.d/20-genmanifests.conf"
CONFIG_FILE = "etc/kubernetes/kubelet.conf.d/20-genmanifests.conf"
PATCHED_FLAG = "--extended-resources="

# The kubelet opens its kubeconfig only after it has checked its flags and its configuration.
MISSING_KUBECONFIG = "missing-kubeconfig"


def flags_in(root: Path) -> list[str]:
    """Our flags in the drop-in. The examples use no escape on which systemd and a shell differ."""
    lines = (root / DROP_IN).read_text().replace("\\\n", " ").splitlines()
    command = [line for line in lines if line.startswith("ExecStart=")][-1]
    flags = [word for word in shlex.split(command)[1:] if not word.startswith("$KUBELET_")]
    return [flag.replace("--config-dir=/", f"--config-dir={root}/") for flag in flags]


def kubelet_log(minor: int, folder: Path, *flags: str) -> str:
    result = run_isolated(
        programs.kubernetes(minor) / "kubelet",
        *flags,
        f"--kubeconfig={folder / MISSING_KUBECONFIG}",
        f"--root-dir={folder / 'root'}",
        f"--cert-dir={folder / 'pki'}",
        *(["--container-runtime-endpoint=unix:///nonexistent.sock"] if minor >= 24 else []),
    )
    return result.stderr


def passed_its_checks(log: str) -> bool:
    return f"{MISSING_KUBECONFIG}: no such file" in log


def kube_proxy_reading(minor: int, text: str, folder: Path, *flags: str) -> tuple[Any, str]:
    """The configuration as kube-proxy understood it, and its log. It overrides a --config in `flags`."""
    given, understood = folder / "config.conf", folder / "understood.conf"
    given.write_text(text)
    kube_proxy = programs.kubernetes(minor) / "kube-proxy"
    result = run_isolated(kube_proxy, *flags, "--config", given, "--write-config-to", understood)
    assert result.returncode == 0, result.stderr
    return YAML(typ="safe").load(understood), result.stderr
