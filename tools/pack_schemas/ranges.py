"""Folds a fact for each minor into inclusive `x-since` and `x-until` ranges."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

Schema = dict[str, Any]


def version(minor: int) -> str:
    return f"1.{minor}"


@dataclass(frozen=True)
class Span:
    """The minors that we have data for. A range that reaches either end is left open there."""

    oldest: int
    newest: int

    def bounds(self, first: int, last: int) -> Schema:
        bounds = {}
        if first > self.oldest:
            bounds["x-since"] = version(first)
        if last < self.newest:
            bounds["x-until"] = version(last)
        return bounds

    def fold(self, by_minor: Mapping[int, Schema]) -> Schema:
        """One ranged schema, or `x-variants` when it changed, or vanished and came back."""
        runs: list[tuple[int, int]] = []
        for minor in sorted(by_minor):
            if by_minor.get(minor - 1) == by_minor[minor]:
                runs[-1] = (runs[-1][0], minor)
            else:
                runs.append((minor, minor))
        variants = [by_minor[first] | self.bounds(first, last) for first, last in runs]
        return variants[0] if len(variants) == 1 else {"x-variants": variants}


def at_minor(folded: Schema, minor: int) -> Schema | None:
    """The variant that holds in `minor`, if any does."""
    variants: list[Schema] = folded.get("x-variants", [folded])
    for variant in variants:
        first, last = (int(variant.get(key, version(minor)).split(".")[1]) for key in ("x-since", "x-until"))
        if first <= minor <= last:
            return variant
    return None
