"""Files and folders that may hold configs, rendered trees or anyone's manifests."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gen import limits
from gen.config.layers import API_VERSION
from gen.diagnostics import Diagnostic, InputError, Origin, Source, quote, refusal
from gen.diagnostics.rules import LIMIT_EXCEEDED, WRONG_TYPE
from gen.folders import walk_clusters
from gen.manifest import Manifest
from gen.values import derived, origin_of
from gen.yamlio import Dialect, read_documents

_OUR_GROUP = API_VERSION.partition("/")[0]
_NOT_FOR_A_CLUSTER = ("kustomize.config.k8s.io", _OUR_GROUP)
_CONFIG_KEYS = ("extends", "owner", "cluster", "nodePools", "addons", "addonPaths", "checks", "patches")
_ANY_KEY = "|".join(_CONFIG_KEYS)


def files_by_cluster(folder: Path) -> list[list[Path]]:
    """As `walk_clusters`, but a folder that cannot be read whole is refused."""
    problems: list[Diagnostic] = []
    groups = walk_clusters(folder, problems)
    if problems:
        raise InputError(problems)
    return groups


def is_config(source: Source) -> bool:
    """Whether a file is a config or a layer of one. A broken one must count too, so its text goes first."""
    has_kind = re.search(r"""^["']?kind["']?\s*:""", source.text, re.MULTILINE)
    has_setting = re.search(
        rf"""^(?:["']?apiVersion["']? *: *["']?{_OUR_GROUP}/|["']?(?:{_ANY_KEY})["']? *:)""",
        source.text,
        re.MULTILINE,
    )
    if bool(has_kind) != bool(has_setting):
        return not has_kind
    if len(source.text) > limits.CONFIG_BYTES or not re.search(f"{_OUR_GROUP}/v|{_ANY_KEY}", source.text):
        return False
    # It has both, or it is JSON, or indented.
    return _holds_settings(next(read_documents(source, Dialect.KUBECTL, origins=False), None))


def _holds_settings(document: Any) -> bool:
    """Whether a document is meant as a config or a layer, whatever stray keys it has."""
    if not isinstance(document, dict):
        return False
    version, kind = document.get("apiVersion"), document.get("kind")
    if isinstance(version, str) and version.startswith(f"{_OUR_GROUP}/"):
        is_addon = kind == "Addon"
        return not is_addon or any(key in document for key in _CONFIG_KEYS)
    is_object = kind and (version or kind in ("Kustomization", "Component"))
    return not is_object and any(key in document for key in _CONFIG_KEYS)


def is_empty(source: Source) -> bool:
    """Whether a file has nothing but comments, empty documents and empty Lists."""
    documents = read_documents(source, Dialect.KUBECTL, origins=False)
    return not any(True for document in documents for _ in _items(document))


def read_manifests(source: Source, manifests: list[Manifest], problems: list[Diagnostic]) -> None:
    """Adds a file's objects to `manifests`, read exactly as kubectl would read them."""
    for document in read_documents(source, Dialect.KUBECTL, warnings=problems):
        for body in _items(document):
            if not isinstance(body, dict):
                shown = quote(body) if isinstance(body, list) else "a single value"
                problems.append(
                    Diagnostic(
                        WRONG_TYPE, f"expected an object, not {shown}", origin_of(body) or Origin(source)
                    )
                )
            elif _holds_settings(body):
                message, hint = "this is a config, among manifests", "give a config a file of its own"
                problems.append(Diagnostic(WRONG_TYPE, message, origin_of(body) or Origin(source), hint))
            elif (manifest := Manifest(body)).identity.group not in _NOT_FOR_A_CLUSTER:
                manifests.append(manifest)
            if len(manifests) > limits.OBJECTS:
                raise refusal(
                    LIMIT_EXCEEDED,
                    f"the limit for one cluster is {limits.OBJECTS:,} objects",
                    origin_of(body),
                )


def _items(document: Any) -> Iterator[Any]:
    """A List's items. Those of a typed one, such as a NodeList, need not repeat their kind."""
    kind = document.get("kind") if isinstance(document, dict) else None
    if _holds_settings(document) or not (
        isinstance(kind, str) and kind.endswith("List") and isinstance(document.get("items", 0), list | None)
    ):
        yield document
        return
    for item in document["items"] or ():
        if kind != "List" and isinstance(item, dict) and "kind" not in item:
            item = derived(
                {"apiVersion": document.get("apiVersion"), "kind": kind.removesuffix("List"), **item}, item
            )
        yield from _items(item)
