"""Why CoreDNS would exit on a word."""

from collections.abc import Mapping

from gen.diagnostics import did_you_mean
from gen.kube.coredns_plugins import key_at, spans
from gen.kube.corefile import Token
from gen.kube.versions import Version


class Refused(Exception):  # noqa: N818 - CoreDNS's verdict, not a failure of ours
    def __init__(self, token: Token, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.token, self.hint = token, hint


def absence(table: Mapping[str, object], name: str, release: Version) -> str:
    """The hint for a name that the release lacks."""
    if known := spans(table, name):
        first, gone = known[0][1], known[-1][2]
        if gone and release.since(gone):
            return f"CoreDNS {gone} removed it" + ("; use forward" if name == "proxy" else "")
        return f"it came with CoreDNS {first}"
    names = (key.partition(" ")[0] for key in table)
    return did_you_mean(name, [each for each in names if key_at(table, each, release)])
