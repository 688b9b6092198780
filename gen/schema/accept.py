"""The fast way for a value to pass its schema. Where this says no, jsonschema has the last word.

Importing jsonschema would add 80 ms to a render of 200. jsonschema-rs adds 30, with compiling its
schemas, and needs a copy of each value since it refuses subclasses of str. This turns a schema into
functions, and only the part of it that a value touches. A test holds its verdicts to jsonschema's.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

from gen.schema.formats import FORMATS
from gen.schema.go_keywords import GO_KEYWORDS
from gen.values.origins import Embedded, Integer, Map, Real, Record, Seq, Text, Unquoted

Node = dict[str, Any]
Definitions = Callable[[str], Node]
_Test = Callable[[Any], object]
_Named = Callable[[str], "_Tests"]  # those of a definition

DEFS = "#/$defs/"
_LEFT_TO_JSONSCHEMA = frozenset(
    """allOf oneOf not if contains prefixItems unevaluatedItems patternProperties dependentRequired
    dependentSchemas unevaluatedProperties exclusiveMinimum exclusiveMaximum multipleOf $dynamicRef""".split()  # noqa: SIM905
)
_TYPES: dict[type, str] = {
    **dict.fromkeys((str, Text, Unquoted, Embedded), "string"),
    **dict.fromkeys((dict, Map, Record), "object"),
    **dict.fromkeys((list, Seq), "array"),
    **dict.fromkeys((int, Integer), "integer"),
    **dict.fromkeys((float, Real), "number"),
    bool: "boolean",
    type(None): "null",
}


def matches(pattern: str, text: str) -> bool:
    """As everywhere but in Python, `$` does not match before a final line break."""
    return re.search(re.sub(r"(?<!\\)\$$", r"\\Z", pattern), text) is not None


def acceptor(node: Node | bool, definitions: Definitions) -> Callable[[Any], bool]:
    """Tells whether a value passes. Keep it, since it keeps the functions that it has made."""
    named: _Named = cache(lambda name: _Tests(definitions(name), named))
    return _Tests(node, named).passes


def accepts(value: Any, node: Node | bool, definitions: Definitions) -> bool:
    return acceptor(node, definitions)(value)


class _Tests(dict[type, _Test | None]):
    """What a node asks of a value of each class, worked out when one comes. None stands for nothing."""

    __slots__ = ("named", "node")

    def __init__(self, node: Node | bool, named: _Named) -> None:
        self.node = node
        self.named = named

    def passes(self, value: Any) -> bool:
        test = self[type(value)]
        return test is None or bool(test(value))

    def __missing__(self, of: type) -> _Test | None:
        test = self[of] = self._test(of)
        return test

    def _test(self, of: type) -> _Test | None:
        node = self.node
        if isinstance(node, bool):
            return None if node else _never
        kind = _TYPES.get(of) or ("string" if issubclass(of, str) else "")
        # For one type name, `in` finds a substring, and no name is a part of another.
        wanted = node.get("type", kind)
        if not kind or (kind not in wanted and not (kind == "integer" and "number" in wanted)):
            return _never
        if len(node) == 1 and "type" in node:  # most fields of an API type
            return None
        if not _LEFT_TO_JSONSCHEMA.isdisjoint(node):
            return _never
        whole = None
        if "$ref" in node:
            whole = self.named(node["$ref"].removeprefix(DEFS))[of]
        for test in _any_type(node, self.named):
            whole = _both(whole, test)
        for test in _BY_TYPE[kind](node, self.named) if kind in _BY_TYPE else ():
            whole = _both(whole, test)
        return whole


def _never(_value: Any) -> bool:
    return False


def _both(first: _Test | None, second: _Test) -> _Test:
    return second if first is None else lambda value: first(value) and second(value)


def _any_type(node: Node, named: _Named) -> Iterator[_Test]:
    if "enum" in node:
        yield partial(_is_among, node["enum"])
    if "const" in node:
        yield partial(_is_among, [node["const"]])
    if "anyOf" in node:
        branches = [_Tests(branch, named) for branch in node["anyOf"]]
        yield lambda value: any(branch.passes(value) for branch in branches)


def _is_among(choices: list[Any], value: Any) -> bool:
    """To Python 1 equals true, in a list or a mapping too."""
    if isinstance(value, str) or value is None:
        return value in choices
    return not isinstance(value, dict | list) and any(
        choice == value and isinstance(choice, bool) == isinstance(value, bool) for choice in choices
    )


def _go_keywords(node: Node) -> Iterator[_Test]:
    if not GO_KEYWORDS.keys().isdisjoint(node):
        problems = [partial(problem, node[name]) for name, problem in GO_KEYWORDS.items() if name in node]
        yield lambda value: not any(problem(value) for problem in problems)


def _length(node: Node, least: str, most: str) -> _Test:
    return lambda value: node.get(least, 0) <= len(value) <= node.get(most, len(value))


def _number(node: Node, _: _Named) -> Iterator[_Test]:
    yield from _go_keywords(node)
    if "minimum" in node or "maximum" in node:
        yield lambda value: node.get("minimum", value) <= value <= node.get("maximum", value)


def _string(node: Node, _: _Named) -> Iterator[_Test]:
    if "format" in node and (known := FORMATS.get(node["format"])):
        yield known.accepts
    if "pattern" in node:
        yield partial(matches, node["pattern"])
    yield from _go_keywords(node)
    if "minLength" in node or "maxLength" in node:
        yield _length(node, "minLength", "maxLength")


def _object(node: Node, named: _Named) -> Iterator[_Test]:
    declared, required = node.get("properties", {}), node.get("required", ())
    others = _Tests(node.get("additionalProperties", True), named)
    fields: dict[str, _Tests] = {}

    def entries_pass(value: dict[str, Any]) -> bool:
        for key, item in value.items():
            if (tests := fields.get(key)) is None:
                tests = others
                if key in declared:
                    tests = fields[str(key)] = _Tests(declared[key], named)
            if (test := tests[type(item)]) is not None and not test(item):
                return False
        for key in required:  # noqa: SIM110 - `all` takes three times as long
            if key not in value:
                return False
        return True

    if declared or required or others.node is not True:
        yield entries_pass
    if "propertyNames" in node:
        names = _Tests(node["propertyNames"], named)
        yield lambda value: all(map(names.passes, value))
    if "minProperties" in node or "maxProperties" in node:
        yield _length(node, "minProperties", "maxProperties")


def _array(node: Node, named: _Named) -> Iterator[_Test]:
    tests = _Tests(node.get("items", True), named)

    def items_pass(value: list[Any]) -> bool:
        for item in value:  # noqa: SIM110 - as above
            if (test := tests[type(item)]) is not None and not test(item):
                return False
        return True

    if "items" in node:
        yield items_pass
    if node.get("uniqueItems"):
        yield lambda value: len({item for item in value if not isinstance(item, dict | list)}) == len(value)
    if "minItems" in node or "maxItems" in node:
        yield _length(node, "minItems", "maxItems")


_BY_TYPE: dict[str, Callable[[Node, _Named], Iterator[_Test]]] = {
    "integer": _number,
    "number": _number,
    "string": _string,
    "object": _object,
    "array": _array,
}
