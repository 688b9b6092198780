"""Asks the real API server of one minor for what upstream's definitions leave out."""

from tools.pack_schemas.inputs import Observation
from tools.pack_schemas.upstream import Definitions, short_name
from tools.testbed.control_plane import ControlPlane


def observe(minor: int) -> Observation:
    with ControlPlane(minor) as server:
        return {
            "namespaced": _creatable_kinds(server),
            "enums": _enums(server.request("GET", "/openapi/v2").json()["definitions"]),
        }


def _creatable_kinds(server: ControlPlane) -> dict[str, bool]:
    groups = server.request("GET", "/apis").json()["groups"]
    paths = ["/api/v1", *(f"/apis/{v['groupVersion']}" for group in groups for v in group["versions"])]
    kinds = {}
    for path in paths:
        listing = server.request("GET", path).json()
        for resource in listing["resources"]:
            if "create" in resource["verbs"] and "/" not in resource["name"]:
                kinds[f"{listing['groupVersion']} {resource['kind']}"] = resource["namespaced"]
    return dict(sorted(kinds.items()))


def _enums(definitions: Definitions) -> dict[str, list[str]]:
    return {
        f"{short_name(name)}.{field}": sorted(set(values) - {""})
        for name, schema in sorted(definitions.items())
        for field, shape in sorted(schema.get("properties", {}).items())
        if (values := shape.get("items", shape).get("enum"))
    }
