"""The pools for which we rendered these node files."""

import re
from typing import Any

from gen.diagnostics import Source
from gen.importing.cluster import Release
from gen.importing.ledger import Ledger
from gen.importing.pools import parts, taints_of
from gen.importing.pruning import HEADER
from gen.importing.reading import Documents, extra_args, pool_of
from gen.importing.references import referring
from gen.kube.manifest import POOL_LABEL
from gen.kube.taints import control_plane_taints
from gen.values.field import Field

_STOCK_BINARY = "/usr/bin/kubelet"
_ESCAPES = {b"n": b"\n", b"t": b"\t"}


def own_pools(documents: Documents, release: Release, ledger: Ledger) -> tuple[dict[str, Any], str]:
    """The pools, and the kubelet's path if it is not the usual one."""
    pools: dict[str, Any] = {}
    for document in [*documents.inits, *documents.joins]:
        name = pool_of(document.origin.source) if document.origin else ""
        pools.setdefault(name or "workers", {}).update(_registered(document, release, ledger))
    binary = _STOCK_BINARY
    for name, pool in pools.items():
        kubelet: dict[str, Any] = {}
        config = documents.kubelets.pop(name, Field(None)).mapping
        if name in documents.drop_ins:
            binary, flags = _command(documents.drop_ins[name])
            # The drop-in has its own flags first, each at most once.
            _drop(flags, "node-labels")
            if _has_taints(pool):
                _drop(flags, "register-with-taints")
            if resources := _drop(flags, "extended-resources"):
                pool |= {"extendedResources": _pairs(resources), "extendedResourcesVia": "flag"}
            _drop(flags, "cloud-provider", "external")
            _drop(flags, "config-dir", "/etc/kubernetes/kubelet.conf.d")
            kubelet |= {"extraArgs": flags} if flags else {}
        kubelet |= {"config": {key: config[key] for key in config if key not in HEADER}} if config else {}
        if kubelet:
            pool["kubelet"] = referring(kubelet, name, ledger)
    for name in dict.fromkeys([*documents.kubelets, *documents.drop_ins]):
        if name not in pools:
            ledger.leave_document(
                Field(None), f"the files of the pool {name} are left out without its kubeadm files"
            )
    return pools, "" if binary == _STOCK_BINARY else binary


def _registered(document: Field, release: Release, ledger: Ledger) -> dict[str, Any]:
    node = document["nodeRegistration"]
    control_plane = document["kind"].text == "InitConfiguration" or document["controlPlane"].is_set
    pool: dict[str, Any] = {"role": "control-plane"} if control_plane else {}
    for name, value, field in extra_args(node["kubeletExtraArgs"]):
        if name == "node-labels" and POOL_LABEL in (labels := _pairs(value)):
            ledger.take(field)
            del labels[POOL_LABEL]
            pool |= {"labels": labels} if labels else {}
        elif (name, value) == ("cloud-provider", "external"):
            ledger.take(field)
    usual = [str(taint) for taint in control_plane_taints(release.assumed)] if control_plane else []
    if (taints := taints_of(node["taints"], usual, ledger)) != usual:
        pool["taints"] = [taint for taint in taints if taint not in usual]
    return pool


def _has_taints(pool: dict[str, Any]) -> bool:
    return bool(pool.get("taints", "role" in pool))


def _pairs(text: str) -> dict[str, str]:
    return {key: value for key, _, value in (part.partition("=") for part in parts(text))}


def _drop(flags: list[str], name: str, value: str = "") -> str:
    """Removes the first flag if it is this one, and returns its value."""
    return flags.pop(0).partition("=")[2] if flags and flags[0].startswith(f"--{name}={value}") else ""


def _command(drop_in: Source) -> tuple[str, list[str]]:
    """The program and its quoted arguments, with systemd's escapes undone."""
    command = re.split(r"(?m)^ExecStart=", drop_in.text)[-1]
    words = re.findall(r'"((?:[^"\\]|\\.)*)"', command)
    escape = re.compile(rb"\\x([0-9a-f]{2})|\\(.)|([%$])\3")
    flags = [escape.sub(_unescaped, word.encode()).decode(errors="replace") for word in words]
    return command.partition(" ")[0], flags


def _unescaped(found: re.Match[bytes]) -> bytes:
    return bytes.fromhex(found[1].decode()) if found[1] else _ESCAPES.get(found[2], found[2] or found[3])
