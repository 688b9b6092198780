"""One object against its live state: what to send, which fields are ours, and which are another manager's.

A server-side apply removes a dropped field only if no other manager has it. So the fields of kubeadm and of
the pipe become ours first. The pipe removes only what its last-applied annotation has, so we write that.
"""

import json
from copy import deepcopy
from functools import cached_property
from typing import Any

from gen.checks.objects.dispatch import is_too_large
from gen.diff.canonical import Quantity, secret_data
from gen.diff.live import is_controller_taint, last_applied
from gen.diff.model import NODE, SECRET, Item, Steps
from gen.kube.manifest import LAST_APPLIED, Manifest
from gen.kubectl import managers
from gen.kubectl.client import Body
from gen.kubectl.managers import Fields, Path
from gen.kubectl.objects import MANAGER
from gen.values.field import Field

_FORERUNNERS = ("kubeadm", "kubectl-client-side-apply", "kubectl-last-applied")
_UNTRACKED = "before-first-apply"
_TAINTS = ("f:spec", "f:taints")
_RECORD = ("f:metadata", "f:annotations", f"f:{LAST_APPLIED}")
# Go's encoder escapes these, and the pipe finds nothing to change only if the record is the same text.
_GO_ESCAPES = {ord(each): f"\\u{ord(each):04x}" for each in "<>&\u2028\u2029"}


