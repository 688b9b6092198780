"""Addons: folders with an addon.yaml, found among the built-in ones and in the user's own paths."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from gen.catalog import Catalog, catalog_for, written
from gen.diagnostics import InputError, Origin, Rule, refusal
from gen.diagnostics.rules import INVALID_NAME, INVALID_VALUE, UNREADABLE_FILE
from gen.field import Document
from gen.files import TEMPLATES, Budget, locate_file, read_source
from gen.kube.names import dns_label_problem
from gen.precompiled import shipped_yaml
from gen.schema import Node, Schema, for_version
from gen.values import origin_of, plain
from gen.yamlio import read_only_document

_DESCRIPTOR = "addon.yaml"


class Output(NamedTuple):
    template: str
    node_file: str | None


class Addon:
    def __init__(self, folder: Path, spec: dict[str, Any], built_in: bool) -> None:
        self.name = folder.name
        self.folder = folder
        self.built_in = built_in
        self.description: str = spec["description"]
        self.since: str | None = spec.get("kubernetes", {}).get("since")
        self.until: str | None = spec.get("kubernetes", {}).get("until")
        self.enabled_for: dict[str, Any] | None = spec.get("enabledFor")
        self.runs_on_fake_nodes: bool = spec.get("runsOnFakeNodes", False)
        self.hashes_job_names: bool = spec.get("hashesJobNames", False)
        self.outputs = [Output(output["template"], output.get("nodeFile")) for output in spec["outputs"]]
        self.rules = {
            rule_id: Rule(str(rule_id), rule["severity"], rule["description"])
            for rule_id, rule in spec.get("rules", {}).items()
        }
        self._spec = spec
        self._schemas: dict[Catalog, Schema] = {}

    def schema(self, catalog: Catalog) -> Schema:
        """The addon's options, with those that it shares with others."""
        if catalog not in self._schemas:
            shared, own = written("config")["$defs"], plain(self._spec.get("options", {}))
            options = dict(shared["addon"]["properties"])
            if self._spec.get("workload"):
                options |= shared["workload"]["properties"]
            for name, option in own.get("properties", {}).items():
                if option is False:
                    options.pop(name, None)
                else:
                    options[name] = options.get(name, {}) | ({} if option is True else option)
            root = {"description": str(self.description), **own, "type": "object", "properties": options}
            self._schemas[catalog] = config_schema(root, catalog)
        return self._schemas[catalog]


def config_schema(root: Node, catalog: Catalog) -> Schema:
    """A schema that may refer to its own definitions, to the config's, and to the catalog's."""
    shared = written("config")["$defs"]
    narrowed: dict[str, Node] = {}

    def definition(name: str) -> Node:
        found = root.get("$defs", {}).get(name) or shared.get(name)
        if found is None:
            return catalog.definition(name)
        if name not in narrowed:
            narrowed[name] = for_version(found, catalog.version)
        return narrowed[name]

    own = {keyword: value for keyword, value in root.items() if keyword != "$defs"}
    return Schema(for_version(own, catalog.version), definition, "Kubernetes")


class Library:
    """Finds addons, and reads each folder once however many configs name it."""

    def __init__(self) -> None:
        self._folders: dict[Path, dict[str, Addon]] = {}

    def find(self, paths: Iterable[str] = ()) -> dict[str, Addon]:
        """The addons by name. A later folder's addon replaces an earlier one's."""
        found = dict(self._addons_in(TEMPLATES, None))
        for path in paths:
            found |= self._addons_in(locate_file(path, origin_of(path)), origin_of(path))
        return dict(sorted(found.items()))

    def _addons_in(self, folder: Path, named_at: Origin | None) -> dict[str, Addon]:
        if folder not in self._folders:
            try:
                candidates = [folder] if (folder / _DESCRIPTOR).is_file() else sorted(folder.iterdir())
                folders = [each for each in candidates if (each / _DESCRIPTOR).is_file()]
            except (OSError, ValueError) as error:
                reason = getattr(error, "strerror", error)
                raise refusal(UNREADABLE_FILE, f"cannot read {folder}: {reason}", named_at) from None
            if not folders:
                hint = f"an addon is a folder with an {_DESCRIPTOR}"
                raise refusal(UNREADABLE_FILE, f"{folder} holds no addon", named_at, hint)
            addons = (_built_in(each) if folder is TEMPLATES else _users(each, named_at) for each in folders)
            self._folders[folder] = {addon.name: addon for addon in addons}
        return self._folders[folder]


def _built_in(folder: Path) -> Addon:
    """Tests hold these to the checks that a user's addon gets at each run."""
    return Addon(folder, shipped_yaml(folder / _DESCRIPTOR), built_in=True)


def _users(folder: Path, named_at: Origin | None) -> Addon:
    from gen.schema.explain import schema_problems  # slow to import, and most configs have no own addons

    if problem := dns_label_problem(folder.name):
        raise refusal(INVALID_NAME, f"the folder {folder} cannot name an addon: {problem}", named_at)
    source = read_source(folder / _DESCRIPTOR, Budget.for_config())
    schema = Schema(for_version(written("addon"), None))
    typed = schema.typed(read_only_document(source), defaults=True)
    spec = Document(typed, fallback=Origin(source, 1))
    if problems := schema.check(spec) or (spec["options"] and schema_problems(spec["options"])):
        raise InputError(problems)
    addon = Addon(folder, spec.value, built_in=False)
    try:
        if stray := re.search(
            r'"\$(?:ref|dynamicRef)": "(?!#/\$defs/)([^"]*)', json.dumps(spec["options"].value)
        ):
            raise ValueError(f"$ref {stray[1]} does not start with #/$defs/")
        addon.schema(catalog_for(None)).verify()
    except ValueError as error:
        raise InputError([spec["options"].report(INVALID_VALUE, str(error))]) from None
    return addon
