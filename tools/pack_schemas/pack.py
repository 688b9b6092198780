"""Builds the text of every file in `schemas/`."""

from pathlib import Path

from tools.pack_schemas import inputs
from tools.pack_schemas.components import pack_components
from tools.pack_schemas.definitions import pack_definitions
from tools.pack_schemas.flags import pack_flags
from tools.pack_schemas.gates import pack_gates
from tools.pack_schemas.kinds import pack_kinds
from tools.pack_schemas.layout import dumps
from tools.pack_schemas.notice import notice
from tools.pack_schemas.ranges import Span, version
from tools.pack_schemas.upstream import definitions_by_minor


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
    return {
        "kubernetes.json": dumps(kubernetes),
        "components.json": dumps(pack_components(components["kinds"], Span(span.oldest, described))),
        **pack_programs(span),
        "NOTICE": notice(sources, observed, inputs.programs(), components["_about"]["caveat"]),
    }


def pack_programs(span: Span) -> dict[str, str]:
    """The files on the kubelet and kube-proxy, which need no download."""
    corrections: inputs.Corrections = inputs.read("corrections.json")
    recorded, changes, types = inputs.programs(), inputs.read("flag-changes.json"), corrections["flagTypes"]
    kubelet = {minor: facts["kubeletFlags"] for minor, facts in recorded.items()}
    proxy = {minor: facts["kubeProxyFlags"] for minor, facts in recorded.items()}
    listed_in = changes["_about"]["listedIn"]
    gates = pack_gates(inputs.read("feature-gates.json"), recorded, corrections["gatesOfLaterPatches"])
    return {
        "feature-gates.json": dumps(gates),
        "kubelet-flags.json": dumps(pack_flags(kubelet, span, types, changes["kubelet"], listed_in)),
        "kube-proxy-flags.json": dumps(pack_flags(proxy, span, types, changes["kube-proxy"], listed_in)),
    }