class Target:
    """An object of the config, and the live one if there is any."""

    def __init__(self, manifest: Manifest, live: Manifest | None) -> None:
        self.live = live
        self.manifest = manifest.with_body(_as_stored(manifest, live))
        self.identity = self.manifest.identity

    @cached_property
    def _applied(self) -> Manifest | None:
        return last_applied(self.live) if self.live else None

    @cached_property
    def _wanted(self) -> Body:
        body = _with_protocols(self.manifest)
        if self.live is None or self.identity[:2] != NODE:
            return body
        body = {key: value for key, value in body.items() if key != "status"}
        if any(each and each.field["spec"]["taints"] for each in (self.manifest, self._applied)):
            body["spec"] = {**(body.get("spec") or {}), "taints": _taints(self.manifest, self.live)}
        return body

    @cached_property
    def body(self) -> Body:
        """What is sent."""
        if self.identity[:2] != NODE and is_too_large(self.manifest):
            return self._wanted
        record = _annotated(self.manifest.body, {})
        text = json.dumps(record, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        return _annotated(self._wanted, {LAST_APPLIED: text.translate(_GO_ESCAPES) + "\n"})

    @cached_property
    def _entries(self) -> list[Body]:
        return (self.live.body["metadata"].get("managedFields") or []) if self.live else []

    @property
    def is_untracked(self) -> bool:
        """Before 1.18, a server tracks an object's fields only from its first server-side apply."""
        return self.live is not None and not self._entries

    @property
    def is_managed(self) -> bool:
        return any(map(_is_ours, self._entries))

    def _inherited(self, entry: Body) -> Fields | None:
        """The fields that we take over from a manager. None if it is a stranger."""
        fields, name = _fields(entry), entry.get("manager")
        if name in (*_FORERUNNERS, MANAGER) or (name, entry.get("operation")) == ("kubectl", "Apply"):
            return fields
        if name not in ("kubectl", _UNTRACKED):
            return None
        # Up to 1.18 these two names stand for the pipe and for any edit by hand.
        if self._applied:
            return managers.within(fields, _as_stored(self._applied, None))
        is_kubeadms = self.identity.namespace == "kube-system" and name == _UNTRACKED and not self.is_managed
        if is_kubeadms and (self.manifest.pod_path or self.identity.kind == "ConfigMap"):
            return {step: below for step, below in fields.items() if step != "f:metadata"}
        return {}

    @cached_property
    def _shares(self) -> list[tuple[Body, Fields | None]]:
        entries = self._entries
        if self.live and not entries:
            entries = [{"manager": _UNTRACKED, "fieldsV1": managers.fields_of(self.live.body)}]
        return [(each, self._inherited(each)) for each in entries]

    @cached_property
    def _ours(self) -> Fields:
        return managers.union(fields for _, fields in self._shares if fields)

    @cached_property
    def _known(self) -> Fields:
        return managers.union(_fields(entry) for entry, _ in self._shares)

    def our_part(self) -> Manifest:
        """The live object without what others added, which an apply leaves alone."""
        assert self.live
        live = self.live.body
        body = managers.projected(live, self._wanted, self._ours, self._known or None)
        metadata = body["metadata"] | {"uid": live["metadata"].get("uid")}
        if record := Field(live)["metadata"]["annotations"][LAST_APPLIED].text:
            metadata["annotations"] = {**metadata.get("annotations", {}), LAST_APPLIED: record}
        return Manifest(body | {"metadata": metadata, "status": live.get("status")})

    @cached_property
    def inherits(self) -> bool:
        """Whether a forerunner has a field that the config does not."""
        return any(
            new is None and path != _RECORD
            for entry, fields in self._shares
            if fields and self.live and not _is_ours(entry)
            for path, _, new in managers.leaves(fields, self.live.body, self._wanted)
        ) or (self.is_untracked and self._applied is not None)

    def handed_over(self) -> Body:
        """The live object with the forerunners' fields as ours, for `kubectl replace`."""
        assert self.live
        entry = {"manager": MANAGER, "operation": "Apply", "apiVersion": self.live.api_version}
        entry |= {"fieldsType": "FieldsV1"}
        others = [each for each, fields in self._shares if fields is None or not _fields(each)]
        metadata = self.live.body["metadata"] | {"managedFields": [entry | {"fieldsV1": self._ours}, *others]}
        # kubectl would overwrite the record with the whole live object, others' fields included.
        metadata["annotations"] = {
            key: value for key, value in (metadata.get("annotations") or {}).items() if key != LAST_APPLIED
        }
        return self.live.body | {"metadata": metadata}

    @cached_property
    def _contested(self) -> list[tuple[Body, bool, Path, Any, Any]]:
        """Each field of another manager that gets another value, and whether that manager is a stranger."""
        return [
            (entry, fields is None, path, old, new)
            for entry, fields in self._shares
            if self.live and not _is_ours(entry)
            for path, old, new in managers.leaves(_fields(entry), self.live.body, self.body)
            if new is not None and new != old and managers.is_whole(self._known, path)
        ]

    @property
    def needs_force(self) -> bool:
        return bool(self._contested) or self.is_untracked

    def conflicts(self, result: Manifest | None) -> dict[str, list[Steps]]:
        """By manager. `result` is of the server's dry run, in which defaults are filled in."""
        found: dict[str, list[Steps]] = {}
        for entry, is_stranger, path, old, new in self._contested:
            if result:
                new = result.body
                for step in path:
                    new = managers.child(new, step)
            is_same = new == old or ("f:resources" in path and Quantity(new) == old)
            # The node controller rewrites the whole list for its own taints, which we keep.
            is_controllers = (path, entry.get("manager")) == (_TAINTS, "kube-controller-manager")
            if is_stranger and not (is_same or is_controllers or path == _RECORD):
                found.setdefault(entry.get("manager") or "unknown", []).append(tuple(map(_step, path)))
        return found


def _is_ours(entry: Body) -> bool:
    return (entry.get("manager"), entry.get("operation")) == (MANAGER, "Apply")


def _fields(entry: Body) -> Fields:
    """A server stores a Secret's stringData as data, but tracks it as it was sent."""
    fields = {step: below for step, below in (entry.get("fieldsV1") or {}).items() if step != "f:status"}
    if "f:stringData" in fields and entry.get("apiVersion", "v1") == "v1":
        texts = fields.pop("f:stringData")
        return managers.union([fields, {"f:data": texts}])
    return fields


def _step(step: str) -> str | Item:
    if step.startswith("k:"):
        return Item(",".join(f"{key}={value}" for key, value in json.loads(step[2:]).items()), keyed=True)
    return step[2:] if step.startswith("f:") else Item(step[2:])


def _as_stored(manifest: Manifest, live: Manifest | None) -> Body:
    body = dict(manifest.body)
    if live and live.identity.namespace != manifest.identity.namespace:
        body["metadata"] = {key: value for key, value in body["metadata"].items() if key != "namespace"}
        body["metadata"] |= {"namespace": live.identity.namespace} if live.identity.namespace else {}
    if manifest.group_kind == SECRET and body.pop("stringData", None):
        body["data"] = secret_data(manifest.field)
    if manifest.kind == "ClusterRole" and body.get("aggregationRule"):
        body.pop("rules", None)  # a controller writes them
    return body


def _with_protocols(manifest: Manifest) -> Body:
    """The protocol is a part of a port's key, and before 1.20 a server-side apply does not fill it in."""
    if manifest.pod_path is None and manifest.group_kind != ("", "Service"):
        return manifest.body
    body = deepcopy(manifest.body)
    spec = Field(body).at(*(manifest.pod_path or ()))["spec"]
    for holder in (spec, *spec["containers"], *spec["initContainers"]):
        for port in holder["ports"]:
            port.value["protocol"] = port["protocol"].text or "TCP"
    return body


def _annotated(body: Body, added: dict[str, str]) -> Body:
    kept = {
        key: each for key, each in (body["metadata"].get("annotations") or {}).items() if key != LAST_APPLIED
    }
    return {**body, "metadata": {**body["metadata"], "annotations": kept | added}}


def _taints(node: Manifest, live: Manifest) -> list[Any]:
    """The list is one field, so it has to be sent with the node controller's taints in it."""
    ours = [each.value for each in node.field["spec"]["taints"]]
    found = [each.value for each in live.field["spec"]["taints"]]
    keys = {each["key"] for each in ours}
    wanted = ours + [each for each in found if is_controller_taint(each["key"]) and each["key"] not in keys]
    return found if len(found) == len(wanted) and all(each in found for each in wanted) else wanted
