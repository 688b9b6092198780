"""RFC 6902. Libraries for it change a deep copy in place, which loses origins and unshares a pool's Nodes."""

import re
from typing import Any

from gen.diagnostics import InputError, Rule, did_you_mean, quote
from gen.diagnostics.rules import LIMIT_EXCEEDED, REQUIRED_FIELD, fatal
from gen.files import limits
from gen.schema import Schema
from gen.values.field import Field
from gen.values.merge import updated
from gen.values.origins import derived

PATCH_FAILED = fatal(
    "patch-failed", "A JSON patch names a path that the object does not have, or its test fails."
)

Path = list[str | int]

_NEEDS = {"add": "value", "replace": "value", "test": "value", "move": "from", "copy": "from"}


def _refusal(field: Field, message: str, hint: str = "", rule: Rule = PATCH_FAILED) -> InputError:
    return InputError([field.report(rule, message, hint)])


class JsonPatch:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._placed = 0

    def apply(self, body: Any, operations: Field) -> Any:
        for operation in operations:
            body = self._step(body, operation)
        return body

    def _step(self, body: Any, operation: Field) -> Any:
        name, pointer = operation["op"].text, operation["path"]
        if name in _NEEDS and not operation[_NEEDS[name]].is_set:
            raise _refusal(operation, f"{name} needs a {quote(_NEEDS[name])}", rule=REQUIRED_FIELD)
        if name in ("move", "copy"):
            source = _resolve(body, operation["from"])
            value = Field(body).at(*source).value
            body = _spliced(body, source, [], operation["from"]) if name == "move" else body
        path = _resolve(body, pointer, may_be_new=name in ("add", "move", "copy"))
        if name == "remove":
            return _spliced(body, path, [], pointer)
        if name not in ("move", "copy"):
            node = self._schema.root
            for step in path:
                node = self._schema.child(node, step)
            value = self._schema.typed(operation["value"].value, node)
        if name == "test":
            if (found := Field(body).at(*path)).value != value:
                raise _refusal(operation["value"], f"the test fails: {pointer.text} is {found.quoted}")
            return body
        self._measure(value, len(path), pointer)
        return _spliced(body, path, [value], pointer, keep=name != "replace")

    def _measure(self, value: Any, depth: int, pointer: Field) -> None:
        """Copies of copies grow like aliases of aliases, and have the same limits."""
        self._placed += 1 + (len(value) // 64 if isinstance(value, str) else 0)
        if depth > limits.NESTING or self._placed > limits.ALIAS_NODES:
            limit = f"{limits.NESTING} levels or {limits.ALIAS_NODES:,} nodes"
            raise _refusal(pointer, f"the patch grows past the limit of {limit}", rule=LIMIT_EXCEEDED)
        for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
            self._measure(item, depth + 1, pointer)


def _resolve(body: Any, pointer: Field, may_be_new: bool = False) -> Path:
    """The keys and indexes that a JSON Pointer names. With `may_be_new`, the last need not exist yet."""
    tokens = [token.replace("~1", "/").replace("~0", "~") for token in pointer.text.split("/")[1:]]
    path: Path = []
    here = Field(body)
    for position, token in enumerate(tokens, 1):
        is_open, where = may_be_new and position == len(tokens), here.path or "the object"
        if isinstance(here.value, list):
            index = (
                len(here)
                if token == "-"
                else int(token)
                if re.fullmatch("0|[1-9][0-9]{0,8}", token)
                else None
            )
            if index is None or index >= len(here) + is_open:
                raise _refusal(
                    pointer, f"{where} has no item {quote(token)}", f"it is a list of {len(here)}, from 0"
                )
            path.append(index)
        elif isinstance(here.value, dict) and (is_open or token in here.value):
            path.append(derived(token, pointer.value))
        else:
            slashed = any(key.startswith(f"{token}/") for key in here.mapping) or "." in token
            hint = 'write a "/" inside a key as ~1' if slashed else did_you_mean(token, here.mapping)
            raise _refusal(pointer, f"{where} has no key {quote(token)}", hint)
        here = here[path[-1]]
    return path


def _spliced(body: Any, path: Path, values: list[Any], pointer: Field, keep: bool = False) -> Any:
    """`body` with `values`, one or none, at `path`. With `keep`, a list's item there moves up."""
    if not path:
        return values[0] if values else None
    holder, key = Field(body).at(*path[:-1]).value, path[-1]
    changed: Any
    if isinstance(key, int):
        changed = [*holder[:key], *values, *holder[key + (not keep) :]]
    else:
        changed = {
            key if name == key else name: value for name, value in holder.items() if values or name != key
        }
        changed.update((key, value) for value in values)
    # What is wrong with the result, even through a removal, is blamed on the operation.
    return derived(updated(body, path[:-1], derived(changed, pointer.value)), pointer.value)
