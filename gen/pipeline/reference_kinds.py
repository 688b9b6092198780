"""The references besides `$from`. Each is imported by the first config that uses it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gen.diagnostics import Secrets
from gen.values.field import Field

if TYPE_CHECKING:
    from gen.config.resolver import Kind, Resolver


def reference_kinds(secrets: Secrets) -> dict[str, Kind]:
    def template(argument: Field, resolver: Resolver) -> str:
        from gen.sources.jinja.config_text import templated

        text = templated(argument, resolver)
        for made, parts in resolver.made_from[-1:]:
            secrets.add_made(made, [part.value for part in parts])
        return text

    def secret(argument: Field, _: Resolver) -> str:
        from gen.config.secret_references import secret_value

        return secret_value(str(argument.key), argument.text, secrets)

    return {"$template": template, "$env": secret, "$file": secret}
