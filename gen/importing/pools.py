"""Node pools, from the nodeRegistration of kubeadm's Init and Join configurations."""

from typing import Any

from gen.checks.config.kubelet_flag_names import flag_key
from gen.importing.cluster import Release
from gen.importing.kubelet import ONE_NODE, is_of_one_node
from gen.importing.ledger import Ledger
from gen.importing.pruning import SECRET
from gen.importing.reading import Documents, as_typed, extra_args
from gen.importing.secrets import holds_secret, names_secret
from gen.kube.names import kubelet_may_set
from gen.kube.taints import Taint, control_plane_taints
from gen.values.field import Field

_CONTROL_PLANE = {"role": "control-plane"}
_HOSTNAME = "kubernetes.io/hostname"


def node_pools(
    documents: Documents, release: Release, in_effect: dict[str, str], every_role: bool, ledger: Ledger
) -> dict[str, Any]:
    """`in_effect` are the flags that would change nothing. With `every_role`, all nodes need our files."""
    pools: list[dict[str, Any]] = []
    for document in filter(None, [documents.init, *documents.joins]):
        role = _CONTROL_PLANE if document is documents.init or document["controlPlane"].is_set else {}
        pool = role | _registration(document["nodeRegistration"], bool(role), release, in_effect, ledger)
        if pool != role and pool not in pools:
            pools.append(pool)
    for role in (_CONTROL_PLANE, {}) if every_role or pools else ():  # placement needs them all
        if not any(pool.get("role") == role.get("role") for pool in pools):
            # Workers may exist, and would need the files. But we count only those that a file speaks of.
            joins = [each for each in documents.joins if not each["controlPlane"].is_set]
            pools.append(role or ({} if joins else {"count": 0}))
    named: dict[str, Any] = {}
    for pool in pools:
        stem = pool.get("role", "workers")
        number = sum(name.startswith(stem) for name in named) + 1
        named[stem if number == 1 else f"{stem}-{number}"] = pool
    return named


def _registration(
    node: Field, control_plane: bool, release: Release, in_effect: dict[str, str], ledger: Ledger
) -> dict[str, Any]:
    labels: dict[str, str] = {}
    flags: list[tuple[str, str]] = []
    usual = [str(taint) for taint in control_plane_taints(release.assumed)] if control_plane else []
    taints = taints_of(node["taints"], usual, ledger)
    for name, value, field in extra_args(node["kubeletExtraArgs"]):
        ledger.take(field)
        if names_secret(name) or holds_secret(value):
            ledger.leave(field, SECRET)
        elif is_of_one_node(flag_key(name), value):
            ledger.leave(field, ONE_NODE)
        elif name == "node-labels":
            labels |= _labels(value, field, ledger)
        elif name == "register-with-taints":
            taints = list(dict.fromkeys(taints + [each.replace("=:", ":") for each in parts(value)]))
        elif in_effect.get(name) != value:
            flags.append((name, value))
    pool: dict[str, Any] = {"labels": labels} if labels else {}
    if not set(usual) <= set(taints):
        # A pool's taints join those of its role, while kubeadm's replace them.
        pool["taints"] = []
        flags += [("register-with-taints", ",".join(taints))] if taints else []
    elif own := [taint for taint in taints if taint not in usual]:
        pool["taints"] = own
    if flags:
        repeats = len(dict(flags)) < len(flags)
        pool["kubelet"] = {
            "extraArgs": [f"--{name}={value}" for name, value in flags] if repeats else dict(flags)
        }
    return pool


def taints_of(field: Field, usual: list[str], ledger: Ledger) -> list[str]:
    if not isinstance(field.value, list) or holds_secret(field.value):
        return usual
    return [
        each.text or str(Taint(as_typed(each["key"]), as_typed(each["value"]), each["effect"].text))
        for each in ledger.take(field)
    ]


def _labels(text: str, field: Field, ledger: Ledger) -> dict[str, str]:
    labels = {key.strip(): value.strip() for key, _, value in (pair.partition("=") for pair in parts(text))}
    if labels.pop(_HOSTNAME, None):
        ledger.leave(field, f"the label {_HOSTNAME} is {ONE_NODE}")
    for key in labels:
        if not kubelet_may_set(key):
            ledger.leave(field, f"a kubelet may not set the label {key}")
    return {key: value for key, value in labels.items() if kubelet_may_set(key)}


def parts(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]
