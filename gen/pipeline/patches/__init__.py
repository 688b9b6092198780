"""The config's patches, applied to rendered objects."""

from collections.abc import Iterator, Sequence

from gen.config import Config
from gen.diagnostics import Diagnostic, InputError
from gen.diagnostics.diagnostic import caused_by
from gen.diagnostics.rules import CONFLICTING_FIELDS, WRONG_TYPE, error
from gen.kube.copies import expanded
from gen.kube.manifest import Manifest
from gen.pipeline.patches.json_patch import JsonPatch
from gen.pipeline.patches.strategic import StrategicMerge
from gen.pipeline.patches.targets import Targets
from gen.schema import Schema
from gen.schema.catalog import Catalog
from gen.values.field import Field
from gen.values.origins import Embedded

LOST_DOCUMENT = error(
    "lost-document",
    "A patch removes a program's configuration document from its ConfigMap, or replaces it with something "
    "else.",
)

_Merges = dict[tuple[str, str], StrategicMerge]  # by apiVersion and kind


def apply_patches(manifests: Sequence[Manifest], config: Config) -> tuple[list[Manifest], list[Diagnostic]]:
    """Patches apply in order, and find their targets by the names and labels as rendered."""
    others = {each.kind for each in manifests} - {"Node"}
    if any(patch["target"]["kind"].text not in others for patch in config.field["patches"]):
        manifests = expanded(manifests)
    patched: list[Manifest | None] = list(manifests)
    targets = Targets(manifests, config)
    merges: _Merges = {}
    problems: list[Diagnostic] = []
    for patch in config.field["patches"]:
        if patch["merge"].is_set == patch["json"].is_set:
            problems.append(patch.report(CONFLICTING_FIELDS, "a patch needs exactly one of merge and json"))
            continue
        try:
            if not (positions := targets.positions(patch["target"])):
                problems += caused_by(patch["target"]["addon"].text, targets.unmatched(patch))
            for position in positions:
                if (target := patched[position]) is not None:
                    found: list[Diagnostic] = []
                    patched[position] = _patched(target, patch, config.catalog, merges, found)
                    problems += caused_by(target.addon, found)
        except InputError as refused:
            problems += refused.diagnostics
    return [manifest for manifest in patched if manifest is not None], problems


def _patched(
    target: Manifest, patch: Field, catalog: Catalog, merges: _Merges, problems: list[Diagnostic]
) -> Manifest | None:
    kind = catalog.kind(target.api_version, target.kind)
    schema = catalog.schema(kind.definition) if kind else Schema({})
    if patch["json"].is_set:
        body = JsonPatch(schema).apply(target.body, patch["json"])
    elif patch["merge"]["$patch"].value == "delete":
        return None
    else:
        typed = Field(schema.typed(patch["merge"].value), patch, "merge")
        merge = merges.setdefault((target.api_version, target.kind), StrategicMerge(schema))
        body = merge.apply(target.body, typed, problems)
    if not isinstance(body, dict):
        raise InputError([patch["json"].report(WRONG_TYPE, "the result is not an object")])
    problems += _lost_documents(target.field["data"], Field(body)["data"], patch)
    return target.with_body(body)


def _lost_documents(before: Field, after: Field, patch: Field) -> Iterator[Diagnostic]:
    """Without its kind, a replaced file would escape the rules for it, and its program would not start."""
    documents = {key: text for key, text in before.mapping.items() if isinstance(text, Embedded)}
    for key, text in documents.items():
        kind = Field(text.documents)[0]["kind"].text
        if kind not in after[key].text:
            place = patch["merge"]["data"][key] if patch["merge"] else patch["json"]
            hint = "a patch replaces a file whole: to change one field, use the addon's options"
            yield place.report(LOST_DOCUMENT, f"{key} no longer holds a {kind}", hint)
