"""Strategic merge, with kubectl's results down to the order of a merged list.

A kind without a schema has no merge keys, which leaves a plain JSON merge patch.
"""

from collections.abc import Iterable
from itertools import compress, count
from typing import Any, NamedTuple

from gen.diagnostics import Diagnostic, InputError, choices_hint, did_you_mean, nearest, quote
from gen.diagnostics.rules import INVALID_VALUE, REQUIRED_FIELD, warning
from gen.schema import Node, Schema
from gen.values.field import Field
from gen.values.origins import derived

IDLE_DIRECTIVE = warning(
    "idle-directive",
    "A $patch directive names something that the object does not have. As with kubectl, that part of the "
    "patch then does nothing, also for $patch: replace.",
)
SIMILAR_CONTAINER = warning(
    "similar-container",
    "A patch adds a container with nearly the same name as an existing one, which it may have been meant "
    "to change.",
)

_DIRECTIVE = "$patch"
_RETAIN = "$retainKeys"
_REMOVE_FROM = "$deleteFromPrimitiveList/"
_ORDER = "$setElementOrder/"
_MOST_REMEMBERED = 64  # lists


def _directive(patch: Field) -> str:
    field = patch[_DIRECTIVE]
    if field.is_set and field.value not in ("delete", "replace"):
        hint = choices_hint(field.value, ("delete", "replace"))
        raise InputError([field.report(INVALID_VALUE, f"{field.quoted} is not a directive", hint)])
    return field.text


def _bare(patch: Any) -> Any:
    """A part of a patch that is taken whole: without its nulls, and its marks that say so."""
    if isinstance(patch, list):
        return derived([_bare(item) for item in patch if item != {_DIRECTIVE: "replace"}], patch)
    if isinstance(patch, dict):
        kept = {
            key: _bare(value)
            for key, value in patch.items()
            if value is not None and key not in (_DIRECTIVE, _RETAIN)
        }
        return derived(kept, patch)
    return patch


def _name(item: Any, merge_key: str | None) -> str:
    return repr(item.get(merge_key) if merge_key and isinstance(item, dict) else item)


class _Named(NamedTuple):
    """A merged list, with the items of one name side by side. A port has one name for two protocols."""

    items: list[Any]
    names: list[str]
    present: set[str]

    @classmethod
    def of(cls, items: list[Any], merge_key: str | None) -> "_Named":
        groups: dict[str, list[Any]] = {}
        for item in items:
            groups.setdefault(_name(item, merge_key), []).append(item)
        names = [name for name, group in groups.items() for _ in group]
        return cls([item for group in groups.values() for item in group], names, set(groups))

    def take(self, names: Iterable[str]) -> dict[str, tuple[int, list[Any]]]:
        """Removes the items of these names. Gives them with the number of other items before them."""
        wanted = self.present.intersection(names)
        positions = list(compress(count(), map(wanted.__contains__, self.names))) if wanted else []
        taken: dict[str, tuple[int, list[Any]]] = {}
        for earlier, position in enumerate(positions):
            taken.setdefault(self.names[position], (position - earlier, []))[1].append(self.items[position])
        for position in reversed(positions):
            del self.items[position], self.names[position]
        self.present.difference_update(wanted)
        return taken

    def insert(self, position: int, name: str, group: list[Any]) -> None:
        self.items[position:position], self.names[position:position] = group, [name] * len(group)
        self.present.add(name)


