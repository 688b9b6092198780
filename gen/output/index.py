"""`.genmanifests`: the list of what we own in a tree."""

import json
import re
from collections.abc import Mapping
from typing import NamedTuple

from gen.diagnostics import Origin, Source, listed, quote, refusal
from gen.diagnostics.rules import fatal
from gen.kube.manifest import OWNER_LABEL, Manifest
from gen.output.streams import HEADER

DAMAGED_INDEX = fatal(
    "damaged-index",
    "A tree's .genmanifests file is damaged: it has a merge conflict or an unknown format, or lists a path "
    "that genmanifests would not write.",
)
NAME = ".genmanifests"

# The second adds where a cluster came from, the third what a tree leaves out, and the fourth modes.
_FORMATS = ("format 1", "format 2", "format 3", "format 4")
_CONFLICT = re.compile(r"<{7}|={7}|>{7}|\|{7}")
_PART = r"(?!\.\.?(?:/|\Z))[^/\\\x00-\x1f]+"
_TEXT = r'"(?:[^"\\\x00-\x1f]|\\["\\bfnrt]|\\u[0-9a-f]{4})*"'
_LEFT_OUT = rf"\[{_TEXT}, {_TEXT}(?:(?:, {_TEXT}){{3}})?\]"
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
    # What holds a secret: objects as addon, apiVersion, kind, namespace and name, files as pool and path.
    left_out: frozenset[tuple[str, ...]] = frozenset()
    modes: Mapping[str, int] = {}  # of the node files that are not 0644, since git does not keep them

    def union(self, other: "Index") -> "Index":
        return Index(
            self.files | other.files,
            self.clusters | other.clusters,
            self.digests | other.digests,
            {**other.members, **self.members},
            self.left_out | other.left_out,
            {**other.modes, **self.modes},
        )

    def text(self) -> str:
        lines = [f"{HEADER}: what it owns in this folder. Commit this file with the rest."]
        lines.append(_FORMATS[3 if self.modes else 2 if self.left_out else bool(self.members)])
        # One line for each cluster, so that no merge can give it another's config.
        lines += [
            "\t".join([f"cluster {name}", *filter(None, self.members.get(name, ()))])
            for name in sorted(self.clusters)
        ]
        lines += [f"file {path}" for path in sorted(self.files)]
        lines += [f"mode {mode:04o} {path}" for path, mode in sorted(self.modes.items())]
        lines += [f"sha256 {each}" for each in sorted(self.digests)]
        lines += [f"left-out {json.dumps(each)}" for each in sorted(self.left_out)]
        return "\n".join(lines) + "\n"

    def left_out_objects(self, owner: str | None = None) -> list[Manifest]:
        """Each with no more than its name."""
        objects = []
        for addon, version, kind, namespace, name in sorted(each for each in self.left_out if len(each) > 2):
            metadata = {"name": name, "namespace": namespace, "labels": {OWNER_LABEL: owner} if owner else {}}
            body = {"apiVersion": version, "kind": kind, "metadata": metadata}
            objects.append(Manifest(body, addon, holds_secret=True))
        return objects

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
        message = f"expected {listed(map(quote, _FORMATS), 'or')}"
        raise refusal(DAMAGED_INDEX, message, Origin(source, number, 1, len(first) or 1), hint)
    sources: dict[str, set[Member]] = {}
    left_out, modes = set(), {}
    for number, line in lines:
        if line.strip() in _FORMATS:  # a merge may leave two
            continue
        kind, _, rest = line.partition(" ")
        if kind == "left-out" and re.fullmatch(_LEFT_OUT, rest):
            left_out.add(tuple(json.loads(rest)))
            continue
        if kind == "mode" and re.match("0[4-7][0-7]{2} nodes/", rest) and can_own("file", rest[5:]):
            modes[rest[5:]] = int(rest[:4], 8)
            continue
        path, *origin = rest.split("\t", 2) if kind == "cluster" else [rest]
        if not (can_own(kind, path) and all(each and each.isprintable() for each in origin)):
            message = f"{quote(line)} names nothing that genmanifests can own"
            raise refusal(DAMAGED_INDEX, message, Origin(source, number, 1, len(line)), hint)
        entries[kind].add(path)
        if origin:
            sources.setdefault(path, set()).add(Member(*origin))
    members = {name: found.pop() for name, found in sources.items() if len(found) == 1}
    files, clusters, digests = (frozenset(entries[kind]) for kind in ("file", "cluster", "sha256"))
    return Index(files, clusters, digests, members, frozenset(left_out), modes)
