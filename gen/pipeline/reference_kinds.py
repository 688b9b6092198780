"""The references besides `$from`. Each is imported by the first config that uses it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gen.values.field import Field

if TYPE_CHECKING:
    from gen.config.resolver import Kind, Resolver


def _template(argument: Field, resolver: Resolver) -> str:
    from gen.sources.jinja.config_text import templated

    return templated(argument, resolver)


KINDS: dict[str, Kind] = {"$template": _template}
