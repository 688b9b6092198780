"""Strategic merge, with kubectl's results down to the order of a merged list.

A kind without a schema has no merge keys, which leaves a plain JSON merge patch.
"""

from collections.abc import Callable
from typing import Any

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


class StrategicMerge:
    def __init__(self, schema: Schema, warnings: list[Diagnostic]) -> None:
        self._schema = schema
        self._warnings = warnings

    def mapping(self, original: dict[str, Any], patch: Field, node: Node) -> dict[str, Any]:
        if directive := _directive(patch):
            result: dict[str, Any] = (
                _bare(patch.value) if directive == "replace" else derived({}, patch.value)
            )
            return result
        keys = {key: key for key in patch.mapping}  # a patched key is blamed on the patch
        retained = [key.value for key in patch[_RETAIN]] if patch[_RETAIN].is_set else original
        merged = {keys.get(key, key): value for key, value in original.items() if key in retained}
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
                    merged[name] = [item for item in items if item not in [each.value for each in change]]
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
            return derived(self._list(original, patch, node), patch.value)
        for item in patch:
            if _directive(item) == "delete":
                message = "this list has no merge key, so a patch replaces it whole"
                raise InputError(
                    [item.report(INVALID_VALUE, message, "write the whole list, or use a json patch")]
                )
        return _bare(patch.value)

    def _list(self, original: list[Any], patch: Field, node: Node) -> list[Any]:
        merge_key = node.get("x-merge-key")

        def name(item: Any) -> str:
            return repr(item.get(merge_key) if merge_key and isinstance(item, dict) else item)

        for item in patch if merge_key else ():
            if not item[merge_key or ""].is_set and _directive(item) != "replace":
                message = f"items of this list are matched by {quote(merge_key)}, and this one has none"
                raise InputError([item.report(REQUIRED_FIELD, message)])
        changes = [item for item in patch if not _directive(item)]
        if any(_directive(item) == "replace" for item in patch):
            return [_bare(item.value) for item in changes]
        present, deleted = set(map(name, original)), set()
        for item in (item for item in patch if _directive(item)):
            deleted.add(name(item.value))
            if name(item.value) not in present:
                self._idle(item)
        kept = [item for item in original if name(item) not in deleted]

        groups: dict[str, list[Any]] = {}  # a merge key can repeat, as a port does for two protocols
        for each in kept:
            groups.setdefault(name(each), []).append(each)
        changed: dict[str, list[Any]] = {}
        for item in changes:
            group = changed.setdefault(name(item.value), groups.get(name(item.value), []))
            if merge_key and group:
                group[0] = self.mapping(group[0], item, self._schema.child(node, 0))
            elif not group:
                group.append(self._added(item))
                if patch.key == "containers":
                    self._warn_if_misspelt(item["name"], [Field(each)["name"].text for each in kept])
        untouched = [each for key, group in groups.items() if key not in changed for each in group]
        return _interleaved(
            untouched, [each for group in changed.values() for each in group], list(groups), name
        )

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


def _interleaved(
    untouched: list[Any], changed: list[Any], order: list[str], name: Callable[[Any], str]
) -> list[Any]:
    """The patch's items in its order. Each other item goes before the first of them that it stood before."""
    places = {key: place for place, key in enumerate(order)}
    result, next_untouched = [], 0
    for item in changed:
        while next_untouched < len(untouched) and places[name(untouched[next_untouched])] < places.get(
            name(item), -1
        ):
            result.append(untouched[next_untouched])
            next_untouched += 1
        result.append(item)
    return result + untouched[next_untouched:]
