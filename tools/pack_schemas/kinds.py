"""Which kinds exist in which minors, with their scope."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from tools.pack_schemas.inputs import Corrections, Observation, PackError, matches
from tools.pack_schemas.ranges import Schema, Span, version
from tools.pack_schemas.upstream import Definitions

# From this minor on, a new beta API is off until the administrator turns it on.
_BETAS_OFF_SINCE = 24


def pack_kinds(
    upstream: Mapping[int, Definitions], corrections: Corrections, observed: Mapping[int, Observation]
) -> dict[str, Schema]:
    span = Span(min(upstream), max(upstream))
    listed: dict[str, dict[int, str]] = defaultdict(dict)
    for minor, definitions in upstream.items():
        for kind, definition in _objects(definitions):
            if not matches(kind, corrections["notCreatable"]):
                listed[kind][minor] = definition

    kinds: dict[str, Schema] = {}
    served: dict[str, range] = {}
    for kind, by_minor in sorted(listed.items()):
        first, newest = min(by_minor), max(by_minor)
        ends = [last for pattern, last in corrections["servedUntil"].items() if matches(kind, [pattern])]
        last = min([newest, *ends])
        namespaced = not matches(kind, corrections["clusterScoped"])
        kinds[kind] = {"definition": by_minor[newest], "namespaced": namespaced} | span.bounds(first, last)
        if _is_opt_in(kind, first, corrections):
            kinds[kind]["optIn"] = True
        else:
            served[kind] = range(first, last + 1)

    for minor, observation in observed.items():
        expected = {kind: kinds[kind]["namespaced"] for kind, minors in served.items() if minor in minors}
        if differing := sorted({kind for kind, _ in expected.items() ^ observation["namespaced"].items()}):
            raise PackError(
                f"the {version(minor)} server disagrees on whether it serves, or on the scope of: "
                f"{', '.join(differing)}; say so in corrections.json"
            )
    return kinds


def _objects(definitions: Definitions) -> Iterator[tuple[str, str]]:
    """Lists, options and events of the watch protocol have a kind too, but no ObjectMeta."""
    for name, schema in definitions.items():
        if schema.get("properties", {}).get("metadata", {}).get("$ref", "").endswith(".ObjectMeta"):
            for entry in schema.get("x-kubernetes-group-version-kind", []):
                yield f"{entry['group']}/{entry['version']} {entry['kind']}".removeprefix("/"), name


def _is_opt_in(kind: str, first: int, corrections: Corrections) -> bool:
    api_version = kind.split()[0].rpartition("/")[2]
    if "beta" in api_version:
        return first >= _BETAS_OFF_SINCE and not matches(kind, corrections["betasOnByDefault"])
    return "alpha" in api_version
