"""Reads the files of one cluster. Of a long input each object is checked on its own, and then let go."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from sys import intern
from typing import NamedTuple

from gen.checks.cluster.links import links_of
from gen.checks.objects.dispatch import ObjectChecker, is_short_text
from gen.commands.batches import Batch, Digest, Rereader, read_objects
from gen.commands.stored import Stored, bits_of, definitions_in, kind_defined_by, possible_concerns
from gen.commands.workers import in_order
from gen.diagnostics import Diagnostic, InputError, Origin, Source
from gen.files import limits
from gen.files.packed import PackedSource
from gen.files.text import BLOCK_BYTES
from gen.files.yaml import Excerpt, probe_memory
from gen.kube.crds import CRD
from gen.kube.manifest import Manifest
from gen.kube.versions import Version
from gen.sources.manifest_chunks import Chunk, NotSeparableError, chunks_of
from gen.sources.manifests import too_many_objects
from gen.values.origins import origin_of

_BYTES_PER_SECOND = 2 * limits.MIB
_MOST_CRD_BYTES = 2 * limits.MIB  # of those that one process holds parsed


class _Outcome(NamedTuple):
    """Of one chunk."""

    names: list[tuple[str, str, str, str]]  # each object's API version, kind, namespace and name
    problems: list[Diagnostic]
    is_last: bool  # an error in it ends its file
    aliases: tuple[int, int] | None  # their nodes and characters; None if its file must be read whole


class _Reading(NamedTuple):
    manifests: list[Stored]
    problems: Sequence[Diagnostic]
    is_last: bool


class Scan:
    """`crds` are those from --crds, and `held` are the objects that are in memory already."""

    def __init__(self, version: Version, crds: Sequence[Manifest], held: Sequence[Manifest]) -> None:
        self._version, self._crds = version, crds
        self._definitions = definitions_in(held)
        self._reader = Rereader()
        self._chunks: dict[Source, list[Chunk]] = {}
        self._readings: dict[Chunk, _Reading] = {}
        self._aliases: dict[Source, tuple[int, int]] = {}
        self._kinds: dict[tuple[str, str], tuple[str, tuple[str, str]]] = {}
        self._count = 0

    def run(self, sources: Sequence[PackedSource]) -> None:
        for source in sources:
            with suppress(NotSeparableError):
                self._chunks[source] = chunks_of(source)
        # CRDs go first, since their resources may stand anywhere in the input.
        first: list[Chunk] = []
        others: list[Chunk] = []
        for chunk in (each for chunks in self._chunks.values() for each in chunks):
            (first if CRD[1] in chunk.source.store.text(chunk.piece) else others).append(chunk)
        self._scan(first)
        read = (
            each for reading in filter(None, map(self._readings.get, first)) for each in reading.manifests
        )
        self._definitions = self._definitions | definitions_in(read)
        self._scan(others)

    def has(self, source: Source) -> bool:
        """If not, it must be read whole."""
        return source in self._chunks

    def add(self, source: Source, manifests: list[Manifest], problems: list[Diagnostic]) -> None:
        """As `read_manifests`."""
        for chunk in self._chunks.pop(source):
            if (reading := self._readings.pop(chunk, None)) is None:
                raise too_many_objects(limits.CHECKED_OBJECTS, Origin(source))  # the scan ended there
            problems += reading.problems
            for manifest in reading.manifests:
                manifests.append(manifest)
                if len(manifests) > limits.CHECKED_OBJECTS:
                    raise too_many_objects(limits.CHECKED_OBJECTS, manifest.digest.start)
            if reading.is_last:
                return

    def _scan(self, chunks: list[Chunk]) -> None:
        while chunks and self._count <= limits.CHECKED_OBJECTS:
            batches = [Batch(each, self._reader, self._definitions) for each in _batches(chunks)]
            checks = _Checks(ObjectChecker(self._version, self._crds), self._definitions)
            seconds = sum(each.size for each in chunks) / _BYTES_PER_SECOND
            with closing(in_order(checks.run, batches, seconds)) as results:
                for batch, result in zip(batches, results, strict=True):
                    if not self._take(batch, *result):
                        break
            chunks = [each for each in chunks if each.source in self._chunks and each not in self._readings]

    def _take(self, batch: Batch, digests: bytes, packed: bytes) -> bool:
        """Whether the work that was planned after it is still wanted."""
        probe_memory()
        batch.digests = digests
        outcomes, batch.concerns, batch.findings, batch.crds = batch.unpack(packed)
        place, goes_on = 0, True
        for chunk, outcome in zip(batch.chunks, outcomes, strict=True):
            manifests = [self._stored(batch, at, *each) for at, each in enumerate(outcome.names, place)]
            place += len(manifests)
            self._readings[chunk] = _Reading(manifests, outcome.problems or (), outcome.is_last)
            if not self._stays_separable(chunk.source, outcome.aliases):
                self._chunks.pop(chunk.source, None)
                goes_on = False
        self._count += place
        return goes_on and self._count <= limits.CHECKED_OBJECTS

    def _stays_separable(self, source: PackedSource, aliases: tuple[int, int] | None) -> bool:
        """The limit on aliases is one for the whole file."""
        if aliases is None or not any(aliases) or len(source.pieces) == 1:
            return aliases is not None
        nodes, characters = self._aliases.get(source, (0, 0))
        self._aliases[source] = nodes, characters = nodes + aliases[0], characters + aliases[1]
        return nodes <= limits.ALIAS_NODES and characters <= limits.ALIAS_BYTES

    def _stored(
        self, batch: Batch, at: int, api_version: str, kind: str, namespace: str, name: str
    ) -> Stored:
        if (key := (api_version, kind)) not in self._kinds:
            self._kinds[key] = api_version, (api_version.rpartition("/")[0], kind)
        return Stored(batch, at, self._kinds[key], intern(namespace), name)


def _batches(chunks: Sequence[Chunk]) -> Iterator[list[Chunk]]:
    batch, size = [], 0
    for chunk in chunks:
        batch.append(chunk)
        if (size := size + chunk.size) > BLOCK_BYTES // 2 or chunk is chunks[-1]:
            yield batch
            batch, size = [], 0


class _Checks:
    """The work on a batch, which any process can do."""

    def __init__(self, checker: ObjectChecker, definitions: Mapping[tuple[str, str], Manifest]) -> None:
        self._checker = checker
        self._waiting = dict(definitions)
        self._room = _MOST_CRD_BYTES

    def run(self, batch: Batch) -> tuple[bytes, bytes]:
        outcomes, digests, concerns = [], list[Digest](), bytearray()
        findings: dict[int, list[Diagnostic] | None] = {}
        crds = {}
        for number, chunk in enumerate(batch.chunks):
            names, problems, excerpt, is_last, is_separable = [], list[Diagnostic](), Excerpt(), False, True
            try:
                documents = chunk.documents()
                in_chunk = possible_concerns("".join([text for _, text in documents]))
                for document, (excerpt.first_line, excerpt.text) in enumerate(documents):
                    possible = possible_concerns(excerpt.text, in_chunk)
                    is_short = is_short_text(excerpt.text)
                    for item, each in enumerate(read_objects(chunk, excerpt, problems)):
                        if (found := self._check(each, chunk.source, is_short)) != []:
                            findings[len(digests)] = found
                        if each.group_kind == CRD:
                            group, kind = kind_defined_by(each)
                            crds[len(digests)] = (str(group), str(kind)), len(excerpt.text)
                        names.append(tuple(map(str, (each.api_version, *each.identity[1:]))))
                        concerns.append(bits_of(possible, each))
                        digests.append(Digest(number, document, item, origin_of(each.body), links_of(each)))
            except NotSeparableError:
                is_separable = False
            except InputError as error:
                problems += error.diagnostics
                is_last, is_separable = True, not chunk.is_guessed
            aliases = (excerpt.alias_nodes, excerpt.alias_characters) if is_separable else None
            outcomes.append(_Outcome(names, problems, is_last, aliases))  # type: ignore[arg-type]
        return batch.pack(digests), batch.pack((outcomes, bytes(concerns), findings, crds))

    def _check(self, manifest: Manifest, source: Source, is_short: bool) -> list[Diagnostic] | None:
        """None puts it off."""
        if manifest.group_kind == CRD:
            return self._checker.check(manifest)
        if crd := self._waiting.get(manifest.group_kind):
            if isinstance(crd, Stored):
                if self._room < 0:
                    return None
                self._room -= crd.batch.crds[crd.place][1]
            self._checker.define(crd, crd.findings if isinstance(crd, Stored) else None)
            del self._waiting[manifest.group_kind]
        found = self._checker.check(manifest, is_short=is_short)
        # A place in another file, such as the CRD's, cannot be packed.
        places = [each.origin for each in found] + [note.origin for each in found for note in each.notes]
        return None if any(each and each.source is not source for each in places) else found
