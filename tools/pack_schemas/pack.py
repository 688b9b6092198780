"""Builds the text of every file in `schemas/`."""

from pathlib import Path

from tools.pack_schemas import inputs
from tools.pack_schemas.components import pack_components
from tools.pack_schemas.definitions import pack_definitions
from tools.pack_schemas.kinds import pack_kinds
from tools.pack_schemas.kubelet_flags import pack_flags
from tools.pack_schemas.layout import dumps
from tools.pack_schemas.notice import notice
from tools.pack_schemas.ranges import Schema, Span, version
from tools.pack_schemas.upstream import definitions_by_minor

_ABOUT_GATES = (
    "Each gate's [stage, first minor, last minor], inclusive; 16 means 1.16 or earlier. Locked stages are "
    "known from 1.32. Patch releases add gates, so an unlisted one may exist. No AllAlpha or AllBeta."
)


def pack(cache: Path) -> dict[str, str]:
    sources: list[inputs.Source] = inputs.read("sources.json")
    corrections: inputs.Corrections = inputs.read("corrections.json")
    components = inputs.read("component-config-fields.json")
    observed = inputs.observations()
    upstream = definitions_by_minor(sources, cache)
    span = Span(min(upstream), max(upstream))

    kinds = pack_kinds(upstream, corrections, observed)
    roots = [kind["definition"] for kind in kinds.values()]
    kubernetes = {
        "oldest": version(span.oldest),
        "newest": version(span.newest),
        "kinds": kinds,
        "definitions": pack_definitions(roots, upstream, corrections, observed),
    }
    # The field tables can lag behind the API definitions; their newest minor then stands for later ones.
    described = max(int(minor.split(".")[1]) for minor in components["_about"]["tags"])
    flags = {minor: facts["kubeletFlags"] for minor, facts in observed.items()}
    return {
        "kubernetes.json": dumps(kubernetes),
        "components.json": dumps(pack_components(components["kinds"], Span(span.oldest, described))),
        "feature-gates.json": dumps(_gates(inputs.read("feature-gates.json")["gates"])),
        "kubelet-flags.json": dumps(pack_flags(flags, span.oldest, corrections["kubeletFlagTypes"])),
        "NOTICE": notice(sources, observed, components["_about"]["caveat"]),
    }


def _gates(gates: dict[str, list[tuple[str, int, int]]]) -> Schema:
    newest = max(last for stages in gates.values() for _, _, last in stages)
    return {"about": _ABOUT_GATES, "newest": version(newest), "gates": dict(sorted(gates.items()))}
