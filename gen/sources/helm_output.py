"""From what `helm template` prints to the objects that `helm install` would create."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from gen.diagnostics import Diagnostic, Source
from gen.kube.manifest import Manifest
from gen.schema.catalog import Catalog
from gen.sources.manifests import read_manifests
from gen.values.merge import updated
from gen.values.origins import derived

_HEADING = re.compile(r"^---\n# Source: [^/\n]*/(.*)\n", re.MULTILINE)
_IN_CRDS_FOLDER = re.compile(r"(?:charts/[^/]+/)*crds/")
_APPLIED_HOOKS = frozenset({"pre-install", "post-install", "pre-upgrade", "post-upgrade"})
_CRD = ("apiextensions.k8s.io", "CustomResourceDefinition")


class Output(NamedTuple):
    manifests: list[Manifest]
    early_definitions: list[Manifest]  # those from crds/, which Helm installs before it runs a template
    diagnostics: list[Diagnostic]


def read_output(text: str, chart: Path) -> Output:
    """Each object is placed in its template's output, under the template's name."""
    output = Output([], [], [])
    _, *parts = _HEADING.split(text)
    for template, part in zip(parts[::2], parts[1::2], strict=True):
        before, verbatim = len(output.manifests), _IN_CRDS_FOLDER.match(template)
        name = f"{chart / template}{'' if verbatim else ' (rendered)'}"
        read_manifests(Source(name, part), output.manifests, output.diagnostics)
        if verbatim:
            output.early_definitions.extend(output.manifests[before:])
    return output._replace(manifests=list(_installed(output.manifests)))


def _hooks(manifest: Manifest) -> set[str]:
    events = manifest.field["metadata"]["annotations"]["helm.sh/hook"].text
    return {event.strip().lower() for event in events.split(",")} - {""}


def _installed(manifests: list[Manifest]) -> Iterator[Manifest]:
    """A hook may be an early copy of an object, such as the ServiceAccount that its Job needs."""
    taken = {each.identity for each in manifests if not _hooks(each)}
    for manifest in manifests:
        if not (hooks := _hooks(manifest)):
            yield manifest
        elif hooks & _APPLIED_HOOKS and not (manifest.identity.name and manifest.identity in taken):
            taken.add(manifest.identity)
            yield manifest


def custom_apis(manifests: Iterable[Manifest]) -> dict[str, bool]:
    """Each `group/version/Kind` that the CRDs among `manifests` serve, and whether it is namespaced."""
    apis = {}
    for spec in (each.field["spec"] for each in manifests if each.group_kind == _CRD):
        served = [each["name"].text for each in spec["versions"] if each["served"]]
        for version in filter(None, served or [spec["version"].text]):
            api = f"{spec['group'].text}/{version}/{spec['names']['kind'].text}"
            if re.fullmatch(r"[\w.-]+/[\w-]+/[\w-]+", api):  # any other is reported with its CRD
                apis[api] = spec["scope"].text != "Cluster"
    return apis


def in_namespace(manifest: Manifest, namespace: str, catalog: Catalog, custom: dict[str, bool]) -> Manifest:
    """An unknown kind counts as namespaced: a server drops a needless namespace, and cannot guess one."""
    metadata = manifest.body.get("metadata")
    if not isinstance(metadata, dict):
        return manifest
    kind = catalog.kind(manifest.api_version, manifest.kind)
    namespaced = kind.namespaced if kind else custom.get(f"{manifest.api_version}/{manifest.kind}", True)
    if namespaced and metadata.get("namespace") in (None, ""):
        return manifest.with_body(updated(manifest.body, ("metadata", "namespace"), namespace))
    if not namespaced and "namespace" in metadata:
        without = derived({key: value for key, value in metadata.items() if key != "namespace"}, metadata)
        return manifest.with_body(updated(manifest.body, ("metadata",), without))
    return manifest
