"""The values that an addon gives its chart."""

from collections.abc import Iterator
from typing import Any

from gen.diagnostics import Origin, Secrets, refusal
from gen.diagnostics.rules import WRONG_TYPE
from gen.files import limits
from gen.files.text import Budget, locate_file, read_source
from gen.files.yaml import Dialect, read_documents, resolve
from gen.values.field import Field
from gen.values.origins import Unquoted, derived, origin_of


def chart_values(options: dict[str, Any]) -> dict[str, Any]:
    """`valuesFiles` in their order and then `values`, as Helm merges several --values."""
    merged: dict[str, Any] = {}
    budget = Budget(limits.CONFIG_BYTES, "the valuesFiles of an addon")
    for name in options.get("valuesFiles") or ():
        source = read_source(locate_file(name, origin_of(name)), budget, origin_of(name))
        for document in read_documents(source, Dialect.KUBECTL):
            if not isinstance(document, dict):
                where = origin_of(document) or Origin(source)
                raise refusal(WRONG_TYPE, "a file of values must hold a mapping", where)
            merged = _merged(merged, document)
    return _merged(merged, _as_typed(options.get("values") or {}))


def stand_in_pointers(field: Field, secrets: Secrets, pointer: str = "") -> Iterator[str]:
    if secrets.is_stand_in(field.value):
        yield pointer
    for child in [*field, *(child for _, child in field.items())]:
        step = str(child.key).replace("~", "~0").replace("/", "~1")
        yield from stand_in_pointers(child, secrets, f"{pointer}/{step}")


def _as_typed(value: Any) -> Any:
    """No schema of ours says what a value is, so YAML's own rules do."""
    if isinstance(value, dict):
        return {key: _as_typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_typed(item) for item in value]
    return derived(resolve(value), value) if isinstance(value, Unquoted) else value


def _merged(below: dict[str, Any], above: dict[str, Any]) -> dict[str, Any]:
    """Unlike in layers, a null stays: it tells Helm to drop the chart's own default."""
    merged = below | above
    for key, value in above.items():
        if isinstance(value, dict) and isinstance(below.get(key), dict):
            merged[key] = _merged(below[key], value)
    return merged
