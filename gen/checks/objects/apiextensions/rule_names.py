"""Follows the names in a CRD's rule, such as `self.ports[0].name`, into its schema.

The CEL runtime knows object types only as protobuf messages. So the fields are looked up here, and the
runtime then checks the rule with a variable of the right type in the place of each.
"""

import re
from functools import cache, lru_cache
from typing import Any

from gen.checks.objects.apiextensions.rule_costs import (
    NOT_TEXT,
    Node,
    inner_schema,
    most_entries,
    reading_cost,
)
from gen.checks.objects.apiextensions.structure import EMBEDDED, INT_OR_STRING
from gen.diagnostics import did_you_mean, quote
from gen.kube.cel import escaped, is_available, without_literals

_STEP = re.compile(r"""\s*(?:\.\s*(\?)?\s*([A-Za-z_]\w*+)(?!\s*\()|\[(?:\d+|"")\])""")
_MACROS = "all|exists|exists_one|existsOne|filter|map|sortBy|optMap|optFlatMap|bind|transform\\w+"
_TOKEN = re.compile(
    rf"""\.\s*(?P<macro>{_MACROS})\s*\(\s*(?P<first>\w+)\s*,(?:\s*(?P<second>\w+)\s*,)?
    |\.\s*\??\s*\w+|\d\w*|(?P<name>[A-Za-z_]\w*+)(?!\s*\(|")|\w+|[()]""",
    re.VERBOSE,
)
_BUILT_IN = frozenset(
    {"true", "false", "null", "in", "bool", "bytes", "double", "int", "list", "map", "string", "type", "uint"}
    | {"null_type", "optional_type", "google", "kubernetes", "net"}
    | {"base64", "cel", "format", "ip", "lists", "math", "optional", "sets", "strings"}
)
_TEXT: Node = {"type": "string", "maxLength": 0}  # of a size that we do not know
_METADATA: Node = {"type": "object", "properties": {"name": _TEXT, "generateName": _TEXT}}
_LOOP_COSTS = {"all": 3, "exists": 4, "exists_one": 2, "filter": 12, "map": 12}  # of each turn
_IN_HAS = re.compile(r"\bhas[\s(]*\Z")
_READS = re.compile(r"\s*\.\s*(?:matches|contains)\(\s*\"")
_ENDS = re.compile(r"\s*(?:[)&|?]|\Z)")
_OVERLOAD = re.compile(r"no matching overload for '(\S+)' applied to '(.*)'")
_SURE_OF = re.compile(r"[_!&|<>=?:*/%+-]+|size|startsWith|endsWith|matches")


class RuleError(ValueError):
    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.hint = hint


def check_names(expression: str, variables: dict[str, Node], result: str, *, keywords: bool) -> int:
    """Raises RuleError, or gives the least that a server can estimate the expression's cost at.

    `result` is "bool" or "string". With `keywords`, a field that is named like a word of CEL needs no escape.
    """
    reader = _Reader(without_literals(expression), variables, keywords)
    if problem := _type_problem(reader.with_stand_ins(), result):
        raise RuleError(problem)
    has_branches = re.search(r"(?<![.\[])\?", reader.text)  # then only the dearer one counts
    return max(reader.costs) if has_branches else sum(reader.costs)


class _Reader:
    def __init__(self, text: str, variables: dict[str, Node], keywords: bool) -> None:
        self.text, self.costs = text, [0]
        self._keywords, self._position = keywords, 0
        self._scopes = [(variables, 1)]  # for each open parenthesis: the variables, and how often it runs

    def with_stand_ins(self) -> str:
        typed = ""
        last: Node = {}  # what the token before stands for
        while token := _TOKEN.search(self.text, self._position):
            between, before, last = self.text[self._position : token.start()], last, {}
            word, self._position = token[0], token.end()
            variables, times = self._scopes[-1]
            if token["first"]:
                self._enter_loop(token, {} if between.strip() else before)
            elif word == "(":
                self._scopes.append((variables, times))
            elif word == ")" and len(self._scopes) > 1:
                self._scopes.pop()
            elif token["name"] in variables:
                last = self._follow(variables[word], times)
                word = "_any.field" if _IN_HAS.search(typed[-20:] + between) else _stand_in(last)
                if _READS.match(self.text, self._position):
                    self.costs.append(times * reading_cost(last))
                elif between.strip() in ("==", "!=") and _ENDS.match(self.text, self._position):
                    self.costs.append(times * min(reading_cost(before), reading_cost(last)))
            elif token["name"] and word not in _BUILT_IN:
                raise RuleError(f"there is no variable {quote(word)}", did_you_mean(word, variables))
            typed += between + word
        return typed + self.text[self._position :]

    def _enter_loop(self, macro: re.Match[str], over: Node) -> None:
        variables, times = self._scopes[-1]
        over = {} if macro["second"] else over
        item = inner_schema(over) if over.get("type") == "array" else {}
        times *= most_entries(over)
        self.costs.append(times * _LOOP_COSTS.get(macro["macro"], 0))
        self._scopes.append(
            (variables | dict.fromkeys(filter(None, macro.group("first", "second")), item), times)
        )

    def _follow(self, node: Node, times: int) -> Node:
        """Reads the fields and indexes after a variable."""
        optional = False
        self.costs.append(times)
        while step := _STEP.match(self.text, self._position):
            node = _field(node, step[2], self._keywords) if step[2] else inner_schema(node)
            optional, self._position = optional or bool(step[1]), step.end()
        return {} if optional else node


def _field(node: Node, name: str, keywords: bool) -> Node:
    kind = node.get("type")
    if not kind or node.get(INT_OR_STRING) or (kind == "object" and node.get("additionalProperties")):
        return inner_schema(node)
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
    if node.get(INT_OR_STRING) or (kind == "string" and node.get("format") in NOT_TEXT):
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
