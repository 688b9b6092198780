"""From a file to a valid config: merged, typed, defaulted and checked against the schemas."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from gen.addons.addon import Addon
from gen.addons.declarations import Declarations
from gen.addons.library import Library
from gen.addons.upstream import upstream_problems, with_upstream
from gen.config.layers import merge_layers, read_layers
from gen.config.made_texts import MadeFrom, share_secrecy
from gen.config.misspelt_references import misspelt_references
from gen.config.model import Config, EnabledAddon, recall
from gen.config.secrecy import has_typed_secret, secret_fields, secrets_in_patches, takes_secrets
from gen.config.settings import Settings, settings_schema
from gen.diagnostics import Diagnostic, InputError, Origin, Secrets, Source, choices_hint, quote
from gen.diagnostics.rules import INVALID_VALUE, LIMIT_EXCEEDED, NEEDS_VERSION, UNKNOWN_FIELD
from gen.files import limits
from gen.files.text import Budget, typed_text
from gen.kube.versions import Version, parse_version
from gen.schema import Schema
from gen.schema.catalog import Catalog, catalog_for, oldest_version
from gen.schema.formats import FORMATS
from gen.values.field import Document, Field
from gen.values.origins import derived
from gen.values.references import REFERENCE_KEYS, mentions_reference

if TYPE_CHECKING:
    from gen.config.memo import Memo
    from gen.config.resolver import Kind

_MAY_HAVE_SECRETS = r"\b(?:addonPaths|extends|Secret|stringData|token|tlsBootstrapToken|certificateKey)\b"
_MAY_PATCH_ANY_KIND = r"\b(?:addon|labelSelector)\W?\s*[:=]"


def load_config(
    source: Source,
    budget: Budget,
    library: Library,
    secrets: Secrets,
    overrides: Sequence[str] = (),
    kubernetes_version: str | None = None,
    kinds: Mapping[str, Kind] | None = None,
    memo: Memo | None = None,
) -> Config:
    """Adds the config's secrets to `secrets`, also if it fails. `kinds` are for the `Resolver`."""
    # Until the addons are known, any line may hold a secret if the config can have one at all.
    texts = "\n".join((source.text, *overrides))
    may_have_secrets = bool(re.search(_MAY_HAVE_SECRETS, texts))
    secrets.hides_lines = may_have_secrets or bool(re.search(_MAY_PATCH_ANY_KIND, texts))
    layers = read_layers(source, budget, memo).values()
    tree = merge_layers(layers)
    if overrides or kubernetes_version is not None:
        from gen.config.overrides import apply_override
    for override in overrides:
        tree = apply_override(tree, override)
    if kubernetes_version is not None:
        tree = apply_override(tree, f"cluster.kubernetesVersion={kubernetes_version}", "--kubernetes-version")
    secrets.hides_lines = may_have_secrets or any(secrets_in_patches(Field(tree)))
    name = "cluster" if source.name == "<stdin>" else typed_text(Path(source.name).stem)
    made_from: MadeFrom = []
    if mentions_reference(tree):
        from gen.config.resolver import Resolver

        resolver = Resolver(tree, name, library, kinds or {})
        try:
            tree, made_from = resolver.resolved(), resolver.made_from
        except InputError:
            for field in secrets_in_patches(Field(tree)):
                if field.key not in REFERENCE_KEYS:
                    secrets.add(field.value)
            raise

    # A missing or malformed version is reported by the schema, along with all else.
    version = Field(tree)["cluster"]["kubernetesVersion"]
    catalog = catalog_for(target_version(version) if FORMATS["version"].accepts(version.text) else None)
    schema = settings_schema(catalog)
    root = Document(_typed(schema, tree, memo), fallback=Origin(source, 1))
    try:
        known = library.find(path.text for path in root["addonPaths"] if path.text)
    except InputError as error:
        secrets.add([field.value for field in secret_fields(root, {}, catalog)])
        raise InputError([*schema.check(root), *error.diagnostics]) from None
    known = with_upstream(known, root["addons"])
    if secrets.references:
        secrets.hides_lines = any(has_typed_secret(layer, known, catalog) for layer in layers)
    else:
        secrets.hides_lines = any(
            any(has_typed_secret(layer, known, catalog) for layer in layers)
            if addon.built_in
            else takes_secrets(addon, catalog)
            for name, addon in known.items()
            if not addon.built_in or (name in root["addons"].mapping and takes_secrets(addon, catalog))
        )
    for field in secret_fields(root, known, catalog):
        secrets.add(field.value)
    share_secrecy(made_from, secrets)
    problems = [*schema.check(root), *misspelt_references(root)]
    in_options: list[Diagnostic] = []
    addons = _enabled_addons(root, known, catalog, in_options, memo)
    problems += secrets.without_stand_ins(in_options)
    declarations = Declarations([*library.find().values(), *known.values()])
    problems += _rival_kubelet_addons(addons, declarations)
    if problems or (problems := _too_many_nodes(root)):
        from gen.config.misplaced_keys import with_places

        raise InputError(with_places(problems, root, known, catalog))

    root.value["cluster"].setdefault("name", name)
    return Config(source, cast(Settings, root.value), addons, known, declarations, made_from, memo)


