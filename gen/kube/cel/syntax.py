"""What can be said of a CEL expression without running it."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

_RESERVED = frozenset(
    """true false null in as break const continue else for function if import let loop package namespace
    return var void while""".split()  # noqa: SIM905
)
_ESCAPES = {"__": "__underscores__", ".": "__dot__", "-": "__dash__", "/": "__slash__"}
_LITERAL = r"""(?s)//[^\n]*|\b[bB]?[rR]('{3}|"{3}|'|").*?\1|('{3}|"{3}|'|")(?:\\.|[^\\])*?\2"""


@cache
def _parser() -> Any:
    try:
        from cel_expr_python import cel
        from cel_expr_python.ext import ext_optional
    except ImportError:
        return None
    return cel.NewEnv(extensions=[ext_optional.ExtOptional()])


def is_available() -> bool:
    """The runtime has no build for some systems."""
    return _parser() is not None


@lru_cache(maxsize=4096)
def syntax_problem(expression: str) -> str | None:
    """Why an expression cannot be parsed. Without the runtime we know of no reason."""
    if not is_available():
        return None
    try:
        _parser().compile(expression.encode(errors="replace").decode(), disable_check=True)
    except RuntimeError as error:
        found = re.search(r"<input>:(-?\d+):(-?\d+): (?:Syntax error: )?(.*)", str(error))
        if not found or re.search("recursion|exceed", found[3], re.IGNORECASE):  # Go's limits are wider
            return None
        return f"{found[3].removesuffix(' [INVALID_ARGUMENT]')} (at {found[1]}:{found[2]} of the expression)"
    return None


def without_literals(expression: str) -> str:
    """With every string emptied and no comments, so that a search finds only names."""
    return re.sub(_LITERAL, lambda found: "" if found[0].startswith("//") else '""', expression)


def replaced(expression: str, pattern: str, change: Callable[[str], str]) -> str:
    """With `change` applied to each match that stands outside strings and comments."""
    return re.sub(
        f"{_LITERAL}|(?P<code>{pattern})",
        lambda found: change(found[0]) if found["code"] else found[0],
        expression,
    )


def escaped(name: str) -> str | None:
    """The name by which a rule reaches a property of a custom resource, if it can."""
    if name in _RESERVED:
        return f"__{name}__"
    if not re.fullmatch(r"[a-zA-Z_./-][a-zA-Z0-9_./-]*", name):
        return None
    return re.sub(r"__|[./-]", lambda found: _ESCAPES[found[0]], name)
