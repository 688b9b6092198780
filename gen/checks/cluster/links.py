"""What an object names, and what others can name in it. The rules on references need no more of it."""

from typing import NamedTuple

from gen.diagnostics import Diagnostic, Note, Origin, Rule, quote
from gen.kube.manifest import Manifest
from gen.kube.workloads import containers, data_references
from gen.values.field import Field


class _Place(NamedTuple):
    origin: Origin | None
    path: str
    is_secret: bool


class Mention:
    """A name and its place. Once it is pickled, it no longer keeps its object in memory."""

    __slots__ = ("_at", "text")

    def __init__(self, text: str, at: Field | _Place) -> None:
        self.text, self._at = text, at

    def __reduce__(self) -> tuple[object, ...]:
        return Mention, (self.text, _Place(self.origin, self._at.path, self._at.is_secret))

    @classmethod
    def of(cls, field: Field) -> "Mention":
        return cls(str(field.text), field)

    @property
    def origin(self) -> Origin | None:
        return self._at.origin

    @property
    def quoted(self) -> str:
        return "the value" if self._at.is_secret else quote(self.text)

    def report(self, holder: Manifest, rule: Rule, message: str, hint: str, *notes: Note) -> Diagnostic:
        at, subject = self._at, str(holder.identity)
        return Diagnostic(rule, message, at.origin, hint, at.path, subject, notes, at.is_secret)

    def note(self, holder: Manifest, text: str) -> Note:
        return Note(None if self._at.is_secret else self.origin, text, str(holder.identity))


class Need(NamedTuple):
    """Another object that must exist."""

    kind: str
    name: Mention
    keys: tuple[Mention, ...] = ()


class Links(NamedTuple):
    name: Mention
    needs: tuple[Need, ...] = ()
    labels: tuple[tuple[str, str], ...] = ()  # of a workload's pods, or those that a Service selects
    offers: tuple[str, ...] = ()  # the names of a workload's ports, or a ConfigMap's keys
    config_maps: tuple[str, ...] = ()  # that a workload reads, also those that it can do without
    target_ports: tuple[Mention, ...] = ()  # those that a Service gives by name


def links_of(manifest: Manifest) -> Links:
    field = manifest.field
    name = Mention.of(field["metadata"]["name"])
    if manifest.pod_path is not None:
        return _pod_links(name, field.at(*manifest.pod_path))
    if manifest.kind == "Service":
        spec = field["spec"]
        named = [Mention.of(port["targetPort"]) for port in spec["ports"] if port["targetPort"].text]
        return Links(name, labels=_labels(spec["selector"]), target_ports=tuple(named))
    if manifest.kind == "ConfigMap":
        return Links(name, offers=tuple(map(str, field["data"].mapping | field["binaryData"].mapping)))
    if manifest.kind == "RoleBinding" and (role := field["roleRef"])["kind"].text == "Role" and role["name"]:
        return Links(name, (Need("Role", Mention.of(role["name"])),))
    return Links(name)


def _labels(labels: Field) -> tuple[tuple[str, str], ...]:
    """A null stays apart from an empty text."""
    return tuple([(str(key), "\0" if value is None else str(value)) for key, value in labels.mapping.items()])


def _pod_links(own: Mention, pod: Field) -> Links:
    spec, needs, config_maps = pod["spec"], [], []
    if spec.get("serviceAccountName") or spec.get("serviceAccount"):
        needs.append(Need("ServiceAccount", Mention.of(spec["serviceAccountName"] or spec["serviceAccount"])))
    if spec.get("priorityClassName"):
        needs.append(Need("PriorityClass", Mention.of(spec["priorityClassName"])))
    for kind, name, reference in data_references(spec):
        if kind == "ConfigMap":  # Secrets are mostly kept apart from manifests
            config_maps.append(str(name.text))
            if not reference["optional"]:
                keys = (reference["key"], *(item["key"] for item in reference["items"]))
                needs.append(Need(kind, Mention.of(name), tuple([Mention.of(key) for key in keys if key])))
    ports = tuple([str(port["name"].text) for each in containers(spec) for port in each.each("ports")])
    return Links(own, tuple(needs), _labels(pod["metadata"]["labels"]), ports, tuple(config_maps))
