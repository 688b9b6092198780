"""The objects that a patch's target selects, and what to say when there are none."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from typing import TypeVar

from gen.config import Config
from gen.diagnostics import Diagnostic, InputError, nearest
from gen.diagnostics.rules import INVALID_VALUE, REQUIRED_FIELD, error
from gen.kube.copies import expanded
from gen.kube.manifest import Manifest
from gen.kube.selectors import Requirement, parse_selector, selects
from gen.kube.workloads import POD_PATHS
from gen.pipeline.causes import addons_of, unknown_addon
from gen.pipeline.finish import with_owner
from gen.values.field import Field

UNMATCHED_PATCH = error(
    "unmatched-patch",
    "A patch's target matches no rendered object. Set `optional: true` on the patch if that is intended.",
)

_Key = TypeVar("_Key")

_MOST_CANDIDATES = 1000  # for a suggestion, which is a search
_MOST_HINTS = 20  # since each looks at all objects


class Targets:
    """Objects are found as they were rendered, whatever an earlier patch made of them."""

    def __init__(self, manifests: Sequence[Manifest], config: Config) -> None:
        self._manifests = manifests
        self._config = config
        self._hints_left = _MOST_HINTS
        self._by_kind: dict[str, list[tuple[str, int]]] = {}  # names and positions, sorted
        for name, position in sorted((each.identity.name, at) for at, each in enumerate(manifests)):
            for kind in {manifests[position].kind, ""}:
                self._by_kind.setdefault(kind, []).append((name, position))

    @cached_property
    def _addons(self) -> list[set[str]]:
        return addons_of(self._manifests, self._config)

    @cached_property
    def _labels(self) -> list[dict[str, str]]:
        """With the owner's labels, which users see in the output."""
        labelled = with_owner(list(self._manifests), self._config.owner)
        return [
            {key: value.text for key, value in each.field["metadata"]["labels"].items()} for each in labelled
        ]

    @cached_property
    def _by_addon(self) -> dict[str, list[int]]:
        return _inverted(self._addons)

    @cached_property
    def _by_label(self) -> dict[tuple[str, str], list[int]]:
        return _inverted(labels.items() for labels in self._labels)

    def positions(self, target: Field) -> list[int]:
        kind, name, namespace, addon = (target[key].text for key in ("kind", "name", "namespace", "addon"))
        selector = _selector(target["labelSelector"])
        if not (kind or addon or selector):
            if target["kind"].is_set:
                return []
            raise InputError([target.report(REQUIRED_FIELD, "a target needs kind, addon or labelSelector")])
        return [
            position
            for position in self._candidates(kind, name, addon, selector)
            for identity in [self._manifests[position].identity]
            if kind in ("", self._manifests[position].kind)
            and (fnmatchcase(identity.name, name) if "*" in name else name in ("", identity.name))
            and namespace in ("", identity.namespace)
            and (not target["addon"].is_set or addon in self._addons[position])
            and (not selector or selects(selector, self._labels[position]))
        ]

    def _candidates(self, kind: str, name: str, addon: str, selector: list[Requirement]) -> list[int]:
        """By whichever part of the target leaves the fewest, so that many patches need not each try all."""
        named, start = self._by_kind.get(kind, []), re.split(r"[*?\[]", name)[0]
        beyond = f"{start}\U0010ffff" if start != name or not name else f"{name}\0"
        run = range(bisect_left(named, (start,)), bisect_left(named, (beyond,)))
        ways = [[self._by_addon.get(addon, [])]] if addon else []
        ways += (
            [self._by_label.get((each.key, value), []) for value in set(each.values)]
            for each in selector
            if each.operator == "In"
        )
        fewest = min(ways, key=lambda lists: sum(map(len, lists)), default=None)
        if fewest is None or len(run) <= sum(map(len, fewest)):
            return sorted(named[index][1] for index in run)
        return sorted(position for positions in fewest for position in positions)

    def unmatched(self, patch: Field) -> Iterator[Diagnostic]:
        target, config = patch["target"], self._config
        if patch["optional"]:
            if target["addon"].text not in config.known_addons:
                yield from unknown_addon(target["addon"], config, UNMATCHED_PATCH.as_warning())
        elif unknown := list(unknown_addon(target["addon"], config, UNMATCHED_PATCH)):
            yield from unknown
        else:
            self._hints_left -= 1
            hint = self._hint(target) if self._hints_left >= 0 else ""
            yield target.report(UNMATCHED_PATCH, f"no object matches {_wanted(target)}", hint)

    def _hint(self, target: Field) -> str:
        kind, name, addon = (target[key].text for key in ("kind", "name", "addon"))
        if target["labelSelector"] and (kind or addon):
            rest = Field({key: value for key, value in target.mapping.items() if key != "labelSelector"})
            for position in self.positions(rest)[:1]:
                labels = ",".join(f"{key}={value}" for key, value in self._labels[position].items())
                has = f"the labels {labels}" if labels else "no labels"
                return f"{self._manifests[position].identity} has {has}"
        if not (kind or addon) and target["labelSelector"]:
            return "a selector reads an object's own labels, not those of its pods"
        among = [each for at, each in enumerate(self._manifests) if not addon or addon in self._addons[at]]
        if near := _nearest(kind, name, expanded(among)):
            return f"the nearest object is {near.identity}"
        return (
            f"{addon} renders no objects: if that is meant, set optional: true"
            if addon
            else "nothing is rendered"
        )


def _inverted(keys: Iterable[Iterable[_Key]]) -> dict[_Key, list[int]]:
    positions: dict[_Key, list[int]] = {}
    for position, own in enumerate(keys):
        for key in own:
            positions.setdefault(key, []).append(position)
    return positions


def _selector(field: Field) -> list[Requirement]:
    try:
        return parse_selector(field.text)
    except ValueError as problem:
        found = field.report(INVALID_VALUE, f"{field.quoted} is not a label selector", str(problem))
        raise InputError([found]) from None


def _wanted(target: Field) -> str:
    kind, name, namespace, addon, labels = (
        target[key].text for key in ("kind", "name", "namespace", "addon", "labelSelector")
    )
    identity = " ".join(filter(None, [kind, "/".join(filter(None, [namespace, name]))]))
    return " and ".join(
        filter(None, [identity, addon and f"the addon {addon}", labels and f"the labels {labels}"])
    )


def _nearest(kind: str, name: str, manifests: Sequence[Manifest]) -> Manifest | None:
    # Of each kind only the first few: a pool's Nodes are all alike.
    by_kind: dict[str, dict[str, Manifest]] = {}
    for manifest in manifests:
        if len(some := by_kind.setdefault(manifest.kind, {})) < _MOST_CANDIDATES:
            some[f"{manifest.kind} {manifest.identity.name}"] = manifest
    candidates = {label: manifest for some in by_kind.values() for label, manifest in some.items()}
    # A workload's kind is easily mistaken for another's, and then its name is the better guide.
    is_workload = kind in {each for _, each in POD_PATHS}
    alike = [
        label
        for label, each in candidates.items()
        if is_workload and each.pod_path and each.identity.name == name
    ]
    near = nearest(f"{kind} {name}", alike or candidates, cutoff=0)
    return candidates[near] if near else None
