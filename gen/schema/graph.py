"""A schema together with the definitions that it refers to, and the ways through it."""

import json
import re
from functools import cached_property
from typing import Any, NoReturn, cast

from gen.files import limits
from gen.schema.accept import DEFS, Definitions, Node

_REFERENCE = re.compile(r'"\$ref": "#/\$defs/([^"]+)"')


def _undefined(name: str) -> NoReturn:
    raise KeyError(name)


def types_of(node: Node) -> list[str]:
    types = node.get("type", [])
    return [types] if isinstance(types, str) else list(types)


class SchemaGraph:
    """`definitions` gives what a `$ref` names."""

    def __init__(self, root: Node, definitions: Definitions = _undefined, release: str = "") -> None:
        self.root = root
        self.release = release  # what the root's version ranges count, such as "Kubernetes"
        self.definition = definitions

    def resolved(self, node: Any) -> Node:
        """`node` with its references followed. Its own keywords win over those that it refers to."""
        if not isinstance(node, dict):
            return {}
        for _ in range(limits.NESTING):
            if "$ref" not in node:
                return cast(Node, node)
            own = {keyword: value for keyword, value in node.items() if keyword != "$ref"}
            target = self.definition(node["$ref"].removeprefix(DEFS))
            node = target | own if own else target
        raise ValueError(f"{node['$ref']} refers to itself")

    def shaped(self, node: Any, shape: str) -> Node:
        """`node`, or the one of its alternatives that takes an "object", an "array" or a "scalar"."""
        resolved = self.resolved(node)
        for branch in map(self.resolved, resolved.get("anyOf") or resolved.get("oneOf") or ()):
            types = types_of(branch)
            if shape in types or (shape == "scalar" and set(types) - {"object", "array", "null"}):
                return resolved | branch
        return resolved

    def child(self, node: Any, key: str | int) -> Node:
        """The schema of a key's value or of an item. It is empty where anything goes or nothing does."""
        if isinstance(key, int):
            return self.resolved(self.shaped(node, "array").get("items"))
        node = self.shaped(node, "object")
        return self.resolved(node.get("properties", {}).get(key, node.get("additionalProperties")))

    @cached_property
    def bundled(self) -> Node:
        """The schema as one document, with every definition that it needs."""
        needed: dict[str, Node] = {}
        pending = [self.root]
        while pending:
            for name in _REFERENCE.findall(json.dumps(pending.pop())):
                if name not in needed:
                    needed[name] = self.definition(name)
                    pending.append(needed[name])
        return {**self.root, "$defs": needed} if needed else self.root

    def verify(self) -> None:
        """Raises ValueError unless every reference leads somewhere."""
        try:
            for name in self.bundled.get("$defs", ()):
                self.resolved({"$ref": DEFS + name})
        except KeyError as error:
            raise ValueError(f"nothing defines {DEFS}{error.args[0]}") from None