class StrategicMerge:
    """One serves all the patches of a kind, so that each need not name all items of a long list again."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._warnings: list[Diagnostic] = []
        # By the id of a list that we made and its merge key. Holding the list keeps its id its own.
        self._made: dict[tuple[int, str | None], tuple[list[Any], _Named]] = {}

    def apply(self, body: dict[str, Any], patch: Field, warnings: list[Diagnostic]) -> dict[str, Any]:
        self._warnings = warnings
        return self.mapping(body, patch, self._schema.root)

    def mapping(self, original: dict[str, Any], patch: Field, node: Node) -> dict[str, Any]:
        if directive := _directive(patch):
            result: dict[str, Any] = (
                _bare(patch.value) if directive == "replace" else derived({}, patch.value)
            )
            return result
        keys = {key: key for key in patch.mapping}  # a patched key is blamed on the patch
        if patch[_RETAIN].is_set:
            retained = [key.value for key in patch[_RETAIN]]
            original = {key: value for key, value in original.items() if key in retained}
        merged = dict(original)
        if not keys.keys().isdisjoint(original.keys()):
            merged = dict(zip(map(keys.get, original, original), original.values(), strict=True))
        for key, change in patch.items():
            if key.startswith(_ORDER):
                raise InputError(
                    [
                        change.as_key.report(
                            INVALID_VALUE, "this directive is not supported", "use a json patch"
                        )
                    ]
                )
            if key.startswith(_REMOVE_FROM):
                if isinstance(items := merged.get(name := key.removeprefix(_REMOVE_FROM)), list):
                    unwanted = [each.value for each in change]
                    merged[name] = [item for item in items if item not in unwanted]
            elif key != _RETAIN:
                merged[key] = self._value(merged.get(key), change, self._schema.child(node, key))
                if merged[key] is None:
                    del merged[key]
        return derived(merged, patch.value)

    def _value(self, original: Any, patch: Field, node: Node) -> Any:
        strategies = node.get("x-patch", "").split(",")
        if isinstance(patch.value, dict) and isinstance(original, dict):
            return _bare(patch.value) if "replace" in strategies else self.mapping(original, patch, node)
        if not (isinstance(patch.value, list) and isinstance(original, list)):
            return self._added(patch)
        if "merge" in strategies:
            return self._list(original, patch, node)
        for item in patch:
            if _directive(item) == "delete":
                message = "this list has no merge key, so a patch replaces it whole"
                raise InputError(
                    [item.report(INVALID_VALUE, message, "write the whole list, or use a json patch")]
                )
        return _bare(patch.value)

    def _list(self, original: list[Any], patch: Field, node: Node) -> list[Any]:
        merge_key = node.get("x-merge-key")
        for item in patch if merge_key else ():
            if not item[merge_key or ""].is_set and _directive(item) != "replace":
                message = f"items of this list are matched by {quote(merge_key)}, and this one has none"
                raise InputError([item.report(REQUIRED_FIELD, message)])
        changes = [item for item in patch if not _directive(item)]
        if any(_directive(item) == "replace" for item in patch):
            return derived([_bare(item.value) for item in changes], patch.value)
        _, named = self._made.pop((id(original), merge_key), None) or (None, _Named.of(original, merge_key))
        deletions = [(_name(item.value, merge_key), item) for item in patch if _directive(item)]
        for name, item in deletions:
            if name not in named.present:
                self._idle(item)
        named.take(name for name, _ in deletions)
        kept = list(named.items) if patch.key == "containers" else []

        taken = named.take(_name(item.value, merge_key) for item in changes)
        changed: dict[str, tuple[int, list[Any]]] = {}
        for item in changes:
            name = _name(item.value, merge_key)
            _, group = changed.setdefault(name, taken.get(name, (0, [])))
            if merge_key and group:
                group[0] = self.mapping(group[0], item, self._schema.child(node, 0))
            elif not group:
                group.append(self._added(item))
                if kept:
                    self._warn_if_misspelt(item["name"], [Field(each)["name"].text for each in kept])
        # The patch's items in its order. Each other item goes before the first of them that it stood before.
        passed = placed = 0
        for name, (others_before, group) in changed.items():
            passed = max(passed, others_before)
            named.insert(passed + placed, name, group)
            placed += len(group)
        result = derived(list(named.items), patch.value)
        self._made[id(result), merge_key] = result, named
        if len(self._made) > _MOST_REMEMBERED:
            del self._made[next(iter(self._made))]
        return result

    def _added(self, patch: Field) -> Any:
        """A part of the patch that has nothing to be merged with."""
        if _directive(patch):
            if patch.value != {_DIRECTIVE: "replace"}:
                self._idle(patch)
            return None
        if isinstance(patch.value, list):
            return derived([added for item in patch if (added := self._added(item)) is not None], patch.value)
        if isinstance(patch.value, dict):
            entries = ((key, self._added(item)) for key, item in patch.items() if key != _RETAIN)
            return derived({key: added for key, added in entries if added is not None}, patch.value)
        return patch.value

    def _warn_if_misspelt(self, name: Field, present: list[str]) -> None:
        if nearest(name.text, present, cutoff=0.85):
            message = f"there is no container {name.quoted}, so this adds one"
            self._warnings.append(name.report(SIMILAR_CONTAINER, message, did_you_mean(name.text, present)))

    def _idle(self, patch: Field) -> None:
        self._warnings.append(
            patch[_DIRECTIVE].report(IDLE_DIRECTIVE, "the object has nothing here, so this does nothing")
        )
