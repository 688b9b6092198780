"""The config's patches, applied to rendered objects."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from gen.diagnostics import Diagnostic, InputError, nearest
from gen.diagnostics.rules import CONFLICTING_FIELDS, WRONG_TYPE, error
from gen.kube.manifest import Manifest
from gen.kube.workloads import POD_PATHS
from gen.pipeline.patches.json_patch import JsonPatch
from gen.pipeline.patches.strategic import StrategicMerge
from gen.schema import Schema
from gen.schema.catalog import Catalog
from gen.values.field import Field
from gen.values.origins import Embedded

UNMATCHED_PATCH = error(
    "unmatched-patch",
    "A patch's target matches no rendered object. Mark the patch optional if that is meant.",
)

LOST_DOCUMENT = error(
    "lost-document",
    "A patch removes a ConfigMap's configuration document, or replaces it with something else.",
)

_MOST_CANDIDATES = 1000  # for a suggestion, which is a search


def apply_patches(
    manifests: Sequence[Manifest], patches: Field, catalog: Catalog
) -> tuple[list[Manifest], list[Diagnostic]]:
    """Patches apply in order, and find their targets by the names as rendered."""
    patched: list[Manifest | None] = list(manifests)
    positions: dict[str, dict[str, list[int]]] = {}
    for position, manifest in enumerate(manifests):
        positions.setdefault(manifest.kind, {}).setdefault(manifest.identity.name, []).append(position)
    problems: list[Diagnostic] = []
    for patch in patches:
        if patch["merge"].is_set == patch["json"].is_set:
            problems.append(patch.report(CONFLICTING_FIELDS, "a patch needs exactly one of merge and json"))
            continue
        targets = _targets(patch["target"], positions, manifests)
        if not targets and not patch["optional"]:
            problems.append(_unmatched(patch["target"], manifests))
        try:
            for position in targets:
                if (target := patched[position]) is not None:
                    patched[position] = _patched(target, patch, catalog, problems)
        except InputError as refused:
            problems += refused.diagnostics
    return [manifest for manifest in patched if manifest is not None], problems


def _targets(
    target: Field, positions: dict[str, dict[str, list[int]]], manifests: Sequence[Manifest]
) -> list[int]:
    named, name, namespace = (
        positions.get(target["kind"].text, {}),
        target["name"].text,
        target["namespace"].text,
    )
    names = [each for each in named if fnmatchcase(each, name or "*")] if "*" in name or not name else [name]
    found = (position for each in names for position in named.get(each, ()))
    return [position for position in found if namespace in ("", manifests[position].identity.namespace)]


def _patched(target: Manifest, patch: Field, catalog: Catalog, problems: list[Diagnostic]) -> Manifest | None:
    kind = catalog.kind(target.api_version, target.kind)
    schema = catalog.schema(kind.definition) if kind else Schema({})
    if patch["json"].is_set:
        body = JsonPatch(schema).apply(target.body, patch["json"])
    elif patch["merge"]["$patch"].value == "delete":
        return None
    else:
        typed = Field(schema.typed(patch["merge"].value), patch, "merge")
        body = StrategicMerge(schema, problems).mapping(target.body, typed, schema.root)
    if not isinstance(body, dict):
        raise InputError([patch["json"].report(WRONG_TYPE, "the result is not an object")])
    problems += _lost_documents(target.field["data"], Field(body)["data"], patch)
    return target.with_body(body)


def _lost_documents(before: Field, after: Field, patch: Field) -> Iterator[Diagnostic]:
    """Without its kind, a replaced file would escape the rules for it, and its program would not start."""
    for key, text in before.items():
        kind = Field(text.value.documents)[0]["kind"].text if isinstance(text.value, Embedded) else ""
        if kind not in after[key].text:
            place = patch["merge"]["data"][key] if patch["merge"] else patch["json"]
            hint = "a patch replaces a file whole: to change one field, use the addon's options"
            yield place.report(LOST_DOCUMENT, f"{key} no longer holds a {kind}", hint)


def _unmatched(target: Field, manifests: Sequence[Manifest]) -> Diagnostic:
    kind, name, namespace = (target[key].text for key in ("kind", "name", "namespace"))
    # Of each kind only the first few: a pool's Nodes are all alike.
    by_kind: dict[str, dict[str, Manifest]] = {}
    for manifest in manifests:
        if len(some := by_kind.setdefault(manifest.kind, {})) < _MOST_CANDIDATES:
            some[f"{manifest.kind} {manifest.identity.name}"] = manifest
    candidates = {label: manifest for some in by_kind.values() for label, manifest in some.items()}
    # A workload's kind is easily mistaken for another's, and then its name is the better guide.
    is_workload = kind in {each for _, each in POD_PATHS}
    alike = [
        label
        for label, each in candidates.items()
        if is_workload and each.pod_path and each.identity.name == name
    ]
    near = nearest(f"{kind} {name}", alike or candidates, cutoff=0)
    wanted = " ".join(filter(None, [kind, "/".join(filter(None, [namespace, name]))]))
    hint = f"the nearest object is {candidates[near].identity}" if near else "nothing is rendered"
    return target.report(UNMATCHED_PATCH, f"no object matches {wanted}", hint)
