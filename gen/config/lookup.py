"""The merged, defaulted config, worked out one path at a time while its references are still open."""

from collections.abc import Callable
from typing import Any

from gen.addons.addon import Addon
from gen.addons.library import Library
from gen.addons.upstream import with_upstream
from gen.config.layers import Layer, is_blank
from gen.config.settings import settings_schema
from gen.diagnostics import choices_hint, counted, did_you_mean, quote
from gen.kube.versions import parse_version
from gen.schema import Node, Schema
from gen.schema.catalog import Catalog, catalog_for, oldest_version
from gen.schema.formats import FORMATS
from gen.schema.graph import types_of
from gen.values.field import Field
from gen.values.references import Spliced, is_reference

Path = tuple[str | int, ...]

_MOST_CANDIDATES = 200  # for a suggestion, which is a search


class NoValueError(Exception):
    """A path leads nowhere. The arguments are a message and a hint."""


class Place(Field):
    """A field with its schema. `node` is empty where only the value's user can tell its type."""

    __slots__ = ("node", "schema")
    node: Node
    schema: Schema


class Lookup:
    """`expand` gives a field's value with no reference left in it."""

    def __init__(self, tree: Layer, name: str, library: Library, expand: Callable[[Field], Any]) -> None:
        self._name = name
        self._library = library
        self._expand = expand
        root = Place(tree)
        root.schema = settings_schema(catalog_for(None))
        root.node = root.schema.root
        self._places: dict[Path, Place] = {(): root}
        self._values: dict[Path, Any] = {}

    def value(self, path: Path) -> Any:
        """The value at a path, typed and with its defaults."""
        if path not in self._values:
            place = self.place(path)
            if path in (("addons",), ("cluster",)):  # their schema does not tell all
                value = {key: self.value((*path, key)) for key in self.keys(path)}
            elif place.node:
                value = place.schema.typed(self._expand(place), place.node, defaults=True)
            else:
                value = self._expand(place)
            self._values[path] = value
        return self._values[path]

    def keys(self, path: Path) -> list[str]:
        """The keys that a mapping has, or gets by default."""
        place = self.place(path)
        fields = self.declared(path)
        unset = {key for key, value in place.mapping.items() if key in fields and _is_unset(value)}
        keys = [key for key in place.mapping if key not in unset]
        keys += [key for key in fields if "default" in place.schema.child(place.node, key)]
        if path == ("cluster",):
            keys.append("name")
        if path == ("addons",):
            keys += [name for name, addon in self._known().items() if self._a_pool_needs(addon)]
        return list(dict.fromkeys(keys))

    def declared(self, path: Path) -> list[str]:
        place = self.place(path)
        return list(place.schema.shaped(place.node, "object").get("properties", ()))

    def place(self, path: Path) -> Place:
        """The field at a path. It is no reference itself, but may hold some."""
        if path not in self._places:
            parent, key = self.place(path[:-1]), path[-1]
            self._check_step(parent, path)
            place = Place(parent[key].value, parent, key)
            spliced = isinstance(place.value, list) and any(type(each) is Spliced for each in place.value)
            if spliced or is_reference(place.value):
                place.value = self._expand(place)
            place.schema, place.node = self._schema_of(place, parent, path)
            if _is_unset(place.value):
                place.value = self._default(place, path)
            self._places[path] = place
        return self._places[path]

    def _check_step(self, parent: Place, path: Path) -> None:
        key, where = path[-1], parent.path or "the config"
        if isinstance(parent.value, list):
            if not isinstance(key, int) or key >= len(parent):
                hint = f"it is a list of {counted(len(parent), 'item')}, and the first is {where}[0]"
                raise NoValueError(f"{where} has no item {quote(key)}", hint)
        elif not isinstance(parent.value, dict):
            raise NoValueError(f"{where} is a single value, and has no {quote(key)}", "")
        elif _is_unset(parent[key].value) and not self._is_implied(parent, path):
            if key in self.declared(path[:-1]):
                raise NoValueError(f"{parent[key].path} is not set, and has no default", "")
            if path[:-1] == ("addons",) and key in self._known():
                raise NoValueError(f"the addon {key} is not on", f"add {key}: to addons")
            names = list(dict.fromkeys([*self.keys(path[:-1]), *self.declared(path[:-1])]))
            # What follows a dot may be the rest of a key, such as a label's.
            dotted = next((name for name in names if name.startswith(f"{key}.")), None)
            hint = f"write a key that holds dots in brackets: {parent[dotted].path}" if dotted else ""
            if not path[:-1] and (meant := did_you_mean(str(key), self._places[()]["vars"].mapping)):
                hint = f"{meant} Its path starts with vars."
            hint = hint or choices_hint(key, names if len(names) <= _MOST_CANDIDATES else ())
            raise NoValueError(f"{where} has no key {quote(key)}", hint)

    def _is_implied(self, parent: Place, path: Path) -> bool:
        if path[:-1] == ("addons",) and path[-1] in parent.mapping:
            return True  # without asking the pools, which may refer to it
        return path == ("vars",) or path[-1] in self.keys(path[:-1])

    def _schema_of(self, place: Place, parent: Place, path: Path) -> tuple[Schema, Node]:
        if path[:-1] == ("addons",):
            name = str(place.key)
            if addon := with_upstream(self._known(), Field({name: place.value})).get(name):
                schema = addon.schema(self._catalog())
                return schema, schema.root
        node = parent.schema.child(parent.node, place.key)
        return parent.schema, {} if node.get("x-typed-later") and "default" not in node else node

    def _default(self, place: Place, path: Path) -> Any:
        if path == ("cluster", "name"):
            return self._name
        if "default" in place.node:
            return place.node["default"]
        return {} if path == ("vars",) or types_of(place.node) == ["object"] else place.value

    def _known(self) -> dict[str, Addon]:
        return self._library.find(path.text for path in Field(self.value(("addonPaths",))) if path.text)

    def _catalog(self) -> Catalog:
        """A version that is missing or wrong is reported later, along with all else."""
        try:
            typed = Field(self.value(("cluster", "kubernetesVersion"))).text
            version = parse_version(typed) if FORMATS["version"].accepts(typed) else None
        except (NoValueError, ValueError):
            version = None
        return catalog_for(
            version if version and version.major == 1 and version >= oldest_version() else None
        )

    def _a_pool_needs(self, addon: Addon) -> bool:
        return addon.enabled_for is not None and any(
            all(
                key in self.keys(("nodePools", pool)) and self.value(("nodePools", pool, key)) == value
                for key, value in addon.enabled_for.items()
            )
            for pool in self.keys(("nodePools",))
        )


def _is_unset(value: Any) -> bool:
    return value is None or is_blank(value)
