"""The values that an addon gives its chart."""

from collections.abc import Callable
from typing import Any

from gen.diagnostics import Origin, refusal
from gen.diagnostics.rules import WRONG_TYPE
from gen.files.text import Budget, locate_file, read_source
from gen.files.yaml import Dialect, read_documents, resolve
from gen.values.origins import Unquoted, derived, origin_of


def chart_values(options: dict[str, Any]) -> dict[str, Any]:
    """`valuesFiles` in their order and then `values`, as Helm merges several --values."""
    merged: dict[str, Any] = {}
    budget = Budget.for_config()
    for name in options.get("valuesFiles") or ():
        source = read_source(locate_file(name, origin_of(name)), budget, origin_of(name))
        for document in read_documents(source, Dialect.KUBECTL):
            if not isinstance(document, dict):
                where = origin_of(document) or Origin(source)
                raise refusal(WRONG_TYPE, "a file of values must hold a mapping", where)
            merged = _merged(merged, document)
    merged = _merged(merged, with_scalars(options.get("values") or {}, _as_typed))
    return merged


def with_scalars(value: Any, change: Callable[[Any], Any]) -> Any:
    if isinstance(value, dict):
        return {key: with_scalars(item, change) for key, item in value.items()}
    return [with_scalars(item, change) for item in value] if isinstance(value, list) else change(value)


def _as_typed(scalar: Any) -> Any:
    return derived(resolve(scalar), scalar) if isinstance(scalar, Unquoted) else scalar


def _merged(below: Any, above: Any) -> Any:
    """Unlike in layers, a null stays: it tells Helm to drop the chart's own default."""
    if isinstance(below, dict) and isinstance(above, dict):
        return below | {key: _merged(below.get(key), value) for key, value in above.items()}
    return above