def _typed(schema: Schema, tree: dict[str, Any], memo: Memo | None) -> Any:
    """Most of the work is in the pools, which clusters often share."""
    if not (memo and isinstance(pools := tree.get("nodePools"), dict)):
        return schema.typed(tree, defaults=True)
    settings = schema.typed(derived({**tree, "nodePools": {}}, tree), defaults=True)
    settings["nodePools"] = memo.recall(_typed_pools, schema, pools)
    return settings


def _typed_pools(schema: Schema, pools: dict[str, Any]) -> Any:
    return schema.typed(pools, schema.child(schema.root, "nodePools"), defaults=True)


def target_version(field: Field) -> Version:
    try:
        version = parse_version(field.text)
    except ValueError as error:
        raise InputError(
            [field.report(INVALID_VALUE, f"{field.quoted} is not a version", str(error))]
        ) from None
    if version.major != 1 or version < oldest_version():
        message = f"{version} is not supported: use Kubernetes {oldest_version().series} or a later 1.x"
        raise InputError([field.report(NEEDS_VERSION, message)])
    return version


def _enabled_addons(
    root: Field, known: dict[str, Addon], catalog: Catalog, problems: list[Diagnostic], memo: Memo | None
) -> list[EnabledAddon]:
    """Types each addon's options, in `root` too, and adds what is wrong with them to `problems`."""
    if not isinstance(root["addons"].value, dict):
        return []
    named = root.value["addons"] = derived(dict(root["addons"].mapping), root["addons"].value)
    for name, field in root["addons"].items():
        if name not in known:
            hint = f"{choices_hint(name, known)}\nany other needs manifests, chart, kustomization or objects"
            problems.append(field.as_key.report(UNKNOWN_FIELD, f"unknown addon {quote(name)}", hint.strip()))
    enabled = []
    for name, addon in known.items():
        cause = root["addons"][name].as_key if name in named else _pool_that_needs(addon, root["nodePools"])
        if cause is None:
            continue
        schema, typed = addon.schema(catalog), named.get(name)
        typed = derived({}, cause.value) if typed in (None, "") else typed
        named[name], is_valid = recall(memo, _completed, schema, typed)
        options = root["addons"][name]
        found = [] if is_valid else schema.check(options)
        if addon.upstream:
            found += upstream_problems(options)
        if options["enabled"].value is False:
            # An addon that is off need not be complete, but a typo is still a typo.
            problems += [problem for problem in found if problem.rule.id != "required-field"]
            continue
        problems += found + _unsupported(addon, catalog.version, cause)
        enabled.append(EnabledAddon(addon, options.value, cause.origin))
    return enabled


def _completed(schema: Schema, value: Any) -> tuple[Any, bool]:
    """Typed, with its defaults, and whether that is valid."""
    typed = schema.typed(value, defaults=True)
    return typed, schema.accepts(typed)


def _pool_that_needs(addon: Addon, pools: Field) -> Field | None:
    wanted: dict[str, Any] | None = addon.enabled_for
    for _, pool in pools.items() if wanted is not None else ():
        if all(pool[key].value == value for key, value in (wanted or {}).items()):
            return pool.as_key
    return None


def _unsupported(addon: Addon, version: Version | None, cause: Field) -> list[Diagnostic]:
    if version and addon.since and not version.since(addon.since):
        return [cause.report(NEEDS_VERSION, f"{addon.name} needs Kubernetes {addon.since} or newer")]
    if version and addon.until and not version.until(addon.until):
        return [cause.report(NEEDS_VERSION, f"{addon.name} supports Kubernetes up to {addon.until}")]
    return []


def _rival_kubelet_addons(addons: list[EnabledAddon], declarations: Declarations) -> list[Diagnostic]:
    rivals = {
        each.addon.name: each.cause for each in addons if each.addon.name in declarations.kubelet_addons
    }
    if len(rivals) < 2:
        return []
    first, second, *_ = (name for name in declarations.kubelet_addons if name in rivals)
    message = f"the addons {first} and {second} both configure the kubelets"
    return [Diagnostic(INVALID_VALUE, message, rivals[second], hint=f"set addons.{first}.enabled: false")]


def _too_many_nodes(root: Field) -> list[Diagnostic]:
    counts = [pool["count"] for _, pool in root["nodePools"].items() if pool["fake"]]
    if sum(count.number for count in counts) <= limits.OBJECTS:
        return []
    largest = max(counts, key=lambda count: count.number)
    return [largest.report(LIMIT_EXCEEDED, f"the limit for one cluster is {limits.OBJECTS:,} objects")]
