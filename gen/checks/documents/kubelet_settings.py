"""The settings that a kubelet ends up with, each still at the place where it was typed."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gen.checks.documents.feature_gates import is_off
from gen.checks.vocabulary import setting
from gen.kube.versions import Version
from gen.values.field import Field


class Settings:
    """A later file wins over an earlier one, and a flag over every file. What nothing sets is absent.

    `flags` holds each use of a flag, by the dotted path of its field, or else by its `--name`.
    """

    def __init__(
        self,
        version: Version,
        main: Field | None,
        drop_ins: Sequence[Field] = (),
        flags: Mapping[str, Sequence[Field]] | None = None,
    ) -> None:
        self.version = version
        self.main = Field({}) if main is None else main
        self.drop_ins = drop_ins
        self.flags = flags or {}

    def __getitem__(self, path: str) -> Field:
        return self._layers(path)[-1]

    def entries(self, path: str) -> dict[str, Field]:
        """Files merge their maps. A flag replaces the files' map, unless it is the feature gates."""
        layers = self._layers(path)
        if path in self.flags and path != "featureGates":
            layers = [*self.flags[path]]
        return {key: entry for layer in layers for key, entry in layer.items() if entry.is_set}

    def entry(self, path: str, key: str) -> Field:
        return self.entries(path).get(key, Field(None, key=key))

    def items(self, path: str) -> list[Field]:
        """A list replaces the one before it, but a repeated flag adds to its own."""
        return [item for layer in self.flags.get(path, [self[path]]) for item in layer]

    def keeps_zero(self, path: str) -> bool:
        """Whether the setting is given after the defaults, as by a flag, or by a drop-in before 1.32."""
        is_late = not self.version.since("1.32") and any(setting(each, path).is_set for each in self.drop_ins)
        return is_late or path in self.flags

    @property
    def flag_gates(self) -> dict[str, Field]:
        return {name: gate for flag in self.flags.get("featureGates", ()) for name, gate in flag.items()}

    def is_off(self, gate: str) -> bool:
        gates = {name: each.value for name, each in self.entries("featureGates").items()}
        return is_off(gate, Field(gates), self.version)

    def _layers(self, path: str) -> list[Field]:
        files = [setting(file, path) for file in (self.main, *self.drop_ins)]
        return [files[0], *(each for each in files[1:] if each.is_set), *self.flags.get(path, ())]


class Clash(NamedTuple):
    """A setting that cannot work with another, which may be absent."""

    field: Field
    other: Field
    message: str
    hint: str


def needs_gate(settings: Settings, field: Field, gate: str) -> list[Clash]:
    if not settings.is_off(gate):
        return []
    message = f"this needs the feature gate {gate} in Kubernetes {settings.version.series}"
    return [Clash(field, settings.entry("featureGates", gate), message, f"turn on the gate: {gate}: true")]
