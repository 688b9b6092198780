"""Frees the words of kubectl and of the server of secrets."""

import re
from collections.abc import Callable

from gen.diagnostics import HIDDEN, Secrets
from gen.diagnostics.secrecy import scalars
from gen.diff.canonical import secret_data
from gen.diff.model import SECRET
from gen.pipeline.cluster import Cluster

# A server quotes a value in Go's syntax, which may be a list of bytes, or the one that the object had.
_VALUE = re.compile(r"((?:Invalid|Unsupported|Duplicate) value: ).*?((?:: [^:\n\"{}]*)?)$", re.MULTILINE)


def masking(public: Cluster, revealed: Cluster) -> Callable[[str], str]:
    """A chart can encode a secret, so each value that differs from the one with stand-ins is hidden."""
    derived, names = Secrets(), set()
    for stand_in, real in zip(public.manifests, revealed.manifests, strict=True):
        if real.holds_secret:
            derived.add(list({*map(_plain, scalars(real.body))} - {*map(_plain, scalars(stand_in.body))}))
        if real.group_kind == SECRET:
            derived.add(list(map(_plain, secret_data(real.field).values())))
        if real.holds_secret or real.group_kind == SECRET:
            names.add(f'"{real.identity.name}"')

    def masked(text: str) -> str:
        if any(name in text for name in names):
            text = _VALUE.sub(rf"\1{HIDDEN}\2", text)
        return derived.masked(revealed.secrets.masked(text))

    return masked


def _plain(value: object) -> str:
    """Without its origin, whose line would count as secret too."""
    return "".join(str(value))
