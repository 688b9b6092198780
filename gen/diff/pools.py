"""Real pools: their files, and the labels, taints and resources that their Nodes should have."""

import re
import shlex
from collections.abc import Iterator
from typing import Any, NamedTuple

from gen.diagnostics import listed
from gen.diff.canonical import Quantity
from gen.diff.commands import kubectl_on_pool, withdrawal
from gen.diff.effects import Outcome
from gen.diff.fields import action, changes, line_diff
from gen.diff.live import is_controller_taint
from gen.diff.model import NODE_FILE, Change, Effect, Entry, Side
from gen.field import Field
from gen.kube.names import is_native_resource
from gen.kube.taints import CONTROL_PLANE, MASTER, Taint
from gen.manifest import Identity, Manifest

_ROLE_TAINTS = (CONTROL_PLANE.key, MASTER.key)
_KUBELET_FILES = ("/etc/systemd/system/kubelet.service.d/", "/etc/kubernetes/kubelet.conf.d/")
_RESTART = "systemctl daemon-reload && systemctl restart kubelet"
_NOT_PICKED_UP = "a kubelet sets {} only when its node first joins"


class Marks(NamedTuple):
    labels: dict[str, str]
    taints: dict[tuple[str, str], Taint]  # by key and effect
    resources: dict[str, Quantity]

    def as_node(self) -> dict[str, Any]:
        return {
            "metadata": {"labels": self.labels},
            "spec": {"taints": sorted(map(str, self.taints.values()))},
            "status": {"capacity": self.resources},
        }


NO_MARKS = Marks({}, {}, {})


def pools_of(side: Side) -> dict[str, Marks]:
    """From the rendered files, which are all that a tree has."""
    advertised = dict(_advertised(side.manifests))
    return {
        file.pool: _from_drop_in(file.text, advertised.get(file.pool, ""))
        for file in side.node_files or ()
        if file.path == f"{_KUBELET_FILES[0]}20-genmanifests.conf"
    }


def _advertised(manifests: list[Manifest]) -> Iterator[tuple[str, str]]:
    for each in manifests:
        pool = each.identity.name.removeprefix("extended-resources-")
        if each.kind == "DaemonSet" and pool != each.identity.name and (pod := each.pod) is not None:
            for variable in pod["spec"]["containers"][0]["env"]:
                if variable["name"].text == "RESOURCES":
                    yield pool, variable["value"].text


def _from_drop_in(text: str, advertised: str) -> Marks:
    """The values of these flags hold nothing that systemd's quoting would change."""

    def values(flag: str) -> list[str]:
        return re.findall(rf'^\s*"--{flag}=([^"\n]*)"', text, re.MULTILINE)

    taints = [
        Taint(key, *rest.partition(":")[::2])
        for key, rest in re.findall(r"([^,=:]+)=?([^,]*)", "".join(values("register-with-taints")[-1:]))
    ]
    resources = _pairs([*values("extended-resources"), advertised])
    return Marks(
        _pairs(values("node-labels")),
        {(taint.key, taint.effect): taint for taint in taints},
        {name: Quantity(amount) for name, amount in resources.items()},
    )


def _pairs(texts: list[str]) -> dict[str, str]:
    return dict(re.findall(r"([^\s,=]+)=([^\s,]*)", ",".join(texts)))


def marks_of(node: Manifest, pool: Marks) -> Marks:
    """A live Node's, without those of Kubernetes itself that its pool does not name."""
    field = Field(node.body)
    taints = [Taint(*(each[key].text for key in Taint._fields)) for each in field["spec"]["taints"]]
    return Marks(
        {
            key: value.text
            for key, value in field["metadata"]["labels"].items()
            if key in pool.labels or not re.match(r"([^/]*\.)?(kubernetes|k8s)\.io/", key)
        },
        {
            (taint.key, taint.effect): taint
            for taint in taints
            if (taint.key, taint.effect) in pool.taints
            or not (is_controller_taint(taint.key) or taint.key in _ROLE_TAINTS)
        },
        {
            name: Quantity(amount)
            for name, amount in field["status"]["capacity"].mapping.items()
            if name in pool.resources or not (is_native_resource(name) or Quantity(amount) == "0")
        },
    )


def mark_changes(old: Marks, new: Marks) -> list[Change]:
    return list(changes(old.as_node(), new.as_node()))


def mark_outcomes(old: Marks, new: Marks) -> Iterator[Outcome]:
    labels = [f"{key}={value}" for key, value in new.labels.items() if old.labels.get(key) != value]
    labels += [f"{key}-" for key in old.labels if key not in new.labels]
    if labels:
        yield Outcome("labels", _NOT_PICKED_UP.format("labels"), "label", ("--overwrite", *labels))
    taints = [str(taint) for slot, taint in new.taints.items() if old.taints.get(slot) != taint]
    # A drop-in without taints leaves kubeadm's own in force.
    taints += [
        f"{key}:{effect}-"
        for key, effect in old.taints
        if (key, effect) not in new.taints and (new.taints or key not in _ROLE_TAINTS)
    ]
    if taints:
        yield Outcome("taints", _NOT_PICKED_UP.format("taints"), "taint", ("--overwrite", *taints))
    if dropped := [name for name in old.resources if name not in new.resources]:
        message = f"{listed(dropped)} stays on a Node until it is removed"
        yield Outcome("dropped-resource", message, "patch", withdrawal(dropped))


def compare_pools(old: Side, new: Side) -> tuple[list[Entry], list[Effect]]:
    if old.node_files is None or new.node_files is None:
        return [], []
    before, after = (
        {Identity("", NODE_FILE, file.pool, file.path): file.text for file in files}
        for files in (old.node_files, new.node_files)
    )
    entries: dict[tuple[str, str, tuple[str, ...]], Entry] = {}
    restarted = set()
    for file in sorted(before | after):
        if before.get(file) != after.get(file):
            verb = action(before.get(file), after.get(file))
            lines = line_diff(before[file], after[file]) if verb == "changed" else ()
            entry = Entry(verb, [], [Change((), verb, lines=lines)] if lines else [])
            entries.setdefault((verb, file.name, lines), entry).objects.append(file)
            if file.name.startswith(_KUBELET_FILES) and _settings(before, file) != _settings(after, file):
                restarted.add(file.namespace)
    # A pool that comes or goes has no joined nodes to bring up to date.
    # Of the old resources only the flag's count, since the DaemonSet withdraws its own.
    was, now = pools_of(old._replace(manifests=[])), pools_of(new)
    effects: list[Effect] = []
    for pool in sorted(restarted & was.keys() & now.keys()):
        effects += _pool_effects(pool, was[pool], now[pool])
    return list(entries.values()), effects


def _settings(files: dict[Identity, str], file: Identity) -> list[str]:
    return [line for line in files.get(file, "").splitlines() if not line.startswith("#")]


def _pool_effects(pool: str, old: Marks, new: Marks) -> Iterator[Effect]:
    subject = [Identity("", "pool", "", pool)]
    message = "put the new files on each of its nodes, and restart the kubelet there"
    yield Effect("kubelet-restart", subject, message, (_RESTART,))
    for outcome in mark_outcomes(old, new):
        command = kubectl_on_pool(outcome.verb, pool, *outcome.arguments)
        if outcome.verb == "patch":  # it takes no selector
            command = f"{kubectl_on_pool('get', pool, '-o', 'name')} | xargs kubectl patch "
            command += shlex.join(outcome.arguments)
        yield Effect(outcome.type, subject, outcome.message, (command,))
