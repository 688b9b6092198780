"""A short way through the rules for the Nodes of a pool, which differ only in name and labels."""

from operator import is_
from typing import Any

from gen.kube.manifest import Manifest
from gen.kube.names import dns_subdomain_problem, label_key_problem, label_value_problem

# With no more labels than this, a copy of an object of MOST_MODEL_BYTES stays within every limit of size.
_MOST_LABELS = 256
MOST_MODEL_BYTES = 128 * 1024


def is_valid_copy(node: Manifest, valid: Manifest) -> bool:
    """Whether `node` is the Node `valid` under another valid name and labels. No means: check it."""
    if node.model:
        own = node.identity.name  # it is the value of a label too
        return node.model is valid.model and len(own) < 64 and not dns_subdomain_problem(own)
    body, model = node.body, valid.body
    metadata, known = body.get("metadata"), model["metadata"]
    if not isinstance(metadata, dict) or len(body) != len(model) or len(metadata) != len(known):
        return False
    for key, value in model.items():
        if key != "metadata" and not _same(body.get(key, body), value):
            return False
    for key, value in known.items():
        if key not in ("name", "labels") and not _same(metadata.get(key, body), value):
            return False
    name = metadata.get("name")
    return (
        isinstance(name, str)
        and "name" in known
        and not dns_subdomain_problem(name)
        and _valid_labels(metadata.get("labels"), known.get("labels"))
    )


def _same(value: Any, model: Any) -> bool:
    """By identity, because to Python 1 equals true."""
    if value is model:
        return True
    if isinstance(value, dict) and isinstance(model, dict):
        return list(value) == list(model) and all(map(is_, value.values(), model.values()))
    return isinstance(value, str) and value == model


def _valid_labels(labels: Any, known: dict[str, Any] | None) -> bool:
    if not isinstance(labels, dict) or not known or len(labels) > _MOST_LABELS:
        return False
    for key, value in labels.items():
        if known.get(key, known) is not value and (
            not isinstance(value, str) or label_key_problem(key) or label_value_problem(value)
        ):
            return False
    return True
