"""What a config's referred secrets reach: all that differs between two renders with other values for them.

A template or a chart can encode, hash or cut a secret, so no search of the output would tell.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gen.config import Config
from gen.diagnostics import Diagnostic, InputError, Secrets
from gen.diagnostics.rules import MISPLACED_SECRET
from gen.kube.manifest import PRIVATE_MODE, Manifest, NodeFile
from gen.values.origins import origin_of


class Draft(NamedTuple):
    """A render before the finishing touches, which no secret may enter, and before the checks."""

    config: Config
    manifests: list[Manifest]
    node_files: list[NodeFile]


def marked(draft: Draft, other: Draft, secrets: Secrets) -> Draft:
    """`draft`, in which each part holds a secret that does so in `other`, or that differs from it."""
    _refuse_other_names(draft, other, secrets)
    manifests = [
        Manifest(each.body, each.addon, each.cause, twin.holds_secret or each.body != twin.body)
        for each, twin in zip(draft.manifests, other.manifests, strict=True)
    ]
    files = [
        each._replace(holds_secret=True, mode=PRIVATE_MODE)
        if twin.holds_secret or each.text != twin.text
        else each
        for each, twin in zip(draft.node_files, other.node_files, strict=True)
    ]
    return Draft(draft.config, manifests, files)


def _refuse_other_names(draft: Draft, other: Draft, secrets: Secrets) -> None:
    """A tree names what it leaves out, so names must be free of secrets."""
    ours, theirs = _names(draft), _names(other)
    if ours == theirs:
        return
    typed = (origin_of(part) for name in ours for part in name)
    origin = next(filter(secrets.is_referred_at, typed), next(iter(secrets.references.values())))
    message = "a secret decides a name, or which objects and node files there are"
    hint = "keep secrets out of the names of objects, namespaces and the cluster, and out of conditions"
    raise InputError([Diagnostic(MISPLACED_SECRET, message, origin, hint)])


def _names(draft: Draft) -> list[Sequence[object]]:
    config = draft.config
    names: list[Sequence[object]] = [(config.name, config.owner)]
    names += [(each.addon, each.api_version, *each.identity) for each in draft.manifests]
    return names + [(each.pool, each.path) for each in draft.node_files]


def contents(parts: Iterable[Manifest | NodeFile]) -> list[object]:
    return [each.body if isinstance(each, Manifest) else each.text for each in parts]


def about_real_values(
    found: Iterable[Diagnostic], known: Iterable[Diagnostic], secrets: Secrets
) -> list[Diagnostic]:
    """What stand-ins did not cause as well may show a secret in any encoding, so it loses its words."""

    def key(each: Diagnostic) -> object:
        return each.rule.id, str(each.origin), each.path, each.message

    def told(each: Diagnostic) -> Diagnostic:
        is_placed = secrets.is_referred_at(each.origin)
        if is_placed and each.message.startswith("the value "):  # `quote` has withheld it
            return each._replace(hint="", notes=())
        message = f"with the real secrets: {each.rule.text[0].lower()}{each.rule.text[1:].rstrip('.')}"
        hint = "the details are not shown, as they could hold a secret"
        return each._replace(message=message, hint=hint, notes=(), secret=each.secret or not is_placed)

    harmless = {key(each): each for each in known}
    return [harmless.get(key(each)) or told(each) for each in found]
