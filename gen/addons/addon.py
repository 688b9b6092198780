"""An addon: a folder with an addon.yaml."""

from pathlib import Path
from typing import Any, NamedTuple

from gen.diagnostics import Rule, rules
from gen.schema import Node, Schema, for_version
from gen.schema.catalog import Catalog, own_schema
from gen.values.field import Field
from gen.values.origins import plain

_SHARED_RULES = {rule.id: rule for rule in vars(rules).values() if isinstance(rule, Rule)}
_TABLES = ("releases", "derived", "derivedForPools", "checks", "reservedFlags")


class Output(NamedTuple):
    template: str
    node_file: str | None
    mode: str | None = None  # in octal
    roles: list[str] | None = None


class Addon:
    def __init__(self, folder: Path, spec: dict[str, Any], built_in: bool, upstream: bool = False) -> None:
        self.name = folder.name
        self.folder = folder
        self.built_in = built_in
        self.upstream = upstream  # it has no folder, and the config says where its objects come from
        self.description: str = spec["description"]
        self.since: str | None = spec.get("kubernetes", {}).get("since")
        self.until: str | None = spec.get("kubernetes", {}).get("until")
        self.enabled_for: dict[str, Any] | None = spec.get("enabledFor")
        self.runs_on_fake_nodes: bool = spec.get("runsOnFakeNodes", False)
        self.hashes_job_names: bool = spec.get("hashesJobNames", False)
        self.configures_kubelets: bool = spec.get("configuresKubelets", False)
        self.advertises_resources: dict[str, str] | None = spec.get("advertisesResources")
        self.tolerates_all_with: str | None = spec.get("toleratesAllWith")
        self.imports: dict[str, str] = spec.get("imports", {})
        self.outputs = [
            Output(each["template"], each.get("nodeFile"), each.get("mode"), each.get("roles"))
            for each in spec["outputs"]
        ]
        self.rules = {
            rule_id: Rule(str(rule_id), rule["severity"], rule["description"])
            for rule_id, rule in spec.get("rules", {}).items()
        }
        self.known_rules = _SHARED_RULES | self.rules
        self.tables = Field({key: table for key, table in spec.items() if key in _TABLES and table})
        self.takes_objects = not _may_have(spec.get("options", {}), "objects")
        self._spec = spec
        self._schemas: dict[Catalog, Schema] = {}

    def schema(self, catalog: Catalog) -> Schema:
        """The addon's options, with those that it shares with others."""
        if catalog not in self._schemas:
            shared, own = own_schema("config")["$defs"], plain(self._spec.get("options", {}))
            options = dict(shared["addon"]["properties"])
            if not self.takes_objects:
                del options["objects"]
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


def _may_have(options: Node, name: str) -> bool:
    """Whether an addon's own schema lets an option of this name through to its templates."""
    if name in options.get("properties", {}) or options.get("additionalProperties", False) is not False:
        return True
    return any(key in options for key in ("patternProperties", "$ref", "allOf", "anyOf", "oneOf"))


def config_schema(root: Node, catalog: Catalog) -> Schema:
    """A schema that may refer to its own definitions, to the config's, and to the catalog's."""
    shared = own_schema("config")["$defs"]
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
