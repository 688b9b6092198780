"""Follows the names in a CRD's rule, such as `self.ports[0].name`, into its schema.

The CEL runtime knows object types only as protobuf messages. So the fields are looked up here, and the
runtime then checks the rule with a variable of the right type in the place of each.
"""

import re
from functools import cache, lru_cache
from typing import Any

from gen.checks.objects.apiextensions.structure import EMBEDDED, INT_OR_STRING
from gen.diagnostics import did_you_mean, quote
from gen.kube.cel import escaped, is_available, without_literals

Node = dict[str, Any]  # a schema; an empty one stands for a value of which we know nothing

_STEP = re.compile(r"""\s*(?:\.\s*(\?)?\s*([A-Za-z_]\w*+)(?!\s*\()|\[(?:\d+|"")\])""")
_MACROS = "all|exists|exists_one|existsOne|filter|map|sortBy|optMap|optFlatMap|bind|transform\\w+"
_TOKEN = re.compile(
    rf"""\.\s*(?:{_MACROS})\s*\(\s*(?P<first>\w+)\s*,(?:\s*(?P<second>\w+)\s*,)?
    |\.\s*\??\s*\w+|\d\w*|(?P<name>[A-Za-z_]\w*+)(?!\s*\(|")|\w+|[()]""",
    re.VERBOSE,
)
_BUILT_IN = frozenset(
    {"true", "false", "null", "in", "bool", "bytes", "double", "int", "list", "map", "string", "type", "uint"}
    | {"null_type", "optional_type", "google", "kubernetes", "net"}
    | {"base64", "cel", "format", "ip", "lists", "math", "optional", "sets", "strings"}
)
_TEXT: Node = {"type": "string"}
_METADATA: Node = {"type": "object", "properties": {"name": _TEXT, "generateName": _TEXT}}
_NOT_TEXT = ("byte", "date", "date-time", "duration")
_OVERLOAD = re.compile(r"no matching overload for '(\S+)' applied to '(.*)'")
_SURE_OF = re.compile(r"[_!&|<>=?:*/%+-]+|size|startsWith|endsWith|matches")


class RuleError(ValueError):
    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.hint = hint


def check_names(expression: str, variables: dict[str, Node], result: str, *, keywords: bool) -> None:
    """Raises RuleError. `result` is "bool" or "string". With `keywords`, CEL's own words need no escape."""
    text = without_literals(expression)
    scopes, typed, position = [variables], "", 0
    last: Node = {}  # what the name that ends at `position` stands for
    while token := _TOKEN.search(text, position):
        between, receiver, last = text[position : token.start()], last, {}
        word, position = token[0], token.end()
        if token["first"]:
            items = _items(receiver) if not (between.strip() or token["second"] or "opt" in word) else {}
            scopes.append(scopes[-1] | {token["first"]: items, token["second"] or "": {}})
        elif word == "(":
            scopes.append(scopes[-1])
        elif word == ")" and len(scopes) > 1:
            scopes.pop()
        elif token["name"] in scopes[-1]:
            last, optional = scopes[-1][word], False
            while step := _STEP.match(text, position):
                last = _field(last, step[2], keywords) if step[2] else _entry(last)
                optional, position = optional or bool(step[1]), step.end()
            last = {} if optional else last
            word = _stand_in(last) if not re.search(r"\bhas[\s(]*\Z", typed[-20:] + between) else "_any.field"
        elif token["name"] and word not in _BUILT_IN:
            raise RuleError(f"there is no variable {quote(word)}", did_you_mean(word, scopes[-1]))
        typed += between + word
    if problem := _type_problem(typed + text[position:], result):
        raise RuleError(problem)


def _items(node: Node) -> Node:
    return _entry(node) if node.get("type") == "array" else {}


def _entry(node: Node) -> Node:
    inner = node.get("items" if node.get("type") == "array" else "additionalProperties")
    return inner if isinstance(inner, dict) else {}


def _field(node: Node, name: str, keywords: bool) -> Node:
    kind = node.get("type")
    if not kind or node.get(INT_OR_STRING) or (kind == "object" and node.get("additionalProperties")):
        return _entry(node)
    if kind != "object":
        raise RuleError(f"a value of the type {kind} has no field {quote(name)}")
    properties = node.get("properties") or {}
    if node.get(EMBEDDED):
        own = (properties.get("metadata") or {}).get("properties") or {}
        metadata = _METADATA | {"properties": own | _METADATA["properties"]}
        properties = properties | {"apiVersion": _TEXT, "kind": _TEXT, "metadata": metadata}
    if name in properties and (keywords or escaped(name) == name):
        return properties[name] or {}
    known = {reachable: each for key, each in properties.items() if (reachable := escaped(key))}
    if name not in known:
        hint = f"write {escaped(name)}" if name in properties else did_you_mean(name, known)
        raise RuleError(f"the schema has no field {quote(name)} there", hint)
    return known[name] or {}


def _stand_in(node: Node) -> str:
    kind = node.get("type")
    if node.get(INT_OR_STRING) or (kind == "string" and node.get("format") in _NOT_TEXT):
        return "_any"
    return f"_{kind}" if kind in ("array", "boolean", "integer", "string") else "_any"


@cache
def _checker() -> Any:
    from cel_expr_python import cel
    from cel_expr_python.ext import ext_optional

    kinds = cel.Type
    variables = {"_any": kinds.DYN, "_boolean": kinds.BOOL, "_integer": kinds.INT, "_string": kinds.STRING}
    return cel.NewEnv(
        variables=variables | {"_array": kinds.List(kinds.DYN)}, extensions=[ext_optional.ExtOptional()]
    )


@lru_cache(maxsize=4096)
def _type_problem(expression: str, result: str) -> str | None:
    """Only what holds whichever functions Kubernetes adds. It also compares across types of numbers."""
    if not is_available():
        return None
    try:
        gives = _checker().compile(expression).return_type().name().lower()
    except RuntimeError as error:
        found = None if "undeclared" in str(error) else _OVERLOAD.search(str(error))
        if found and _SURE_OF.fullmatch(found[1]) and not re.search("null|double|uint|optional", found[2]):
            return f"{found[1].strip('_')} cannot be applied to {found[2]}"
        return None
    if gives != result and gives.startswith(("bool", "double", "int", "list", "map", "string")):
        return f"it must give a {result}, and gives the type {gives}"
    return None
