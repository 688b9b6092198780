"""The CEL that selects devices: its syntax, the names that it reads, and the type of its result."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from gen.checks.objects.any_kind.metadata import byte_length
from gen.checks.vocabulary import Scope
from gen.diagnostics import Diagnostic, choices_hint, quote
from gen.diagnostics.rules import INVALID_VALUE, OUT_OF_RANGE
from gen.kube.cel import is_available, syntax_problem, without_literals
from gen.values.field import Field

_MOST_BYTES = 10 * 1024
_DEVICE = ("driver", "attributes", "capacity", "allowMultipleAllocations")
# What the server declares and the plain runtime does not.
_NAMESPACES = (
    "base64",
    "cel",
    "cidr",
    "format",
    "ip",
    "kubernetes",
    "lists",
    "math",
    "net",
    "sets",
    "strings",
)
# Of its many functions, only these are held to their spelling.
_FUNCTIONS = ("quantity", "semver", "compareTo", "isGreaterThan", "isLessThan", "asInteger", "lowerAscii")


@cache
def _environment() -> Any:
    from cel_expr_python import cel
    from cel_expr_python.ext import ext_optional

    return cel.NewEnv(variables={"device": cel.Type.DYN}, extensions=[ext_optional.ExtOptional()])


def check_expression(field: Field, scope: Scope) -> Iterator[Diagnostic]:
    if scope.since(32) and (size := byte_length(field.text)) > _MOST_BYTES:
        yield field.report(OUT_OF_RANGE, f"it has {size:,} bytes, and {_MOST_BYTES:,} is the most")
    elif problem := syntax_problem(field.text):
        yield field.report(INVALID_VALUE, "this is not a CEL expression", problem)
    elif is_available() and (fault := next(_faults(field.text), None)):
        yield field.report(INVALID_VALUE, *fault)


def _faults(expression: str) -> Iterator[tuple[str, str]]:
    code = without_literals(expression)
    arguments = re.findall(r"\.\s*\w+\s*\(\s*(\w+)\s*,(?:\s*(\w+)\s*,)?", code)
    bound = {name for names in arguments for name in names}  # by a macro, such as cel.bind(gpu, ...)
    for step in re.findall(r"(?<![\w.?])device\.(\w+)\b(?!\s*\()", code):
        if step not in _DEVICE and "device" not in bound:
            yield f"a device has no field {quote(step)}", choices_hint(step, _DEVICE)
    try:
        result = _environment().compile(expression.encode(errors="replace").decode()).return_type()
    except RuntimeError as error:
        for name in re.findall(r"undeclared reference to '\.?(\w+)", str(error)):
            if re.search(rf"\b{name}\s*\(", code):
                for known in _FUNCTIONS:
                    if name != known and name.lower() == known.lower():
                        yield f"there is no function {quote(name)}", f"write {known}"
            elif name not in bound and name not in _NAMESPACES:
                yield f"the expression reads the unknown name {quote(name)}", "start from device"
        return
    if (kind := result.name().lower()) not in ("bool", "dyn"):
        yield f"the expression must give a bool, and its type is {kind}", ""
