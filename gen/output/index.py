"""`.genmanifests`: the list of what we own in a tree."""

import re
from typing import NamedTuple

from gen.diagnostics import Origin, Source, quote, refusal
from gen.diagnostics.rules import fatal
from gen.output.streams import HEADER

DAMAGED_INDEX = fatal(
    "damaged-index",
    "A tree's .genmanifests file names something that we cannot own, or is of an unknown format.",
)
NAME = ".genmanifests"

_FORMAT = "format 1"
_PART = r"(?!\.\.?(?:/|\Z))[^/\\\x00-\x1f]+"
# Whatever an index says, these are the only paths that we write or delete.
_OWNABLE = {
    "file": re.compile(rf"kustomization\.yaml|manifests/{_PART}\.yaml|nodes/{_PART}(?:/{_PART})+"),
    "cluster": re.compile(rf"(?!\.){_PART}"),
    "sha256": re.compile("[0-9a-f]{64}"),
}


def can_own(kind: str, entry: str) -> bool:
    return kind in _OWNABLE and _OWNABLE[kind].fullmatch(entry) is not None


def digest(content: bytes) -> str:
    import hashlib  # only a file without our header needs it

    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


class Index(NamedTuple):
    """Files are relative to the index. A cluster is a folder beside it with an index of its own."""

    files: frozenset[str] = frozenset()
    clusters: frozenset[str] = frozenset()
    digests: frozenset[str] = frozenset()  # of the files that lack our header, as a user's addon may write

    def union(self, other: "Index") -> "Index":
        return Index(self.files | other.files, self.clusters | other.clusters, self.digests | other.digests)

    def text(self) -> str:
        lines = [f"{HEADER}: what it owns in this folder. Commit this file with the rest.", _FORMAT]
        lines += [f"cluster {name}" for name in sorted(self.clusters)]
        lines += [f"file {path}" for path in sorted(self.files)]
        lines += [f"sha256 {each}" for each in sorted(self.digests)]
        return "\n".join(lines) + "\n"

    def vouches_for(self, content: bytes) -> bool:
        """Whether we wrote this. A name in the index is no proof, as anyone may have added it."""
        return HEADER.encode() in content or digest(content) in self.digests


def parse_index(source: Source) -> Index:
    entries: dict[str, set[str]] = {kind: set() for kind in _OWNABLE}
    lines = [
        (number, line)
        for number, line in enumerate(source.text.split("\n"), 1)
        if line.strip() and line[0] != "#"
    ]
    hint = "restore the file from version control, or render into an empty folder"
    number, first = lines[0] if lines else (1, "")
    if first.strip() != _FORMAT:
        if re.fullmatch("format [0-9]+", first):
            hint = "a newer genmanifests wrote this tree: upgrade"
        raise refusal(
            DAMAGED_INDEX, f"expected {quote(_FORMAT)}", Origin(source, number, 1, len(first) or 1), hint
        )
    for number, line in lines[1:]:
        kind, _, path = line.partition(" ")
        if not can_own(kind, path):
            message = f"{quote(line)} names nothing that genmanifests can own"
            raise refusal(DAMAGED_INDEX, message, Origin(source, number, 1, len(line)), hint)
        entries[kind].add(path)
    return Index(frozenset(entries["file"]), frozenset(entries["cluster"]), frozenset(entries["sha256"]))
