"""kubectl commands, quoted for a shell."""

import json
import shlex
from collections.abc import Iterable, Sequence

from gen.manifest import POOL_LABEL, Identity

_NAMES_IN_A_COMMAND = 50


def kubectl(verb: str, objects: Sequence[Identity], *arguments: str) -> tuple[str, ...]:
    """For objects of one kind and namespace."""
    group, kind, namespace, _ = objects[0]
    head = ["kubectl", *(("-n", namespace) if namespace else ()), *verb.split()]
    head.append(f"{kind.lower()}.{group}" if group else kind.lower())
    names = [each.name for each in objects]
    return tuple(
        shlex.join([*head, *names[start : start + _NAMES_IN_A_COMMAND], *arguments])
        for start in range(0, len(names), _NAMES_IN_A_COMMAND)
    )


def kubectl_on_pool(verb: str, pool: str, *arguments: str) -> str:
    return shlex.join(["kubectl", verb, "nodes", "-l", f"{POOL_LABEL}={pool}", *arguments])


def withdrawal(resources: Iterable[str]) -> tuple[str, ...]:
    """The arguments of `kubectl patch` that take resources off a Node."""
    gone = dict.fromkeys(sorted(resources))
    patch = json.dumps({"status": {"capacity": gone, "allocatable": gone}}, separators=(",", ":"))
    return ("--subresource=status", "--type=merge", "-p", patch)
