"""Carries fake Nodes' capacity to their controller, since most appliers never write a Node's status.

This follows the patches, so it holds for a patched capacity too.
"""

import hashlib
import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from gen.config.model import recall
from gen.kube.copies import names_of
from gen.kube.manifest import CAPACITY_ANNOTATIONS, POOL_LABEL, Manifest
from gen.values.field import Field
from gen.values.merge import updated
from gen.values.origins import derived

if TYPE_CHECKING:
    from gen.config.memo import Memo

# In a Go template, this stands where each pool's amounts go.
_POOLS = "{{/* genmanifests/pools */}}"


def with_carried_capacity(manifests: list[Manifest], memo: "Memo | None" = None) -> list[Manifest]:
    """A Node gets those annotations that a ConfigMap of its addon names, and so no one reads in vain."""
    result = list(manifests)
    for name in dict.fromkeys(each.addon for each in manifests if each.kind == "Node"):
        positions = [position for position, each in enumerate(result) if each.addon == name]
        carrying = recall(memo, _carrying, [result[position] for position in positions])
        for position, each in zip(positions, carrying, strict=True):
            result[position] = each
    return result


def _carrying(of_addon: list[Manifest]) -> list[Manifest]:
    manifests, positions = list(of_addon), range(len(of_addon))
    texts = [
        (position, key, text.text)
        for position in positions
        if manifests[position].kind == "ConfigMap"
        for key, text in manifests[position].field["data"].items()
    ]
    read = [key for key in CAPACITY_ANNOTATIONS if any(key in text for _, _, text in texts)]
    pools: dict[str, dict[str, dict[str, str]]] = {}
    # A pool's Nodes share their status and their annotations, and so the result, which is then written once.
    status: Any = None
    own: Any = None
    carried: dict[str, str] = {}
    annotations: dict[str, Any] = {}
    for position in positions if read else ():
        node = manifests[position]
        if node.kind != "Node":
            continue
        metadata = Field(node.body)["metadata"]
        if node.body.get("status") is not status or metadata.mapping.get("annotations") is not own:
            status, own = node.body.get("status"), metadata.mapping.get("annotations")
            carried = {key: text for key, text in _annotations(Field(status)).items() if key in read}
            annotations = derived({**Field(own).mapping, **carried}, own)
        of_pool = pools.setdefault(metadata["labels"][POOL_LABEL].text, {})
        of_pool.update(dict.fromkeys(names_of(node), carried))
        if carried and isinstance(own, dict | None):
            manifests[position] = node.with_body(updated(node.body, ("metadata", "annotations"), annotations))
    for position, key, text in texts:
        if _POOLS in text:
            filled = derived(text.replace(_POOLS, "\n".join(_assignments(pools))), text)
            config_map = manifests[position]
            manifests[position] = config_map.with_body(updated(config_map.body, ("data", key), filled))
    return manifests


def _annotations(status: Field) -> dict[str, str]:
    capacity = status["capacity"].mapping
    allocatable = status["allocatable"].mapping or capacity
    values = capacity, allocatable, dict.fromkeys([*capacity, *allocatable])
    texts = (json.dumps(each, separators=(",", ":"), default=str) for each in values)
    return dict(zip(CAPACITY_ANNOTATIONS, texts, strict=True)) if capacity else {}


def _assignments(pools: dict[str, dict[str, dict[str, str]]]) -> Iterator[str]:
    """fake-kubelet reads a Node only at its start, which may come before the applier has reached that Node.

    So the template holds the amounts itself, and their change restarts it. A table by node would not fit
    in a variable: for a pool whose Nodes differ, a digest restarts it and the annotations speak.
    """
    for pool, nodes in sorted(pools.items()):
        first = next(iter(nodes.values()))
        if all(each == first for each in nodes.values()):
            steps = (f"{{{{ ${key.split('/')[1]} = {json.dumps(text)} }}}}" for key, text in first.items())
            yield f"{{{{ if eq $pool {json.dumps(pool)} }}}}{''.join(steps)}{{{{ end }}}}"
        else:
            yield f"{{{{/* {hashlib.sha256(json.dumps(nodes, sort_keys=True).encode()).hexdigest()} */}}}}"
