"""Files and folders that may hold configs, rendered trees or anyone's manifests."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gen import limits
from gen.config.layers import API_VERSION
from gen.diagnostics import Diagnostic, Origin, Source, quote, refusal
from gen.diagnostics.rules import LIMIT_EXCEEDED, UNREADABLE_FILE, WRONG_TYPE
from gen.manifest import Manifest
from gen.output import index
from gen.values import derived, origin_of
from gen.yamlio import Dialect, read_documents

_SUFFIXES = (".yaml", ".yml", ".json")
_NOT_FOR_A_CLUSTER = ("kustomize.config.k8s.io", API_VERSION.partition("/")[0])
_CONFIG_KEYS = ("extends", "cluster", "nodePools", "addons", "addonPaths", "checks", "patches")


def files_by_cluster(folder: Path) -> list[list[Path]]:
    """A folder's YAML and JSON files and kubelet drop-ins, with those of each rendered tree apart."""
    groups: dict[Path, list[Path]] = {}
    owners = {folder: folder}
    for name, folders, files in os.walk(folder):
        here = Path(name)
        owner = here if index.NAME in files else owners[here]
        folders[:] = sorted(each for each in folders if not each.startswith("."))
        owners |= {here / each: owner for each in folders}
        suffixes = (".conf",) if here.name == "kubelet.conf.d" else _SUFFIXES
        groups.setdefault(owner, []).extend(
            here / each
            for each in sorted(files)
            if each.lower().endswith(suffixes) and not each.startswith(".")
        )
    if not any(groups.values()):
        raise refusal(
            UNREADABLE_FILE, "this folder holds no .yaml, .yml or .json file", Origin(Source(str(folder)))
        )
    return [files for files in groups.values() if files]


def is_config(source: Source) -> bool:
    """Whether a file is a config or a layer of one. A broken one must count too, so this goes by its text."""
    if re.search(r"""^["']?kind["']?\s*:""", source.text, re.MULTILINE):
        return False
    if re.search(
        rf"""^(?:apiVersion *: *["']?genmanifests/|["']?(?:{"|".join(_CONFIG_KEYS)})["']? *:)""",
        source.text,
        re.MULTILINE,
    ):
        return True
    if len(source.text) > limits.CONFIG_BYTES or not re.search(
        f"{API_VERSION}|{'|'.join(_CONFIG_KEYS)}", source.text
    ):
        return False
    first = next(read_documents(source, Dialect.KUBECTL, origins=False), None)  # JSON, or indented
    return isinstance(first, dict) and "kind" not in first and any(key in first for key in _CONFIG_KEYS)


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
    if not (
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
