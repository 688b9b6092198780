"""Objects from a file of finished manifests."""

from collections.abc import Iterable, Iterator
from typing import Any

from gen.config.recognition import OUR_GROUP, holds_settings
from gen.diagnostics import Diagnostic, InputError, Origin, Source, quote, refusal
from gen.diagnostics.rules import LIMIT_EXCEEDED, WRONG_TYPE
from gen.files import limits
from gen.files.yaml import Dialect, read_documents
from gen.kube.manifest import Manifest
from gen.values.origins import derived, origin_of

_NOT_FOR_A_CLUSTER = ("kustomize.config.k8s.io", OUR_GROUP)


def read_manifests(
    source: Source, manifests: list[Manifest], problems: list[Diagnostic], limit: int = 0
) -> None:
    """Adds a file's objects to `manifests`, read exactly as kubectl would read them."""
    limit = limit or limits.OBJECTS
    for manifest in objects_in(read_documents(source, Dialect.KUBECTL, warnings=problems), source, problems):
        manifests.append(manifest)
        if len(manifests) > limit:
            raise too_many_objects(limit, origin_of(manifest.body))


def objects_in(documents: Iterable[Any], source: Source, problems: list[Diagnostic]) -> Iterator[Manifest]:
    for document in documents:
        for body in list_items(document):
            if not isinstance(body, dict):
                shown = quote(body) if isinstance(body, list) else "a single value"
                problems.append(
                    Diagnostic(
                        WRONG_TYPE, f"expected an object, not {shown}", origin_of(body) or Origin(source)
                    )
                )
            elif holds_settings(body):
                message, hint = "this is a config, among manifests", "give a config a file of its own"
                problems.append(Diagnostic(WRONG_TYPE, message, origin_of(body) or Origin(source), hint))
            elif (manifest := Manifest(body)).identity.group not in _NOT_FOR_A_CLUSTER:
                yield manifest


def too_many_objects(limit: int, origin: Origin | None) -> InputError:
    return refusal(LIMIT_EXCEEDED, f"the limit for one cluster is {limit:,} objects", origin)


def list_items(document: Any) -> Iterator[Any]:
    """A List's items. Those of a typed one, such as a NodeList, need not repeat their kind."""
    kind = document.get("kind") if isinstance(document, dict) else None
    if holds_settings(document) or not (
        isinstance(kind, str) and kind.endswith("List") and isinstance(document.get("items", 0), list | None)
    ):
        yield document
        return
    for item in document["items"] or ():
        if kind != "List" and isinstance(item, dict) and "kind" not in item:
            item = derived(
                {"apiVersion": document.get("apiVersion"), "kind": kind.removesuffix("List"), **item}, item
            )
        yield from list_items(item)
