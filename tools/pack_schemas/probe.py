"""Holds the packed required fields and enums to a real server, by breaking sample objects."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ruamel.yaml import YAML

from tools.pack_schemas.dialect import referent
from tools.pack_schemas.inputs import DATA, PackError
from tools.pack_schemas.ranges import Schema, at_minor
from tools.testbed.control_plane import ControlPlane, Response

_Steps = tuple[str | int, ...]


@dataclass
class Findings:
    enforced: set[str] = field(default_factory=set)
    not_enforced: set[str] = field(default_factory=set)


def probe(packed: Schema, minor: int) -> Findings:
    findings = Findings()
    samples = YAML(typ="safe").load(DATA / "samples.yaml")
    # That plugin wants the default ServiceAccount, which only a controller manager makes.
    with ControlPlane(minor, apiserver_args=["--disable-admission-plugins=ServiceAccount"]) as server:
        for sample in samples:
            kind = at_minor(packed["kinds"][f"{sample['apiVersion']} {sample['kind']}"], minor)
            if kind is None:
                continue
            accepted = _dry_run(server, sample)
            if accepted.status != 201:
                # A probe or volume that is newer than the server decodes as an empty, invalid one.
                if sample["metadata"]["name"] == "newer-fields":
                    continue
                raise PackError(f"the sample {sample['kind']} is refused: {accepted.json()['message']}")
            # Fields behind a closed feature gate are dropped unchecked, so only those echoed count.
            fields = _fields(sample, accepted.json(), kind["definition"], packed["definitions"], minor)
            for steps, path, schema in fields:
                for rule, value in _violations(schema):
                    refused = _dry_run(server, _replaced(sample, steps, value)).status >= 400
                    (findings.enforced if refused else findings.not_enforced).add(f"{rule} {path}")
    # Older servers skip the pod template of a StatefulSet, and then refuse each of its pods.
    findings.not_enforced -= findings.enforced
    return findings


def _violations(schema: Schema) -> Iterator[tuple[str, object]]:
    if schema.get("x-required"):
        yield "required", None
    if "enum" in schema:
        yield "enum", "Bogus"
    if "enum" in schema.get("items", {}):
        yield "enum", ["Bogus"]


def _fields(
    sent: Any, echoed: Any, name: str, definitions: Schema, minor: int, steps: _Steps = ()
) -> Iterator[tuple[_Steps, str, Schema]]:
    if isinstance(sent, list):
        for index, pair in enumerate(zip(sent, echoed, strict=False)):
            yield from _fields(pair[0], pair[1], name, definitions, minor, (*steps, index))
        return
    for key in sent.keys() & echoed.keys():
        if schema := at_minor(definitions[name]["properties"][key], minor):
            yield (*steps, key), f"{name}.{key}", schema
            if (inner := referent(schema)) and "additionalProperties" not in schema:
                yield from _fields(sent[key], echoed[key], inner, definitions, minor, (*steps, key))


def _replaced(node: Any, steps: _Steps, value: object) -> Any:
    """Copies along the path only, so that what the samples share through YAML anchors stays whole."""
    if not steps:
        return value
    changed = copy.copy(node)
    changed[steps[0]] = _replaced(node[steps[0]], steps[1:], value)
    return changed


def _dry_run(server: ControlPlane, sample: Schema) -> Response:
    base = "/api/v1" if sample["apiVersion"] == "v1" else f"/apis/{sample['apiVersion']}"
    resources = server.request("GET", base).json()["resources"]
    resource = next(r for r in resources if r["kind"] == sample["kind"] and "/" not in r["name"])
    scope = "/namespaces/default" if resource["namespaced"] else ""
    return server.request("POST", f"{base}{scope}/{resource['name']}?dryRun=All", sample)
