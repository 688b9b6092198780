"""What a render is made of: API objects, and files for nodes."""

from __future__ import annotations

from typing import Any, NamedTuple

from gen.diagnostics import Origin
from gen.kube.workloads import POD_PATHS
from gen.values.field import Document, Field

OWNER_LABEL = "genmanifests/owner"
ADDON_LABEL = "genmanifests/addon"
POOL_LABEL = "genmanifests/pool"
FAKE_LABEL = "genmanifests/fake"
# On a fake Node, as JSON: its capacity, its allocatable, and the names in both, each with null.
CAPACITY_ANNOTATIONS = ("genmanifests/capacity", "genmanifests/allocatable", "genmanifests/resources")
LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"


class Identity(NamedTuple):
    """What makes two manifests the same object to an API server."""

    group: str
    kind: str
    namespace: str
    name: str

    def __str__(self) -> str:
        name = f"{self.namespace}/{self.name}" if self.namespace else self.name
        return f"{self.kind or 'object'} {name}".rstrip()


def _text(mapping: object, key: str) -> str:
    value = mapping.get(key) if isinstance(mapping, dict) else None
    return value if isinstance(value, str) else ""


class Manifest:
    """One API object. It may be ill-formed until it has been checked."""

    __slots__ = (
        *("addon", "api_version", "body", "cause", "group_kind", "holds_secret", "identity", "kind"),
        *("model", "pod_path"),
    )

    def __init__(
        self, body: dict[str, Any], addon: str = "", cause: Origin | None = None, holds_secret: bool = False
    ) -> None:
        self.body = body
        self.addon = addon
        self.cause = cause  # the config line that asked for the addon
        # One from $env or $file. No source has to set this: the pipeline runs each with two stand-ins.
        self.holds_secret = holds_secret
        self.model: Manifest | None = None  # what this is a copy of
        self.api_version, self.kind = _text(body, "apiVersion"), _text(body, "kind")
        self.group_kind = self.api_version.rpartition("/")[0], self.kind
        metadata = body.get("metadata")
        self.identity = Identity(*self.group_kind, _text(metadata, "namespace"), _text(metadata, "name"))
        self.pod_path = POD_PATHS.get(self.group_kind)  # the way to the pod or pod template of a workload

    def with_body(self, body: dict[str, Any]) -> Manifest:
        return Manifest(body, self.addon, self.cause, self.holds_secret)

    @property
    def field(self) -> Document:
        return Document(self.body, str(self.identity), self.cause)

    @property
    def pod(self) -> Field | None:
        path = self.pod_path
        return None if path is None else self.field.at(*path)


PUBLIC_MODE, PRIVATE_MODE = 0o644, 0o600


def is_private(mode: int) -> bool:
    """Whether not everyone may read a file, which may then hold a secret."""
    return not mode & 0o004


class NodeFile(NamedTuple):
    """A file for every node of a pool."""

    pool: str
    path: str  # absolute, on the node
    text: str
    cause: Origin | None = None
    holds_secret: bool = False
    mode: int = PUBLIC_MODE


NAMESPACES = "00-namespaces"  # stands for an addon's name, and sorts before all of them
BUILT_IN_NAMESPACES = frozenset({"default", "kube-system", "kube-public", "kube-node-lease"})
