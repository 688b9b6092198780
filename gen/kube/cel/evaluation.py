"""Running a CEL expression over a value."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, NamedTuple

from gen.kube.cel.library import FUNCTIONS, REFUSED
from gen.kube.cel.syntax import is_available, replaced, without_literals

# The errors that Go's runtime gives as well. Any other may be a difference between the two.
_SHARED_ERRORS = {
    r'Key not found in map : "?([^"]*)': r"it reads \1, which is not set",
    r"(?i)index error|index out of": "it reads past the end of a list",
    r"(divide|modulus) by zero": "it divides by zero",
    r"cannot convert string to (u?int|double)": r"\1() cannot read its argument",
    r"String to (Duration|Timestamp) conversion failed": "it cannot read a duration or a time",
    rf"{REFUSED}(.*)": r"\1",
}
_OWN = "own_"  # the runtime lets us add no overload to a function of its own
_SHADOWED = ("indexOf|lastIndexOf", "string")


class Literal(NamedTuple):
    """A value in CEL's own words. The runtime takes no time from Python, and cuts a text at NUL."""

    source: str


class CannotRunError(Exception):
    """We do not know what a server would make of the expression."""


class EvaluationError(Exception):
    """The expression ends in an error on a server too."""


_gaps: list[str] = []  # the functions of ours that gave up during this evaluation


def _watched(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    def call(*arguments: Any) -> Any:
        try:
            return function(*arguments)
        except Exception as error:
            if not str(error).startswith(REFUSED):
                _gaps.append(name)
            raise

    return call


@cache
def _environment() -> Any:
    from cel_expr_python import cel
    from cel_expr_python.ext import ext_bindings, ext_lists, ext_optional, ext_strings

    overloads: dict[str, list[Any]] = {}
    for signature, function in FUNCTIONS.items():
        head, _, arguments = signature[:-1].partition("(")
        receiver, _, method = head.partition(".")
        is_method = bool(method) and receiver in ("list", "map", "string")
        name = method if is_method else head
        kinds = [receiver] * is_method + arguments.replace(",", " ").split()
        types = [getattr(cel.Type, kind.upper()) for kind in kinds]
        overload = cel.Overload(signature, cel.Type.DYN, types, is_method, _watched(name, function))
        overloads.setdefault(_OWN * bool(re.fullmatch("|".join(_SHADOWED), name)) + name, []).append(overload)
    return cel.NewEnv(
        variables={"self": cel.Type.DYN, "parts__": cel.Type.DYN},
        extensions=[
            ext_bindings.ExtBindings(),
            ext_lists.ExtLists(),
            ext_optional.ExtOptional(),
            ext_strings.ExtStrings(),
        ],
        functions=[cel.FunctionDecl(name, each) for name, each in overloads.items()],
    )


@lru_cache(maxsize=4096)
def _program(source: str) -> Any:
    return _environment().compile(source, disable_check=True)


def _has_literal(value: Any) -> bool:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return isinstance(value, Literal) or any(map(_has_literal, items))


def _source(value: Any, parts: list[Any]) -> str:
    """An expression for `value`, which finds in `parts` all that needs no literal."""
    if isinstance(value, Literal):
        return value.source
    if not _has_literal(value):
        parts.append(value)
        return f"parts__[{len(parts) - 1}]"
    if isinstance(value, list):
        return f"[{','.join(_source(item, parts) for item in value)}]"
    return (
        "{" + ",".join(f"{_source(key, parts)}:{_source(item, parts)}" for key, item in value.items()) + "}"
    )


def evaluate(expression: str, value: Any) -> Any:
    """The result for `value` as `self`, when an object is created: `oldSelf` is an empty optional."""
    if not is_available():
        raise CannotRunError("cel-expr-python is not installed")
    parts: list[Any] = []
    body = replaced(expression, r"\.validate\([\w.\s]*\)", lambda call: f"{call}.first()")
    source = f"cel.bind(self, {_source(value, parts)}, cel.bind(oldSelf, optional.none(), {body}\n))"
    try:
        return _run(source, parts)
    except CannotRunError as error:
        shadowed = [
            name for name in _SHADOWED if re.search(rf"overloads found : \S*\b({name})\(", str(error))
        ]
        if not shadowed:
            raise
        return _run(replaced(source, rf"\b(?:{shadowed[0]})\(", lambda call: _OWN + call), parts)


def _run(source: str, parts: list[Any]) -> Any:
    _gaps.clear()
    try:
        result = _program(source).eval(data={"parts__": parts})
        outcome = result.plain_value()
    except (RuntimeError, TypeError, UnicodeError) as error:
        raise CannotRunError(_reason(str(error))) from None
    if result.type().name() != "ERROR":
        return outcome
    if _gaps:
        raise CannotRunError(f"{_gaps[0]}() cannot be worked out here")
    for pattern, words in _SHARED_ERRORS.items() if _is_fully_known(source, parts) else ():
        if found := re.search(pattern, outcome):
            raise EvaluationError(found.expand(words))
    raise CannotRunError(_reason(outcome))


def _is_fully_known(source: str, parts: list[Any]) -> bool:
    """Of two errors the runtime shows one, and the other may stand for a server's result."""
    try:
        _environment().compile(source)
    except RuntimeError:
        return False
    # Go has these functions for more types, and a unit that is written with a mu.
    has_more = re.search(r"\b(indexOf|lastIndexOf|format)\(", without_literals(source))
    return not has_more and not re.search("[\u00b5\u03bc]s", repr((source, parts)))


def _reason(error: str) -> str:
    return re.sub(r"\A[A-Z_]+: | \[[A-Z_]+\]\Z", "", error.partition("\n")[0])
