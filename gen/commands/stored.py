"""An object of a long input, of which `validate` keeps little more than the name.

It is a whole `Manifest` to any code that reads its body, which is then parsed again. To spare that, each
check between objects gets only those that concern it, which was noted while the object was first read.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from gen.checks.cluster.host_ports import is_daemon_with_ports
from gen.checks.cluster.links import Links, links_of
from gen.checks.cluster.network import is_of_network
from gen.checks.cluster.placeholders import has_placeholder
from gen.checks.documents import holds_documents
from gen.checks.programs import PROGRAMS, runs_program
from gen.checks.unknown_values import has_unknown_value
from gen.diagnostics import Diagnostic, Origin
from gen.kube.crds import CRD, defined_kind
from gen.kube.manifest import Identity, Manifest
from gen.kube.workloads import POD_PATHS

if TYPE_CHECKING:
    from gen.commands.batches import Batch, Digest

Concern = Callable[[Manifest], bool]

# Each with texts of which such an object has at least one, where that saves a walk through it.
_CONCERNS: dict[Concern, Sequence[str]] = {
    has_placeholder: ("__", "<"),
    has_unknown_value: ("${", "ENC["),
    holds_documents: (),
    is_daemon_with_ports: (),
    is_of_network: ("DaemonSet", "operator", "metallb"),
    runs_program: tuple(PROGRAMS),
}
_BITS = {concern: 1 << place for place, concern in enumerate(_CONCERNS)}


class Stored(Manifest):
    __slots__ = ("batch", "place")

    def __init__(self, batch: "Batch", place: int, kind: tuple[str, tuple[str, str]], *name: str) -> None:
        """`kind` is the API version with the group and kind, and `name` starts with the namespace."""
        self.batch, self.place = batch, place
        self.addon, self.cause, self.holds_secret, self.model = "", None, False, None
        self.api_version, self.group_kind = kind
        self.kind, self.pod_path = self.group_kind[1], POD_PATHS.get(self.group_kind)
        self.identity = Identity(*self.group_kind, *name)

    @property
    def body(self) -> dict[str, Any]:  # type: ignore[override]
        return self.batch.read(self.place).body

    @property
    def digest(self) -> "Digest":
        return self.batch.digest(self.place)

    @property
    def findings(self) -> Sequence[Diagnostic] | None:
        """Those of its own checks, unless these were put off."""
        return self.batch.findings.get(self.place, ())


def possible_concerns(text: str, among: Iterable[Concern] = _CONCERNS) -> list[Concern]:
    """Those that the objects in one or more documents may have."""
    may_hide = "\\" in text or "!" in text  # an escape or a tag can spell any text
    return [
        concern
        for concern in among
        if may_hide or not (signs := _CONCERNS[concern]) or any(map(text.__contains__, signs))
    ]


def bits_of(possible: Iterable[Concern], manifest: Manifest) -> int:
    return sum([_BITS[concern] for concern in possible if concern(manifest)])


def concerns(concern: Concern, manifest: Manifest) -> bool:
    if isinstance(manifest, Stored):
        return bool(manifest.batch.concerns[manifest.place] & _BITS[concern])
    return concern(manifest)


def concerned(concern: Concern, manifests: Sequence[Manifest]) -> list[Manifest]:
    return [each for each in manifests if concerns(concern, each)]


def with_readers(concern: Concern, manifests: Sequence[Manifest]) -> list[Manifest]:
    """The concerned objects, and the workloads that read the ConfigMaps among them."""
    chosen = concerned(concern, manifests)
    if not (maps := {each.identity[2:] for each in chosen if each.kind == "ConfigMap"}):
        return chosen
    taken, namespaces = set(chosen), {namespace for namespace, _ in maps}

    def is_reader(each: Manifest) -> bool:
        namespace = each.identity.namespace
        is_near = each.pod_path is not None and namespace in namespaces
        return is_near and any((namespace, name) in maps for name in links(each).config_maps)

    return [each for each in manifests if each in taken or is_reader(each)]


def links(manifest: Manifest) -> Links:
    return manifest.digest.links if isinstance(manifest, Stored) else links_of(manifest)


def start_of(manifest: Manifest) -> Origin | None:
    return manifest.digest.start if isinstance(manifest, Stored) else manifest.field.origin


def kind_defined_by(crd: Manifest) -> tuple[str, str]:
    return crd.batch.crds[crd.place][0] if isinstance(crd, Stored) else defined_kind(crd.field)


def definitions_in(manifests: Iterable[Manifest]) -> dict[tuple[str, str], Manifest]:
    """The last CRD for each group and kind."""
    return {kind_defined_by(each): each for each in manifests if each.group_kind == CRD}
