"""Keywords that an API server reads otherwise than JSON Schema does. Each says how a value breaks it."""

import math
from collections.abc import Callable
from typing import Any

PATTERN, FORMAT, MULTIPLE = "x-go-pattern", "x-go-format", "x-go-multipleOf"


def _pattern(pattern: str, value: Any) -> str | None:
    from gen.kube.go_patterns import go_pattern

    fits = not isinstance(value, str) or go_pattern(pattern).search(value.encode(errors="replace").decode())
    return None if fits else f"does not match {pattern}"


def _format(name: str, value: Any) -> str | None:
    from gen.kube.crd_formats import crd_format

    known = crd_format(name)
    return f"is not {known.noun}" if known and isinstance(value, str) and not known.accepts(value) else None


def _multiple(factor: float, value: Any) -> str | None:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    if abs(value) < 2**63 and value == int(value):  # kubectl sends 1.0 as 1
        if factor < 1:
            return f"is a whole number, and the server refuses those under multipleOf: {factor}"
        return None if int(value) % int(factor) == 0 else f"is not a multiple of {factor}"
    if not is_multiple(value, factor):
        return f"is not a multiple of {factor}"
    # The server cuts the fraction off, so it forgives only a quotient that is a little too large.
    quotient = 1 / factor * value if factor < 1 else value / factor
    if quotient % 1 == 0 or (quotient > 0 and quotient % 1 < 0.5):
        return None
    return f"is no multiple of {factor} to the server, whose division gives {quotient}"


def is_multiple(value: float, factor: float) -> bool:
    """With room for rounding, as no float is exactly 0.1."""
    if isinstance(value, int) and isinstance(factor, int):
        return value % factor == 0
    try:
        return math.isclose(value / factor, round(value / factor), rel_tol=2e-9)
    except (OverflowError, ValueError):
        return False


GO_KEYWORDS: dict[str, Callable[[Any, Any], str | None]] = {
    PATTERN: _pattern,
    FORMAT: _format,
    MULTIPLE: _multiple,
}
