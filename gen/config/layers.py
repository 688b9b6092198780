"""A config file and those that it extends, merged into one untyped tree."""

import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from gen.diagnostics import InputError, Source, quote, refusal
from gen.diagnostics.rules import INVALID_VALUE, LIMIT_EXCEEDED, WRONG_TYPE, fatal
from gen.files import limits
from gen.files.text import Budget, locate_file, read_source
from gen.files.yaml import read_only_document
from gen.values.field import Field
from gen.values.merge import merge, updated
from gen.values.origins import Unquoted, derived, origin_of
from gen.values.references import Spliced, is_reference

if TYPE_CHECKING:
    from gen.config.memo import Memo

EXTENDS_CYCLE = fatal("extends-cycle", "A config extends itself, directly or through other layers.")
API_VERSION = "genmanifests/v1"

Layer = dict[str, Any]

_ADDING_UP = (("patches",), ("addonPaths",), ("checks", "ignore"))


def read_layers(source: Source, budget: Budget, memo: "Memo | None" = None) -> dict[str, Layer]:
    """A config's layers by their real paths, the lowest first. One that is reached twice counts once."""
    layers: dict[str, Layer] = {}

    def visit(source: Source, chain: dict[str, str]) -> None:
        # A layer that is parsed once gives all clusters the same origins, and so the same keys.
        layer = memo.recall(_read_text, source.name, source.text) if memo and chain else _read_layer(source)
        if memo:
            memo.charge(source.text)
        identity = os.path.realpath(source.name)
        chain = {**chain, identity: source.name}
        for name in _extended(layer):
            path, named_at = locate_file(name, origin_of(name)), origin_of(name)
            below = "" if "\0" in name else os.path.realpath(path)
            if below in chain:
                circle = " -> ".join([*chain.values(), str(path)])
                raise refusal(EXTENDS_CYCLE, f"extends: the layers form a cycle: {circle}", named_at)
            if len(chain) >= limits.NESTING:
                message = f"extends: layers are nested deeper than the limit of {limits.NESTING}"
                raise refusal(LIMIT_EXCEEDED, message, named_at)
            if below not in layers:
                # A load with a memo is a trial, which must leave a pipe for the load that follows it.
                if memo and not os.path.isfile(path):  # noqa: PTH113 - unlike pathlib's, it never raises
                    raise InputError([])
                visit(read_source(path, budget, named_at), chain)
        layers[identity] = derived({key: value for key, value in layer.items() if key != "extends"}, layer)

    visit(source, {})
    return layers


def layer_files(source: Source) -> list[str]:
    """The real paths of the files that a config extends, or none if they cannot be read."""
    try:
        return list(read_layers(source, Budget.for_config()))[:-1]
    except InputError:
        return []


def _read_text(name: str, text: str) -> Layer:
    return _read_layer(Source(name, text))


def _read_layer(source: Source) -> Layer:
    layer = read_only_document(source)
    if not isinstance(layer, dict):
        message = f"expected a mapping of settings, not {quote(layer)}"
        raise refusal(
            WRONG_TYPE, message, origin_of(layer), "genmanifests init prints a config to start from"
        )
    if (version := layer.get("apiVersion")) and version != API_VERSION:
        hint = f"a config starts with apiVersion: {API_VERSION}"
        raise refusal(
            INVALID_VALUE, f"apiVersion: {quote(version)} is not a known format", origin_of(version), hint
        )
    return layer


def _extended(layer: Layer) -> list[str]:
    field = Field(layer)["extends"]
    names = list(field) if isinstance(field.value, list) else [field] if field else []
    for name in names:
        if not name.text:
            raise refusal(WRONG_TYPE, f"{name.path}: expected a path, not {name.quoted}", name.origin)
    return [name.text for name in names]


def merge_layers(layers: Iterable[Layer]) -> Layer:
    merged, *upper = layers
    addons = (addon for layer in (merged, *upper) for _, addon in Field(layer)["addons"].items())
    charts = {addon.key for addon in addons if addon["chart"]}
    for layer in upper:
        layer = _settle_blanks(layer, merged)
        for path in _ADDING_UP:
            below, above = Field(merged).at(*path).value, Field(layer).at(*path).value
            if all(isinstance(each, list) or is_reference(each) for each in (below, above)):
                layer = updated(layer, path, derived([*_items(below), *_items(above)], above))
        merged = merge(merged, layer)
        # Among a chart's values a null stays, as it tells Helm to drop the chart's own default.
        for name in filter(charts.__contains__, Field(layer)["addons"].mapping):
            for nulled in _nulls(Field(layer)["addons"][name]["values"]):
                merged = updated(merged, ("addons", name, "values", *nulled), None)
    return merged


def _nulls(field: Field) -> Iterator[tuple[str, ...]]:
    for key, child in field.items() if not is_reference(field.value) else ():
        yield from ((key, *path) for path in (_nulls(child) if child.is_set else [()]))


def _items(value: Any) -> list[Any]:
    if isinstance(value, list):
        return value
    spliced = Spliced(value)
    spliced.origin = origin_of(value)
    return [spliced]


def _settle_blanks(above: Any, below: Any) -> Any:
    """A key with no value is an empty mapping where that fits, as for `coredns:`; else it is like null."""
    if not isinstance(above, dict) or not isinstance(below, dict) or is_reference(above):
        return above
    settled = {}
    for key, value in above.items():
        if not (is_blank(value) and key in below):
            settled[key] = _settle_blanks(value, below.get(key))
        elif is_reference(below[key]):
            settled[key] = value
        elif isinstance(below[key], dict):
            settled[key] = derived({}, key)
        else:
            settled[key] = value if below[key] is None or is_blank(below[key]) else None
    return derived(settled, above)


def is_blank(value: Any) -> bool:
    return isinstance(value, Unquoted) and not value
