"""A real API server's verdict on an object, apart from what its cluster happens to hold."""

import re
import time
from http.client import RemoteDisconnected
from typing import Any, Literal, NamedTuple
from urllib.parse import quote

from tools.differential.samples import Body
from tools.testbed.control_plane import ControlPlane, Response

# Refusals that another cluster of the same version would not make.
_ABOUT_THE_CLUSTER = re.compile(
    "already exists|already allocated|not in the valid range|does not match the current range"
    "|not configured on this cluster|admission controller computed|violates PodSecurity"
    "|doesn't match RuntimeClass|without corresponding RuntimeClass"
    "|label on the containing namespace"
)
# What admission looks up, and the least that makes one.
_PREREQUISITES: dict[str, Body] = {
    r'namespaces "(.*)" not found': {"apiVersion": "v1", "kind": "Namespace"},
    r'serviceaccount "(.*)" not found': {"apiVersion": "v1", "kind": "ServiceAccount"},
    r"no PriorityClass with name (.*) was found": {
        "apiVersion": "scheduling.k8s.io/v1",
        "kind": "PriorityClass",
    },
    r'RuntimeClass "(.*)" not found': {
        "apiVersion": "node.k8s.io/v1",
        "kind": "RuntimeClass",
        "handler": "a",
    },
}


class Verdict(NamedTuple):
    outcome: Literal["accepted", "refused", "undecided"]
    message: str = ""


class Judge:
    def __init__(self, plane: ControlPlane) -> None:
        self._plane = plane
        self._resources: dict[str, list[dict[str, Any]]] = {}

    def verdict(self, body: Body, retries: int = 100) -> Verdict:
        """What `kubectl apply --dry-run=server --validate=strict` is told of a new object."""
        try:
            # Before 1.25 a server takes no notice of fieldValidation.
            response = self._create(body, "?dryRun=All&fieldValidation=Strict")
        except RemoteDisconnected:
            # Validation can panic, as in 1.34 on a Job with a successPolicy and no completions.
            if self._plane.request("GET", "/readyz").status != 200:
                raise
            return Verdict("undecided", "the server dropped the request")
        if response.status < 300:
            return Verdict("accepted")
        message = response.json()["message"]
        if self._provide(message, _namespace(body)):
            if not retries:
                raise TimeoutError(f"admission never saw what was made for it: {message}")
            time.sleep(0.05)  # it reads from a cache, which lags
            return self.verdict(body, retries - 1)
        return Verdict("undecided" if _ABOUT_THE_CLUSTER.search(message) else "refused", message)

    def _provide(self, message: str, namespace: str) -> bool:
        """Makes what the server missed. If nothing can have that name, the refusal stands."""
        for pattern, stub in _PREREQUISITES.items():
            if found := re.search(pattern, message):
                metadata = {"name": found[1], "namespace": namespace}
                return self._create({**stub, "metadata": metadata}).status in (201, 409)
        return False

    def _create(self, body: Body, query: str = "") -> Response:
        base = "/api/v1" if body["apiVersion"] == "v1" else f"/apis/{body['apiVersion']}"
        if base not in self._resources:
            self._resources[base] = self._plane.request("GET", base).json()["resources"]
        resource = next(
            r for r in self._resources[base] if r["kind"] == body["kind"] and "/" not in r["name"]
        )
        scope = f"/namespaces/{quote(_namespace(body), safe='')}" if resource["namespaced"] else ""
        sent = _as_kubectl_sends(body, resource["namespaced"])
        return self._plane.request("POST", f"{base}{scope}/{resource['name']}{query}", sent)


def _namespace(body: Body) -> str:
    metadata = body.get("metadata")
    name = metadata.get("namespace") if isinstance(metadata, dict) else None
    # A name that cannot be a step of a URL goes to `default`, which refuses it for the mismatch.
    return name if isinstance(name, str) and name.strip(".") and "/" not in name else "default"


def _as_kubectl_sends(body: Body, namespaced: bool) -> Body:
    metadata = body.get("metadata")
    if not isinstance(metadata, dict):
        return body
    cleared = ("resourceVersion",) if namespaced else ("resourceVersion", "namespace")
    kept = {key: value for key, value in metadata.items() if key not in cleared or not isinstance(value, str)}
    return {**body, "metadata": kept}
