"""Files that hold Nodes and nothing else. They outgrow any config, so they are read without places."""

import json
import re
from typing import Any

from gen.diagnostics import InputError, Origin, Source
from gen.files.yaml import Dialect, read_documents
from gen.sources.manifests import list_items
from gen.values.field import Document, Field

_NAMES_A_NODE = re.compile(r"""kind["']?\s*:\s*["']?Node(?:List)?\b""")
_AS_KUBECTL_PRINTS = "apiVersion: v1\nitems:\n- apiVersion: v1\n  kind: Node\n"
# Nine tenths of a list's lines, and so of the time that the YAML parser would take.
_UNUSED = re.compile(
    r"\n    (?:addresses|annotations|conditions|images|managedFields|runtimeHandlers|volumesAttached):"
    r"(?:\n    [ -].*|\n(?=\n))++"
)


def is_node(body: Any) -> bool:
    return isinstance(body, dict) and body.get("kind") == "Node" and body.get("apiVersion", "v1") == "v1"


def only_nodes(source: Source) -> list[Field]:
    """No Nodes for any other file, or a broken one: the usual reader tells what is in it."""
    if not _NAMES_A_NODE.search(source.text):
        return []
    bodies = [body for document in _documents(source) for body in list_items(document)]
    return [Document(body, "Node", Origin(source)) for body in bodies] if all(map(is_node, bodies)) else []


def _documents(source: Source) -> list[Any]:
    try:
        return [json.loads(source.text, object_hook=_without_images)]
    except (ValueError, RecursionError):
        pass
    if source.text.startswith(_AS_KUBECTL_PRINTS):
        try:
            short = Source(source.name, _UNUSED.sub("", source.text))
            return list(read_documents(short, Dialect.KUBECTL, origins=False))
        except InputError:  # the whole text gives the true line
            pass
    return list(read_documents(source, Dialect.KUBECTL, origins=False))


def _without_images(mapping: dict[str, Any]) -> dict[str, Any]:
    """Frees them while the rest is still being read."""
    if isinstance(mapping.get("images"), list):
        del mapping["images"]
    return mapping
