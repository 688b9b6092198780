"""A schema together with the definitions that it refers to, and the ways through it."""

import json
import re
from functools import cached_property
from typing import Any, NoReturn

from gen.files import limits
from gen.schema.accept import DEFS, Definitions, Node, matches
from gen.schema.all_of import ALSO, combined

_REFERENCE = re.compile(r'"\$ref": "#/\$defs/([^"]+)"')
_NOTHING: Node = {"not": {}}  # as `false`, whose errors jsonschema gives no path
_COMBINED = "allOf:"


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

    def resolved(self, node: Any, depth: int = 0) -> Node:
        """`node` with its references followed and its `allOf` combined. Its own keywords win."""
        if not isinstance(node, dict):
            return _NOTHING if node is False and depth else {}
        if "$ref" not in node and "allOf" not in node:
            return node
        if depth > limits.NESTING:
            raise ValueError(f"{node.get('$ref', 'an allOf')} refers to itself")
        own = {keyword: value for keyword, value in node.items() if keyword not in ("$ref", "allOf")}
        if "allOf" in node:
            branches = [*([{"$ref": node["$ref"]}] if "$ref" in node else []), *node["allOf"]]
            return combined(own, [self.resolved(branch, depth + 1) for branch in branches])
        target = self.resolved(self.definition(node["$ref"].removeprefix(DEFS)), depth + 1)
        return target | own if own else target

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
            node = self.shaped(node, "array")
            first = node.get("prefixItems", ())
            return self.resolved(first[key] if 0 <= key < len(first) else node.get("items"))
        node = self.shaped(node, "object")
        if key in node.get("properties", ()):
            return self.resolved(node["properties"][key])
        matching = (
            each for pattern, each in node.get("patternProperties", {}).items() if matches(pattern, key)
        )
        return self.resolved(next(matching, node.get("additionalProperties")))

    @cached_property
    def bundled(self) -> Node:
        """The schema as one document, with every definition that it needs."""
        needed: dict[str, Node] = {}
        combinations: dict[str, str] = {}

        def prepared(node: Any) -> Any:
            if not isinstance(node, dict):
                return node or _NOTHING
            if "allOf" in node:  # it becomes a definition, since it may hold itself
                if (text := json.dumps(node)) not in combinations:
                    name = combinations[text] = f"{_COMBINED}{len(combinations)}"
                    whole = prepared(self.resolved(node))
                    needed[name] = {**whole, "allOf": whole[ALSO]}
                return {"$ref": DEFS + combinations[text]}
            result = dict(node)
            for keyword in node.keys() & {"items", "additionalProperties"}:
                result[keyword] = node[keyword] and prepared(node[keyword])
            for keyword in node.keys() & {"anyOf", "oneOf", "prefixItems"}:
                result[keyword] = [each and prepared(each) for each in node[keyword]]
            for keyword in node.keys() & {"properties", "patternProperties"}:
                result[keyword] = {key: prepared(each) for key, each in node[keyword].items()}
            return result

        root, seen, pending = prepared(self.root), set(), [self.root]
        while pending:
            for name in _REFERENCE.findall(json.dumps(pending.pop())):
                if name not in seen:
                    seen.add(name)
                    pending.append(self.definition(name))
                    needed[name] = prepared(pending[-1])
        return {**root, "$defs": needed} if needed else dict(root)

    def verify(self) -> None:
        """Raises ValueError unless every reference leads somewhere."""
        try:
            for name in self.bundled.get("$defs", ()):
                if not name.startswith(_COMBINED):
                    self.resolved({"$ref": DEFS + name})
        except KeyError as error:
            raise ValueError(f"nothing defines {DEFS}{error.args[0]}") from None
