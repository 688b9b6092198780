"""Finds the configuration documents among objects and files, each value with its origin."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from gen.diagnostics import Diagnostic, InputError, Origin, Source
from gen.diagnostics.rules import INVALID_VALUE
from gen.files.yaml import Dialect, read_documents
from gen.kube.images import parse_image
from gen.kube.manifest import Manifest, NodeFile
from gen.kube.versions import Version, parse_version
from gen.kube.workloads import containers, data_references
from gen.schema import Schema
from gen.values.field import Document, Field
from gen.values.origins import Embedded, origin_of

GroupKind = tuple[str, str]
COREFILE = ("", "Corefile")  # no YAML, so it is known by its key in a ConfigMap, and its field is the text
DROP_INS = "/etc/kubernetes/kubelet.conf.d"


class Found(NamedTuple):
    field: Field
    group_kind: GroupKind
    kubernetes: Version
    readers: Sequence[Manifest] = ()  # the workloads that mount its ConfigMap
    siblings: Sequence[Field] = ()  # all documents of its file, itself included
    pool: str = ""  # whose node file it is in
    is_assumed: bool = False  # the user named no version, and `kubernetes` is our newest

    @property
    def is_kubelet_drop_in(self) -> bool:
        file = self.field
        return isinstance(file, Document) and bool(self.pool) and file.subject.startswith(f"{DROP_INS}/")

    def release(self, program: str) -> Version | None:
        """The release that reads this: from the tag of an image named like `program`, or the usual label."""
        for pod in filter(None, (reader.pod for reader in self.readers)):
            tags = [_tag(each["image"].text, program) for each in containers(pod["spec"])]
            for text in filter(None, [*tags, pod["metadata"]["labels"]["app.kubernetes.io/version"].text]):
                try:
                    return parse_version(text)
                except ValueError:
                    continue
        return None

    def header_and_schema(self, api_version: str, schema: Schema) -> list[Diagnostic]:
        """The faults that come before any other rule, which may then trust the types."""
        header = self.field["apiVersion"]
        if header.value != api_version:
            return [header.report(INVALID_VALUE, f"{header.quoted} is not read", f"use {api_version}")]
        return schema.check(self.field)


def _tag(image: str, program: str) -> str:
    try:
        parsed = parse_image(image)
    except ValueError:
        return ""
    return parsed.tag if program in parsed.repository.rpartition("/")[2] else ""


@cache
def mention_of(kinds: tuple[GroupKind, ...]) -> re.Pattern[str]:
    names = "|".join(re.escape(kind) for _, kind in kinds)
    return re.compile(rf"""(?:^|[{{,])\s*["']?kind["']?\s*:\s*["']?(?:{names})\b""", re.MULTILINE)


def find_documents(
    manifests: Sequence[Manifest],
    node_files: Sequence[NodeFile],
    version: Version,
    kinds: Collection[GroupKind],
    problems: list[Diagnostic],
) -> Iterator[Found]:
    """Adds to `problems` the texts that should hold such a document and do not parse."""
    mention = mention_of(tuple(kinds))

    def found_in(text: Field, readers: Sequence[Manifest] = (), pool: str = "") -> Iterator[Found]:
        is_named = any(kind in text.text for _, kind in kinds)  # far quicker than the pattern
        documents = embedded_documents(text, problems) if is_named and mention.search(text.text) else []
        for document in documents:
            group_kind = document["apiVersion"].text.rpartition("/")[0], document["kind"].text
            if group_kind in kinds:
                yield Found(document, group_kind, version, readers, documents, pool)

    readers = config_map_readers(manifests)
    for manifest in manifests:
        if manifest.group_kind in kinds:
            yield Found(manifest.field, manifest.group_kind, version)
        elif manifest.group_kind == ("", "ConfigMap"):
            mounted_by = readers.get(manifest.identity[2:], ())
            for key, text in manifest.field["data"].items():
                if key == COREFILE[1] and text.text:
                    yield Found(text, COREFILE, version, mounted_by)
                else:
                    yield from found_in(text, mounted_by)
    for file in node_files:
        yield from found_in(
            Document(file.text, f"{file.path} of the pool {file.pool}", file.cause), pool=file.pool
        )


def config_map_readers(manifests: Sequence[Manifest]) -> dict[tuple[str, str], list[Manifest]]:
    readers: dict[tuple[str, str], list[Manifest]] = {}
    for manifest in manifests:
        for kind, name, _ in data_references(manifest.pod["spec"]) if manifest.pod else ():
            if kind == "ConfigMap":
                readers.setdefault((manifest.identity.namespace, name.text), []).append(manifest)
    return readers


def embedded_documents(text: Field, problems: list[Diagnostic]) -> list[Field]:
    try:
        values = text.value.documents if isinstance(text.value, Embedded) else list(_parse(text))
    except InputError as error:
        for found in error.diagnostics:
            problems.append(text.report(found.rule, found.message, found.hint)._replace(origin=found.origin))
        return []
    if isinstance(text, Document):
        return [Document(value, text.subject, text.fallback) for value in values]
    return [Field(value, text.parent, text.key) for value in values]


def _parse(text: Field) -> Iterator[object]:
    """Places in a literal block are places in the file. Of other strings we know only the start."""
    start, fallback = origin_of(text.value), text.origin
    is_block = start is not None and start.source.line(start.line)[start.column - 1 :].startswith("|")
    lines = text.text.split("\n")

    def locate(line: int, column: int, length: int) -> Origin | None:
        if start is None or not is_block or line >= len(lines):
            return fallback
        number = start.line + 1 + line
        indent = max(0, len(start.source.line(number)) - len(lines[line]))
        return Origin(start.source, number, indent + column + 1, length)

    return read_documents(Source("", text.text), Dialect.KUBECTL, locate=locate)
