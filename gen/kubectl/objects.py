"""Many objects read or written with one call."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from threading import Event

from gen.files.programs import Finished
from gen.kube.crds import CRD, defined_kind
from gen.kube.manifest import Identity, Manifest
from gen.kubectl.client import Body, Kubectl, reference

MANAGER = "genmanifests"

_MOST_NODES_BY_NAME = 50  # past this, one list of all is quicker than a request for each


def pause(seconds: float) -> None:
    Event().wait(seconds)


@cache
def client_minor(kubectl: Kubectl) -> int:
    with suppress(ValueError, LookupError, TypeError):
        told = json.loads(kubectl.run("version", "--client", "-o", "json").output)
        return int(re.findall(r"\d+", told["clientVersion"]["gitVersion"])[1]) or 99
    return 99  # a build without a version is taken to be recent


def is_established(crd: Manifest) -> bool:
    conditions = crd.field["status"]["conditions"]
    return any((each["type"].text, each["status"].text) == ("Established", "True") for each in conditions)


def read(kubectl: Kubectl, manifests: Sequence[Manifest]) -> dict[Identity, Manifest]:
    """The live object of each manifest that has one, by the manifest's identity."""
    crds = [each for each in manifests if each.group_kind == CRD]
    found = _get(kubectl, map(reference, crds))
    # kubectl fails for a kind or a version that its server does not have yet.
    served: dict[tuple[str, str], list[str]] = {defined_kind(each.field): [] for each in crds}
    served |= {defined_kind(each.field): _served_versions(each) for each in found if is_established(each)}
    nodes = {each.identity for each in manifests if each.group_kind == ("", "Node")}
    if len(nodes) > _MOST_NODES_BY_NAME:
        items = (kubectl.raw("/api/v1/nodes") or {}).get("items") or []
        found += [Manifest({"apiVersion": "v1", "kind": "Node", **each}) for each in items]
    else:
        nodes = set()
    references = []
    for each in manifests:
        versions = served.get(each.group_kind, [each.api_version])
        if versions and each.group_kind != CRD and each.identity not in nodes:
            version = each.api_version if each.api_version in versions else versions[0]
            references.append(reference(each) | {"apiVersion": version})
    return _paired(manifests, found + _get(kubectl, references))


def _get(kubectl: Kubectl, references: Iterable[Body]) -> list[Manifest]:
    references = list(references)
    return kubectl.get("-f", "-", objects=references) if references else []


def _served_versions(crd: Manifest) -> list[str]:
    spec = crd.field["spec"]
    return [f"{spec['group'].text}/{each['name'].text}" for each in spec["versions"] if each["served"].value]


def _paired(manifests: Sequence[Manifest], found: list[Manifest]) -> dict[Identity, Manifest]:
    """kubectl fills in the context's namespace, and drops one that a kind has no use for."""
    exact = {each.identity: each for each in found}
    named = {each.identity for each in manifests}
    loose = {key._replace(namespace=""): each for key, each in exact.items() if key not in named}
    pairs = {
        key: exact.get(key) or (exact.get(key._replace(namespace="")) if key.namespace else loose.get(key))
        for key in named
    }
    return {key: each for key, each in pairs.items() if each}


def apply(
    kubectl: Kubectl,
    bodies: Iterable[Body],
    *options: str,
    mask: bool = True,
    on_output: Callable[[bytes], None] | None = None,
) -> Finished:
    # A server-side apply refuses unknown fields by itself, so kubectl need not fetch schemas.
    arguments = ("apply", "--server-side", f"--field-manager={MANAGER}", "--validate=false", "-f", "-")
    return kubectl.run(*arguments, *options, objects=bodies, check=False, mask=mask, on_output=on_output)


def rehearse(kubectl: Kubectl, bodies: Iterable[Body]) -> Finished:
    """The server's dry run. It prints the results only if all objects pass.

    Its errors are not masked, since a secret such as a user name can also be the name of an object.
    """
    flag = "--dry-run=server" if client_minor(kubectl) >= 18 else "--server-dry-run"
    return apply(kubectl, bodies, flag, "--force-conflicts", "-o", "json", mask=False)


def printed_name(identity: Identity) -> str:
    """As `-o name` has it."""
    return f"{identity.kind.lower()}{'.' if identity.group else ''}{identity.group}/{identity.name}"


def complaints(finished: Finished) -> list[str]:
    """kubectl's errors, one for each object that failed."""
    parts = re.split(r"^(?=Error from server|error: |The \w+ \"|Warning: )", finished.errors, flags=re.M)
    return [each.strip() for each in parts if each.strip() and not each.startswith("Warning: ")]


def is_about(complaint: str, identity: Identity) -> bool:
    """A server names the kind or its plural, and the name, but seldom the namespace."""
    stem = re.escape(identity.kind[:-1])
    return bool(re.search(rf'\b{stem}\w{{1,3}}(\.\S+)? "{re.escape(identity.name)}"', complaint, re.I))
