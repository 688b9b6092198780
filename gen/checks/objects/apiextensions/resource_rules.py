"""A CRD's CEL rules, run on a resource as a server runs them when the resource is created."""

import base64
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from gen.checks.objects.apiextensions.structural import EMBEDDED, NOT_CHECKED
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import error
from gen.kube.cel import escaped, without_literals
from gen.kube.cel.evaluation import CannotRunError, EvaluationError, Literal, evaluate
from gen.kube.crd_formats import parse_long_duration
from gen.schema.stand_ins import holds_stand_in
from gen.values.field import Field
from gen.values.origins import plain

CEL_RULE = error("cel-rule", "A custom resource breaks one of the CEL rules in its CRD.")
_FILLED_IN_LATER = re.compile(r"\$\{[A-Za-z_]|^ENC\[")  # by Flux or SOPS


def check_rules(field: Field, node: Field) -> Iterator[Diagnostic]:
    """The rules of one place in the schema. Those that compare with an old object apply only to updates."""
    unordered: set[str] = set()
    value = _typed(field.value, node.mapping, "self", unordered)
    for rule in node["x-kubernetes-validations"]:
        text = str(rule["rule"].text)
        names = without_literals(text)
        if re.search(r"(?<![\w.])oldSelf\b", names) and not rule["optionalOldSelf"]:
            continue
        hint = f"the rule is {' '.join(text.split())}"
        try:
            if any(_is_compared(name, names) for name in unordered):
                raise CannotRunError("it compares or joins lists whose order does not count")
            if (fault := _fault(field, rule, value)) is None:
                continue
            read = list(_texts_read(field, node, set(re.findall(r"\w+", text))))
            if any(map(_FILLED_IN_LATER.search, read)):
                raise CannotRunError("it reads a value that is filled in later")
            if not any(map(holds_stand_in, read)):  # the real secret is checked when it is read
                yield fault._replace(hint=hint)
        except CannotRunError as reason:
            yield field.report(NOT_CHECKED, f"a CEL rule was not run: {reason}", hint)


def _fault(field: Field, rule: Field, value: Any) -> Diagnostic | None:
    try:
        holds = evaluate(str(rule["rule"].text), value)
    except EvaluationError as reason:
        return field.report(CEL_RULE, f"a rule of the CRD fails: {reason}")
    if not isinstance(holds, bool):
        raise CannotRunError("it gives neither true nor false")
    return None if holds else _blamed(field, rule["fieldPath"].text).report(CEL_RULE, _message(rule, value))


def _texts_read(field: Field, node: Field, words: set[str]) -> Iterator[str]:
    """The texts that a rule with these words may read."""
    yield field.text
    for item in field:
        yield from _texts_read(item, node["items"], words)
    for key, item in field.items():
        if key not in node["properties"].mapping:
            yield key
            yield from _texts_read(item, node["additionalProperties"], words)
        elif key in words or escaped(key) in words:
            yield from _texts_read(item, node["properties"][key], words)


def _is_compared(name: str, rule: str) -> bool:
    return bool(re.search(rf"\b{re.escape(name)}\s*([=!]=|\+)", rule))


def _message(rule: Field, value: Any) -> str:
    message = None
    if expression := rule["messageExpression"].text:
        with suppress(CannotRunError, EvaluationError):
            message = evaluate(str(expression), value)
    words = (isinstance(message, str) and message.strip()) or rule["message"].text
    return " ".join(words.split()) or "this breaks a rule of the CRD"


def _blamed(field: Field, path: str) -> Field:
    return field.at(*(name or quoted for name, quoted in re.findall(r"\.([^.\[]+)|\['([^']*)'\]", path)))


def _typed(value: Any, node: Any, name: str, unordered: set[str]) -> Any:
    """`value` as a rule sees it. `unordered` gets the names of the lists that are sets or maps."""
    node = node if isinstance(node, dict) else {}
    if isinstance(value, list):
        if len(value) > 1 and node.get("x-kubernetes-list-type") in ("set", "map"):
            unordered.add(name)
        return [_typed(item, node.get("items"), "]", unordered) for item in value]
    if not isinstance(value, dict):
        return _scalar(plain(value), node)
    properties, result = node.get("properties") or {}, {}
    for key, item in value.items():
        key = str(key)
        if key not in properties:
            result[key] = _typed(item, node.get("additionalProperties"), key, unordered)
        elif item is not None:
            spelling = escaped(key) or key
            result[spelling] = _typed(item, properties[key], spelling, unordered)
            if spelling == f"__{key}__":  # newer servers take a reserved word as it is, too
                result[key] = result[spelling]
    if node.get(EMBEDDED) or name == "self":
        _name_generated(result.get("metadata"))
    return result


def _name_generated(metadata: Any) -> None:
    """The server has added five characters by the time that rules run."""
    if isinstance(metadata, dict) and isinstance(prefix := metadata.get("generateName"), str):
        metadata.setdefault("name", prefix[:58] + "bcdfg")


def _scalar(value: Any, node: dict[str, Any]) -> Any:
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 2**63:
        return float(value) if node.get("type") == "number" or value % 1 else int(value)
    if not isinstance(value, str):
        return value
    with suppress(ValueError):
        match node.get("format") if node.get("type") == "string" else None:
            case "duration":
                return Literal(f'duration("{parse_long_duration(value):.9f}s")')
            case "date":
                return Literal(f"timestamp({json.dumps(value + 'T00:00:00Z')})")
            case "date-time":
                return Literal(f"timestamp({json.dumps(value)})")
            case "byte":
                return Literal('b"' + "".join(f"\\x{byte:02x}" for byte in base64.b64decode(value)) + '"')
    return Literal(json.dumps(value, ensure_ascii=False)) if "\0" in value else value
