"""Which of a config's values are secret. It is settled before they are checked, so nothing is rendered."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from gen.addons.addon import Addon
from gen.diagnostics import InputError, nearest
from gen.files.text import Budget, read_source
from gen.schema import Node, Schema
from gen.schema.catalog import Catalog, own_schema
from gen.values.field import Field
from gen.values.references import REFERENCE_KEYS, is_reference

_Paths = set[tuple[str, ...]]

_OPEN_IN_A_SECRET = r"/(apiVersion|kind|type|immutable|\$patch|metadata/(name|namespace|labels))(/|$)"
# No Secret has these, and patches of workloads should stay readable in a diff.
_IN_NO_SECRET = r"/(spec|rules|subjects|webhooks|imagePullSecrets)(/|$)"
_MAKES_A_SECRET = r"""\bkind["']?\s*:\s*["']?Secret\b|\bstringData\b|(?m:^kind:.*\{[{%])"""
_OPEN_BLOCK = r"(?m)^(?:metadata|type|immutable):.*\n(?: .*\n)*"
_TAG = r"(?s)\{\{.*?\}\}|\{%(?![-+]?\s*(?:if|elif|else|end\w+)\b).*?%\}"
_OPTION = r"(?<![\w.])options((?:\.\w+\b(?!\())+)"
_NOT_A_VARIABLE = r""""[^"]*"|'[^']*'|(?:[.|]|\bis(?: not)?\b)\s*\w+|\w+=(?!=)"""
_HARMLESS = "for in set if else and or not none true false None True False loop range read read_yaml cluster"


class _Flows(NamedTuple):
    """What an addon's templates put in a Secret."""

    options: _Paths
    variables: _Paths


_FLOWS: WeakKeyDictionary[Addon, _Flows] = WeakKeyDictionary()  # a fleet's clusters share their addons
_WRITE_ONLY: WeakKeyDictionary[Schema, bool] = WeakKeyDictionary()


def secret_fields(root: Field, known: dict[str, Addon], catalog: Catalog) -> Iterator[Field]:
    """The fields that hold secrets, in a config that may be of any shape."""
    yield from secrets_in_patches(root)
    for path in sorted({path for each in known.values() for path in _flows(each).variables}):
        yield from filter(None, [root["vars"].at(*path)])
    if root["addons"].text and root["addonPaths"]:
        yield root["addons"]
    for name, options in root["addons"].items():
        for each in (each for each in options["objects"] if each["kind"].text.lower() == "secret"):
            yield from _in_secret(each, "")
        if name in known and options.value not in ("", None) and takes_secrets(known[name], catalog):
            schema = known[name].schema(catalog)
            yield from _in_options(options, schema, schema.root, _flows(known[name]).options)
        elif name not in known and options and not nearest(name, known, cutoff=0.85):
            yield options  # without its addon, nothing tells


def secrets_in_patches(root: Field) -> Iterator[Field]:
    for patch in root["patches"] if isinstance(root["patches"].value, list) else [root["patches"]]:
        target = patch["target"]
        if target["kind"].text.lower() in ("secret", "secrets") or "stringData" in str(patch.value):
            yield from _in_patch(patch, _OPEN_IN_A_SECRET)
        elif not target["kind"].text and (target["addon"].is_set or target["labelSelector"].is_set):
            yield from _in_patch(patch, f"{_OPEN_IN_A_SECRET}|{_IN_NO_SECRET}")  # it may reach a Secret


def has_typed_secret(layer: dict[str, Any], known: dict[str, Addon], catalog: Catalog) -> bool:
    """A reference may replace a secret that still stands on a line of a layer below."""
    fields = secret_fields(Field(layer), known, catalog)
    return any(each and each.key not in REFERENCE_KEYS and not is_reference(each.value) for each in fields)


def takes_secrets(addon: Addon, catalog: Catalog) -> bool:
    """A test holds the built-in addons to making no Secret, so their templates need not be read."""
    if addon.built_in:
        if (schema := addon.schema(catalog)) not in _WRITE_ONLY:
            _WRITE_ONLY[schema] = _has_write_only(schema.root)
        return _WRITE_ONLY[schema]
    return bool(any(_flows(addon)) or _has_write_only(addon.schema(catalog).bundled))


def _has_write_only(node: object) -> bool:
    return "'writeOnly': True" in str(node)


def _in_patch(patch: Field, shown: str) -> Iterator[Field]:
    for key, part in patch.items():
        if key == "merge":
            yield from _in_secret(part, "", shown)
        elif key == "json" and isinstance(part.value, list):
            for step in part:
                if not isinstance(step.value, dict):
                    yield step
                elif not re.match(shown, step["path"].text):
                    yield from (each for name, each in step.items() if name not in ("op", "path", "from"))
        elif key not in ("target", "optional"):
            yield part


def _in_secret(field: Field, pointer: str, shown: str = _OPEN_IN_A_SECRET) -> Iterator[Field]:
    if not isinstance(field.value, dict):
        yield field
    for key, child in field.items():
        if not re.match(shown, f"{pointer}/{key}") and key != "$patch":
            yield from _in_secret(child, f"{pointer}/{key}", shown)


def _in_options(field: Field, schema: Schema, node: Node, flows: _Paths) -> Iterator[Field]:
    """`flows` are the paths from here that reach a Secret. An empty path is all that lies below."""
    stated = node.get("writeOnly")
    if stated is False:
        return
    # Below these keywords, we cannot tell which part of the value is meant.
    unclear = {key: each for key, each in node.items() if key not in ("properties", "items", "$defs")}
    unclear.pop("additionalProperties", None)
    if stated or _has_write_only(Schema(unclear, schema.definition).bundled):
        yield field
    elif isinstance(field.value, dict | list):
        shaped = schema.shaped(node, "object")
        for child in [*field, *(child for _, child in field.items())]:
            if shaped.get("additionalProperties") is False and child.key not in shaped.get("properties", ()):
                # A misspelt key may be a secret's. One with no value may be the rest of one, after a comma.
                yield child if child.value not in ("", None) else child.as_key
                continue
            below = {path[1:] for path in flows if path[:1] in ((), (child.key,))}
            if node is schema.root and (child.key,) not in flows and _is_shared(child.key):
                below.discard(())
            yield from _in_options(child, schema, schema.child(node, child.key), below)
    elif flows or (node is schema.root) or _has_write_only(Schema(node, schema.definition).bundled):
        yield field


def _is_shared(option: str | int) -> bool:
    return any(option in own_schema("config")["$defs"][part]["properties"] for part in ("addon", "workload"))


def _flows(addon: Addon) -> _Flows:
    """Where we cannot follow the values, it is all options, and all `vars` that the addon names."""
    if addon.built_in or addon.upstream:
        return _Flows(set(), set())
    if addon not in _FLOWS:
        texts = addon_texts(addon)
        documents = [
            re.sub(_OPEN_BLOCK, "", document)
            for path, text in texts.items()
            for document in re.split(r"(?m)^---", text)
            if path.name != "addon.yaml" and re.search(_MAKES_A_SECRET, document)
        ]
        options = {path for document in documents for path in _options_in(document)}
        code = texts.values() if () in options else re.findall(_TAG, "\n".join(documents))
        _FLOWS[addon] = _Flows(options, {path for text in code for path in paths_below("vars", text)})
    return _FLOWS[addon]


def addon_texts(addon: Addon) -> dict[Path, str]:
    """Each file of an addon that could hold Jinja."""
    texts = {}
    for folder, _, names in os.walk(addon.folder):
        for path in (Path(folder, name) for name in names):
            with suppress(InputError, OSError):  # if it is a template, rendering reports it
                if path.suffix != ".md" and path.is_file():
                    texts[path] = read_source(path, Budget.for_config()).text
    return texts


def paths_below(variable: str, code: str) -> _Paths:
    """What Jinja code may read of a variable. An empty path is all of it."""
    found = re.findall(rf"(?m)(?<![\w.])(?!^{variable}:){variable}\b((?:\.[^\W\d]\w*\b(?!\())*)", code)
    return {tuple(path.split(".")[1:]) for path in found}


def _options_in(document: str) -> Iterator[tuple[str, ...]]:
    code = " ".join(re.findall(_TAG, document))
    yield from (tuple(path.split(".")[1:]) for path in re.findall(_OPTION, code))
    bound = " ".join(re.findall(r"\b(?:for|set)\s+([\w, ]+?)\s*(?:\bin\b|=|-?%)", code))
    rest = re.sub(_NOT_A_VARIABLE, " ", re.sub(_OPTION, " ", code))
    if set(re.findall(r"\b[^\W\d]\w*", rest)) - set(re.findall(r"\w+", f"{bound} {_HARMLESS} vars")):
        yield ()
