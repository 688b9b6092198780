"""Which nodes a controller of fake nodes would adopt: it should be all the fake ones, and no other."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from gen.checks.programs.discovery import Program
from gen.config import Pool
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import IGNORED_SETTING, warning
from gen.kube.copies import distinct
from gen.kube.manifest import POOL_LABEL
from gen.kube.selectors import Requirement, parse_selector, selects
from gen.values.field import Field
from gen.values.origins import derived, origin_of

ADOPTS_REAL_NODES = warning(
    "adopts-real-nodes",
    "The fake nodes' controller would manage real nodes too. It would overwrite their status and that of "
    "their pods, and remove pods that are being deleted before they have stopped.",
)

_TRUE = (True, "1", "t", "T", "true", "True", "TRUE")
_USUAL_LABELS = {"kubernetes.io/os": "linux", "kubernetes.io/arch": "amd64"}


class _Selector(NamedTuple):
    part: str  # of a node's metadata: labels or annotations
    setting: Field
    requirements: list[Requirement]

    def takes(self, entries: Mapping[str, str]) -> bool:
        """A blank selector watches no node."""
        return bool(self.requirements) and selects(self.requirements, entries)


def flag_settings(program: Program, switch: str) -> dict[str, Field]:
    """The last value of each flag, placed at its argument. The flag `switch` needs no value."""
    settings = {}
    for name, argument in program.flags():
        _, equals, value = argument.text.partition("=")
        if not equals and argument.parent is not None:
            value = "true" if name == switch else argument.parent[int(argument.key) + 1].text
        settings[name] = Field(derived(value, argument.value), argument.parent, argument.key)
    return settings


def own_pools(program: Program) -> list[Pool]:
    """The fake pools, if this controller is the one that we run for them. Another has nodes of its own."""
    config = program.config
    addon = config.known_addons.get(program.workload.addon) if config else None
    return [pool for pool in config.pools if pool.fake] if config and addon and addon.built_in else []


def check_adoption(program: Program, option: str, everything: Field, **by: Field) -> Iterator[Diagnostic]:
    """`everything` adopts all nodes, and `option` sets it. `by` has selectors for labels and annotations."""
    if everything.value in _TRUE:
        message = f"{program.name} would adopt every node, real ones too"
        hint = "use this only in a cluster whose nodes are all fake"
        yield _as_typed(program, everything, option).report(ADOPTS_REAL_NODES, message, hint)
    elif selectors := _selectors(by):
        yield from _real_nodes_taken(program, selectors)
        yield from _fake_nodes_left(program, selectors)


def _as_typed(program: Program, switch: Field, option: str) -> Field:
    """A boolean carries no origin through a template, so its option is looked up."""
    if program.config and not origin_of(switch.value):
        return program.config.field["addons"][program.workload.addon][option] or switch
    return switch


def _selectors(settings: Mapping[str, Field]) -> list[_Selector]:
    try:
        return [_Selector(part, each, parse_selector(each.text)) for part, each in settings.items()]
    except ValueError:  # such as $(VARIABLE), which is known only in the pod
        return []


def _real_nodes_taken(program: Program, selectors: list[_Selector]) -> Iterator[Diagnostic]:
    for pool in program.config.pools if program.config else ():
        metadata = {"labels": _USUAL_LABELS | pool.role_labels | pool.registered_labels(), "annotations": {}}
        if not pool.fake and all(each.takes(metadata[each.part]) for each in selectors):
            message = f"{program.name} would adopt the real nodes of the pool {pool.name}"
            yield selectors[0].setting.report(ADOPTS_REAL_NODES, message)


def _fake_nodes_left(program: Program, selectors: list[_Selector]) -> Iterator[Diagnostic]:
    """There may be 50,000, so nodes that look alike to a selector are judged once."""
    pools = {pool.name for pool in own_pools(program)}
    all_nodes = [each for each in program.manifests if each.kind == "Node"] if pools else []
    for selector in selectors:
        keys = [requirement.key for requirement in selector.requirements]
        nodes = [each.body["metadata"] for each in distinct(all_nodes, keys)]
        cases = [tuple(map((metadata.get(selector.part) or {}).get, keys)) for metadata in nodes]
        missed = {
            case
            for case, metadata in dict(zip(cases, nodes, strict=True)).items()
            if not selector.takes(metadata.get(selector.part) or {})
        }
        left: dict[str, Mapping[str, str]] = {}
        for case, metadata in zip(cases, nodes, strict=True) if missed else ():
            if case in missed:
                pool = (metadata.get("labels") or {}).get(POOL_LABEL, "")
                left.setdefault(pool, metadata.get(selector.part) or {})
        for pool, entries in left.items():
            if pool in pools:
                message = f"this does not select the nodes of the pool {pool}, which would never turn Ready"
                pairs = ",".join(f"{key}={value}" for key, value in sorted(entries.items()))
                hint = f"in the pool {pool}, a node's {selector.part} are {pairs or 'empty'}"
                yield selector.setting.report(IGNORED_SETTING, message, hint)
