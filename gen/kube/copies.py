"""Objects that differ only in their name, as the fake Nodes of a zone do.

One model stands for them while all are treated alike. A copy is made late, and its body on demand.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby, islice
from operator import attrgetter
from typing import Any

from gen.kube.manifest import Identity, Manifest
from gen.values.origins import Text, derived, origin_of


class Names(Text):
    """The first of several names. In a model it may stand as the name, and as the whole value of labels."""

    __slots__ = ("all",)
    all: Sequence[str]

    @classmethod
    def of(cls, names: Sequence[str]) -> "Names":
        first = cls(names[0])
        first.all, first.origin = names, origin_of(names[0])
        return first


class Copy(Manifest):
    def __init__(self, model: Manifest, name: str) -> None:
        self.model = model
        self.addon, self.cause, self.holds_secret = model.addon, model.cause, model.holds_secret
        self.api_version, self.kind, self.group_kind = model.api_version, model.kind, model.group_kind
        self.pod_path = model.pod_path
        self.identity = Identity(*model.group_kind, model.identity.namespace, name)

    @cached_property
    def body(self) -> dict[str, Any]:  # type: ignore[override]
        assert self.model
        return renamed(self.model, self.identity.name)


def names_of(manifest: Manifest) -> Sequence[str]:
    """Of all objects that it stands for."""
    name = manifest.identity.name
    return name.all if isinstance(name, Names) else (name,)


def expanded(manifests: Sequence[Manifest]) -> list[Manifest]:
    """With its copies in the place of each model."""
    result: list[Manifest] = []
    for each in manifests:
        name = each.identity.name
        result += [Copy(each, own) for own in name.all] if isinstance(name, Names) else [each]
    return result


def distinct(manifests: Sequence[Manifest], labels: Sequence[str]) -> Iterator[Manifest]:
    """Of the copies of a model only the first, unless they differ in one of these labels."""
    for model, run in groupby(manifests, attrgetter("model")):
        known = model.body["metadata"]["labels"] if model else {}
        is_alike = model and not any(isinstance(known.get(key), Names) for key in labels)
        yield from islice(run, 1 if is_alike else None)


def renamed(model: Manifest, name: str) -> dict[str, Any]:
    metadata, names = model.body["metadata"], model.identity.name
    labels = {key: name if value is names else value for key, value in metadata["labels"].items()}
    own = {**metadata, "name": name, "labels": derived(labels, metadata["labels"])}
    return derived({**model.body, "metadata": derived(own, metadata)}, model.body)
