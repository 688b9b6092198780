"""kubectl commands, quoted for a shell."""

import json
import re
import shlex
from collections.abc import Iterable, Mapping, Sequence

from gen.kube.manifest import POOL_LABEL, Identity

_NAMES_IN_A_COMMAND = 50
# Quoted text, which is passed over, or kubectl where a command starts.
_CALL = re.compile(r"""'[^']*'|"[^"]*"|((?:^|[|;&(#] *)(?:xargs (?:-\S+ )*)?kubectl)(?= )""")


def kubectl(verb: str, objects: Sequence[Identity], *arguments: str) -> tuple[str, ...]:
    """For objects of one kind and namespace. One that kubectl could take for something else is left out."""
    group, kind, namespace, _ = objects[0]
    resource = f"{kind.lower()}.{group}" if group else kind.lower()
    head = ["kubectl", *(("-n", namespace) if namespace else ()), *verb.split()]
    names = [each.name for each in objects if can_name(each)]
    if any(name.startswith("-") for name in names):
        names = [f"{resource}/{name}" for name in names]
    else:
        head.append(resource)
    return tuple(
        shlex.join([*head, *names[start : start + _NAMES_IN_A_COMMAND], *arguments])
        for start in range(0, len(names), _NAMES_IN_A_COMMAND)
    )


def can_name(identity: Identity) -> bool:
    """Whether a command can name this object alone, and survives being copied from a terminal."""
    group, kind, namespace, name = identity
    words = all(re.fullmatch(r"([A-Za-z0-9][A-Za-z0-9.-]*)?", each) for each in (group, kind, namespace))
    return words and kind.lower() != "all" and name.isprintable() and "/" not in name


def kubectl_on_pool(verb: str, pool: str, *arguments: str) -> str:
    return kubectl_on_selected(verb, {POOL_LABEL: pool}, *arguments)


def kubectl_on_selected(verb: str, labels: Mapping[str, str], *arguments: str) -> str:
    selector = ",".join(f"{key}={value}" for key, value in labels.items())
    return shlex.join(["kubectl", verb, "nodes", "-l", selector, *arguments])


def kubectl_on_last_applied(identity: Identity, patch: str) -> tuple[str, ...]:
    """Patches what kubectl remembers to have applied."""
    rest = f"kubectl patch --local -f - -o json -p {shlex.quote(patch)} | kubectl apply set-last-applied -f -"
    return tuple(f"{each} | {rest}" for each in kubectl("apply view-last-applied", [identity]))


def in_context(command: str, context: str) -> str:
    return with_flags(command, [f"--context={context}"])


def with_flags(command: str, flags: Sequence[str]) -> str:
    """Every kubectl of a pipeline gets them, so that none falls back on the current context."""
    return _CALL.sub(
        lambda found: " ".join([found[1], *map(shlex.quote, flags)]) if found[1] else found[0], command
    )


def path_argument(path: object) -> str:
    text = str(path)
    return shlex.quote(f"./{text}" if text.startswith("-") else text)


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def withdrawal(resources: Iterable[str]) -> tuple[str, ...]:
    """The arguments of `kubectl patch` that take resources off a Node."""
    return status_patch(dict.fromkeys(("capacity", "allocatable"), dict.fromkeys(sorted(resources))))


def status_patch(status: Mapping[str, object]) -> tuple[str, ...]:
    return ("--subresource=status", "--type=merge", "-p", compact({"status": status}))
