"""Asks the real API server and kubelet of one minor for what upstream's definitions leave out."""

import subprocess
from pathlib import Path

from tools.pack_schemas.inputs import Observation
from tools.pack_schemas.kubelet_flags import parse_help
from tools.pack_schemas.upstream import Definitions, short_name
from tools.testbed.control_plane import ControlPlane

# A kubelet manages the machine that it runs on, so even its help is read from a distance.
_UNSHARE = ["unshare", "--map-root-user", "--mount", "--net", "--ipc", "--uts", "--pid", "--fork"]


def observe(minor: int) -> Observation:
    with ControlPlane(minor) as server:
        return {
            "namespaced": _creatable_kinds(server),
            "enums": _enums(server.request("GET", "/openapi/v2").json()["definitions"]),
            "kubeletFlags": _kubelet_flags(server.bin / "kubelet"),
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


def _kubelet_flags(kubelet: Path) -> dict[str, str]:
    result = subprocess.run([*_UNSHARE, kubelet, "--help"], stdout=subprocess.PIPE, text=True, check=True)
    return parse_help(result.stdout)
