"""Taints, and the tolerations that match them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from gen.diagnostics import choices_hint, quote
from gen.kube.names import label_key_problem, label_value_problem
from gen.kube.versions import Version

EFFECTS = ("NoSchedule", "PreferNoSchedule", "NoExecute")


class Taint(NamedTuple):
    key: str
    value: str
    effect: str

    def __str__(self) -> str:
        return f"{self.key}={self.value}:{self.effect}" if self.value else f"{self.key}:{self.effect}"

    def tolerated_by(self, toleration: Mapping[str, Any]) -> bool:
        if (toleration.get("effect") or self.effect) != self.effect:
            return False
        if (toleration.get("key") or self.key) != self.key:
            return False
        return toleration.get("operator") == "Exists" or (toleration.get("value") or "") == self.value


MASTER = Taint("node-role.kubernetes.io/master", "", "NoSchedule")
CONTROL_PLANE = Taint("node-role.kubernetes.io/control-plane", "", "NoSchedule")
UNINITIALIZED = Taint("node.cloudprovider.kubernetes.io/uninitialized", "true", "NoSchedule")
NOT_READY = Taint("node.kubernetes.io/not-ready", "", "NoSchedule")


def control_plane_taints(version: Version) -> tuple[Taint, ...]:
    """What kubeadm puts on a control-plane node."""
    if version.since("1.25"):
        return (CONTROL_PLANE,)
    return (MASTER, CONTROL_PLANE) if version.since("1.24") else (MASTER,)


def parse_taint(text: str) -> Taint:
    """A taint from kubectl's `key[=value]:Effect`."""
    pair, colon, effect = text.rpartition(":")
    if not colon:
        raise ValueError(f"write key=value:Effect, like {text[:80] or 'key'}:NoSchedule")
    if effect not in EFFECTS:
        raise ValueError(f"{quote(effect)} is not an effect\n{choices_hint(effect, EFFECTS)}")
    key, _, value = pair.partition("=")
    if problem := label_key_problem(key):
        raise ValueError(f"its key is not valid: {problem}")
    if problem := label_value_problem(value):
        raise ValueError(f"its value is not valid: {problem}")
    return Taint(key, value, effect)
