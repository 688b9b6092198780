"""What a comparison takes and gives."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from gen.addons.declarations import Declarations
from gen.diagnostics import Secrets
from gen.kube.manifest import Identity, Manifest, NodeFile

NODE = ("", "Node")
SECRET = ("", "Secret")
SERVICE = ("", "Service")
NODE_FILE = "node file"  # an entry's kind; the pool stands for its namespace

Objects = dict[Identity, Manifest]


class Side(NamedTuple):
    manifests: list[Manifest]
    node_files: list[NodeFile] | None = None  # None for manifests, which say nothing about them
    name: str = ""
    config: str = ""  # if the side is one: the arguments that render it, quoted for a shell
    owner: str | None = None
    apply: str = ""  # the command that applies it, unless it cannot be read a second time
    context: str = ""  # in a fleet: the kubectl context, which is named as the cluster is
    secrets: Secrets | None = None  # only a config knows its own
    declarations: Declarations = Declarations()  # likewise
    twins: Sequence[Manifest] = ()  # a config's objects with other stand-ins for its secrets


class Item(NamedTuple):
    """A step into a list: `name=coredns`, or a position."""

    label: str
    keyed: bool = False


Steps = tuple[str | Item, ...]


class Change(NamedTuple):
    """None stands for a value that is absent. A text of several lines has `lines` instead of values."""

    path: Steps
    action: str  # added, changed, removed or reordered
    old: Any = None
    new: Any = None
    lines: tuple[str, ...] = ()
    hidden: bool = False

    def is_under(self, *path: str) -> bool:
        """Whether this may touch `path`: it lies below it, or replaces what holds it."""
        return self.path[: len(path)] == path[: len(self.path)]


class Entry(NamedTuple):
    """Objects of one kind to which the same happens."""

    action: str  # added, changed or removed
    objects: list[Identity]
    changes: list[Change]


class Effect(NamedTuple):
    """What follows from a change, and the commands that complete it."""

    type: str
    objects: list[Identity]
    message: str
    commands: tuple[str, ...] = ()


class Report(NamedTuple):
    cluster: str  # empty outside a fleet
    entries: list[Entry]
    effects: list[Effect]  # in the order in which to run their commands
    unmanaged: int = 0  # live objects that are neither in NEW nor ours
