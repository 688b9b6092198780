"""What each Kubernetes minor knows: kinds, their schemas, feature gates and kubelet flags.

All of it is data in schemas/, which never changes while we run and so is read once.
"""

import json
from functools import cache
from typing import Any, NamedTuple

from gen.files.precompiled import shipped_yaml
from gen.files.shipped import SCHEMAS
from gen.kube.versions import Version, parse_version
from gen.schema import Node, Schema, exists_in, for_version

KUBEADM_KINDS = tuple(f"{name}Configuration" for name in ("Cluster", "Init", "Join", "Reset", "Upgrade"))


@cache
def version_data(name: str) -> dict[str, Any]:
    """A file that tools/pack_schemas wrote."""
    data: dict[str, Any] = json.loads((SCHEMAS / f"{name}.json").read_bytes())
    return data


@cache
def _api() -> tuple[dict[str, Any], dict[str, str]]:
    """kubernetes.json less its definitions, and those still as text: each has a line, and few are needed."""
    head, _, rest = (
        (SCHEMAS / "kubernetes.json").read_text(encoding="utf-8").partition(',\n"definitions":{\n')
    )
    lines = (line[1:].rstrip(",").partition('":') for line in rest.split("\n"))
    return json.loads(head + "}"), {name: text for name, _, text in lines if text}


@cache
def own_schema(name: str) -> Node:
    """A schema of our own."""
    return shipped_yaml(SCHEMAS / f"{name}.yaml")


def oldest_version() -> Version:
    return parse_version(_api()[0]["oldest"])


def newest_version() -> Version:
    return parse_version(_api()[0]["newest"])


class Kind(NamedTuple):
    """A kind in one API version, and the minors that have it."""

    api_version: str
    name: str
    definition: str
    namespaced: bool
    opt_in: bool
    since: str | None
    until: str | None
    exists: bool  # in the catalog's minor


class Catalog:
    """The schemas of one minor, or with None those of all minors at once."""

    def __init__(self, version: Version | None) -> None:
        self.version = version
        self._definitions: dict[str, Node] = {}
        self._schemas: dict[str, Schema] = {}
        self._kinds: dict[tuple[str, str], Kind] = {}

    def kind(self, api_version: str, name: str) -> Kind | None:
        """A built-in API kind, whether or not this minor has it."""
        if known := self._kinds.get((api_version, name)):
            return known
        entry = _api()[0]["kinds"].get(f"{api_version} {name}")
        if entry is None:
            return None
        kind = self._kinds[api_version, name] = Kind(
            api_version,
            name,
            entry.get("definition", ""),
            entry["namespaced"],
            entry.get("optIn", False),
            entry.get("x-since"),
            entry.get("x-until"),
            exists_in(entry, self.version),
        )
        return kind

    def kinds(self) -> list[Kind]:
        return [kind for key in _api()[0]["kinds"] if (kind := self.kind(*key.split()))]

    def definition(self, name: str) -> Node:
        """An API type (`core.v1.Affinity`) or a configuration document (`KubeletConfiguration`)."""
        if name not in self._definitions:
            text = _api()[1].get(name)
            found = json.loads(text) if text else version_data("components")["definitions"].get(name)
            if found is not None:
                self._definitions[name] = for_version(found, self.version, go=True)
            elif name in KUBEADM_KINDS:
                found = own_schema("documents/kubeadm")["x-kinds"][name]
                self._definitions[name] = for_version(found, self.version, go=True)
            elif name.isidentifier() and (SCHEMAS / "documents" / f"{name}.yaml").is_file():
                self._definitions[name] = document_schema(name, None).root
            else:
                raise KeyError(name)
        return self._definitions[name]

    def schema(self, definition: str) -> Schema:
        if definition not in self._schemas:
            self._schemas[definition] = Schema(self.definition(definition), self.definition, "Kubernetes")
        return self._schemas[definition]


def catalog_for(version: Version | None) -> Catalog:
    """A minor newer than we know gets the newest that we do."""
    return _catalog(version and min(Version(version.major, version.minor), newest_version()))


_catalog = cache(Catalog)


@cache
def document_schema(kind: str, release: Version | None) -> Schema:
    """The schema of a document whose fields follow its own program's releases, not those of Kubernetes."""
    schema = own_schema(f"documents/{kind}")
    return Schema(for_version(schema, release, go=True), catalog_for(None).definition, schema["x-program"])
