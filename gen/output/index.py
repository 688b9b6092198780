"""`.genmanifests`: the list of what we own in a tree."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from gen.diagnostics import Origin, Source, quote, refusal
from gen.diagnostics.rules import fatal
from gen.output.streams import HEADER

DAMAGED_INDEX = fatal(
    "damaged-index",
    "A tree's .genmanifests file names something that we cannot own, or is of an unknown format.",
)
NAME = ".genmanifests"

_FORMATS = ("format 1", "format 2")  # the second adds where a cluster came from
_CONFLICT = re.compile(r"<{7}|={7}|>{7}|\|{7}")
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


class Member(NamedTuple):
    """Where a fleet's cluster came from. The config is relative to the index, and empty if unknown."""

    config: str = ""
    owner: str = ""


class Index(NamedTuple):
    """Files are relative to the index. A cluster is a folder beside it with an index of its own."""

    files: frozenset[str] = frozenset()
    clusters: frozenset[str] = frozenset()
    digests: frozenset[str] = frozenset()  # of the files that lack our header, as a user's addon may write
    members: Mapping[str, Member] = {}  # the clusters whose config is known

    def union(self, other: "Index") -> "Index":
        return Index(
            self.files | other.files,
            self.clusters | other.clusters,
            self.digests | other.digests,
            {**other.members, **self.members},
        )

    def text(self) -> str:
        lines = [f"{HEADER}: what it owns in this folder. Commit this file with the rest."]
        lines.append(_FORMATS[bool(self.members)])
        # One line for each cluster, so that no merge can give it another's config.
        lines += [
            "\t".join([f"cluster {name}", *filter(None, self.members.get(name, ()))])
            for name in sorted(self.clusters)
        ]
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
    for number, line in lines:
        if _CONFLICT.match(line):
            hint = "delete only the marker lines, so that both sides stay listed, and render again"
            raise refusal(DAMAGED_INDEX, "a merge conflict", Origin(source, number, 1, len(line)), hint)
    hint = "delete this line, or restore the file from version control"
    number, first = lines[0] if lines else (1, "")
    if first.strip() not in _FORMATS:
        hint = "restore the file from version control, or render into an empty folder"
        if re.fullmatch("format [0-9]+", first):
            hint = "a newer genmanifests wrote this tree: upgrade"
        message = f"expected {' or '.join(map(quote, _FORMATS))}"
        raise refusal(DAMAGED_INDEX, message, Origin(source, number, 1, len(first) or 1), hint)
    sources: dict[str, set[Member]] = {}
    for number, line in lines:
        if line.strip() in _FORMATS:  # a merge may leave two
            continue
        kind, _, rest = line.partition(" ")
        path, *origin = rest.split("\t", 2) if kind == "cluster" else [rest]
        if not (can_own(kind, path) and all(each and each.isprintable() for each in origin)):
            message = f"{quote(line)} names nothing that genmanifests can own"
            raise refusal(DAMAGED_INDEX, message, Origin(source, number, 1, len(line)), hint)
        entries[kind].add(path)
        if origin:
            sources.setdefault(path, set()).add(Member(*origin))
    members = {name: found.pop() for name, found in sources.items() if len(found) == 1}
    return Index(
        frozenset(entries["file"]), frozenset(entries["cluster"]), frozenset(entries["sha256"]), members
    )
