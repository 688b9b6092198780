"""Scalars as text, and texts joined so that they keep an origin."""

from typing import Any

from gen.values.origins import Embedded, derived, origin_of


def text(value: Any) -> str:
    """A scalar as it stands inside a longer string."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int | float):
        return derived(str(value), value)
    if value is None or isinstance(value, dict | list):
        what = "an unset value" if value is None else "a mapping or a list"
        raise ValueError(f"{what} cannot be part of a text; test it with if, or use the yaml or join filter")
    return str(value)


def joined(parts: list[Any]) -> str:
    """The parts as one text, placed where the first of them that a user typed stands."""
    whole = "".join([text(part) for part in parts])
    embedded = [document for part in parts if isinstance(part, Embedded) for document in part.documents]
    if embedded and all(isinstance(document, dict) and "kind" in document for document in embedded):
        return embedded_text(whole, embedded)
    return derived(whole, *parts)


def embedded_text(whole: str, documents: list[Any]) -> Embedded:
    result = Embedded(whole)
    result.documents, result.origin = documents, next(filter(None, map(origin_of, documents)), None)
    return result
