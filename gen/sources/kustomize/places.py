"""Gives what kustomize built the places where it was typed, so that an error names upstream's file."""

from collections.abc import Iterable
from typing import Any

from gen.diagnostics import Origin
from gen.kube.manifest import Manifest
from gen.values.origins import key_in, located, origin_of


class Places:
    """A value that is found in no resource and no patch is put down to the kustomization."""

    def __init__(self, documents: Iterable[Any], kustomization: Origin) -> None:
        self._fallback = kustomization
        self._typed: dict[str, dict[str, list[Manifest]]] = {}
        for each in (Manifest(document) for document in documents if isinstance(document, dict)):
            self._typed.setdefault(each.kind, {}).setdefault(each.identity.name, []).append(each)

    def of(self, body: dict[str, Any]) -> Any:
        """`body` is plain."""
        _, kind, namespace, name = Manifest(body).identity
        by_name = self._typed.get(kind, {})
        if name not in by_name:  # it may have got a prefix and a suffix
            name = max((each for each in by_name if each in name), key=len, default="")
        named = by_name.get(name, [])
        here = [each for each in named if each.identity.namespace in ("", namespace)]
        return self._placed(body, [each.body for each in here or named])

    def _placed(self, value: Any, typed: list[Any]) -> Any:
        """`typed` is what stands at this place in the object's resource and patches. The last wins."""
        if isinstance(value, dict):
            typed = [each for each in typed if isinstance(each, dict)]
            mapping = {}
            for key, item in value.items():
                holders = [each for each in typed if key in each]
                same = [each for each in holders if each[key] == item] or holders[:1]
                own = key_in(same[-1], key) if same else located(key, self._fallback)
                mapping[own] = self._placed(item, [each[key] for each in holders])
            return located(mapping, origin_of(typed[0]) if typed else self._fallback)
        if isinstance(value, list):
            typed = [each for each in typed if isinstance(each, list)]
            items = [self._placed(item, _counterparts(item, at, typed)) for at, item in enumerate(value)]
            return located(items, origin_of(typed[0]) if typed else self._fallback)
        same = [each for each in typed if each == value]
        return located(value, origin_of(same[-1]) if same else self._fallback)


def _counterparts(item: Any, position: int, lists: list[list[Any]]) -> list[Any]:
    """Patches reorder lists, so an item that has a name is known by it."""
    name = item.get("name") if isinstance(item, dict) else None
    found = []
    for items in lists:
        if items[position : position + 1] == [item]:
            found.append(items[position])
        elif name:
            found += [each for each in items if isinstance(each, dict) and each.get("name") == name]
        else:
            found += [each for each in items if each == item] or items[position : position + 1]
    return found
