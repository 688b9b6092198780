"""Addons that have no folder: the config says where their objects come from."""

import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from gen.addons.addon import Addon
from gen.diagnostics import Diagnostic, listed, quote
from gen.diagnostics.rules import CONFLICTING_FIELDS, INVALID_NAME, REQUIRED_FIELD
from gen.kube.manifest import NAMESPACES
from gen.kube.names import dns_label_problem
from gen.schema.catalog import own_schema
from gen.values.field import Field

SOURCES = ("manifests", "chart", "kustomization")
_FOR_A_CHART = ("values", "valuesFiles", "release", "namespace")


@cache
def upstream_addon(name: str) -> Addon:
    options = own_schema("config")["$defs"]["upstream"]
    spec = {"description": options["description"], "outputs": [], "options": options}
    return Addon(Path(os.devnull, name), spec, built_in=False, upstream=True)  # no file can be found there


def with_upstream(known: dict[str, Addon], addons: Field) -> dict[str, Addon]:
    """`known`, and the addons that a config's `addons` define. Such a one replaces a built-in one."""
    defined = {
        name: upstream_addon(str(name))
        for name, options in addons.items()
        if _is_upstream(options, known.get(name))
    }
    return dict(sorted((known | defined).items()))


def _is_upstream(options: Field, namesake: Addon | None) -> bool:
    if namesake is None:
        return any(key in options.mapping for key in (*SOURCES, "objects"))
    return namesake.built_in and any(options[key].is_set for key in SOURCES)


def upstream_problems(options: Field) -> Iterator[Diagnostic]:
    """What the schema cannot say of an upstream addon's name and typed options."""
    name = str(options.key)
    if problem := dns_label_problem(name) or (name == NAMESPACES and "a tree keeps its Namespaces there"):
        yield options.as_key.report(INVALID_NAME, f"{quote(name)} cannot name an addon: {problem}")
    given = [key for key in options.mapping if key in SOURCES]
    if len(given) > 1:
        hint = f"give each an addon of its own, or remove a lower layer's with {given[0]}: null"
        yield options[given[1]].as_key.report(
            CONFLICTING_FIELDS, f"an addon takes only one of {listed(given)}", hint
        )
    elif not given and not options["objects"].is_set:
        yield options.report(REQUIRED_FIELD, f"{name} needs {listed([*SOURCES, 'objects'], 'or')}")
    for key in _FOR_A_CHART:
        if options[key].is_set and "chart" not in given:
            hint = "a patch can change any addon's objects"
            yield options[key].as_key.report(CONFLICTING_FIELDS, f"{key} goes only with chart", hint)
