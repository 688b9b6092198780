"""What is kept of some objects that were checked together, and the way to read them again."""

import io
import pickle
import zlib
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from gen.checks.cluster.links import Links
from gen.checks.unknown_values import without_sops
from gen.diagnostics import Diagnostic, Origin, Source
from gen.files.yaml import Excerpt
from gen.kube.manifest import Manifest
from gen.sources.manifest_chunks import Chunk
from gen.sources.manifests import objects_in

_MOST_PARSED = 256 * 1024  # characters of the documents that were last read again, and are still held

Definitions = Mapping[tuple[str, str], Manifest]  # the CRD of each group and kind


class Digest(NamedTuple):
    """What is asked of most objects after their own checks."""

    chunk: int
    document: int
    item: int
    start: Origin | None
    links: Links


class Batch:
    """Its objects are known by their place in it."""

    def __init__(self, chunks: Sequence[Chunk], reader: "Rereader", definitions: Definitions) -> None:
        self.chunks, self._reader = chunks, reader
        self.definitions = definitions  # those that its custom resources were checked against
        self.digests = b""
        self.concerns = b""
        self.findings: dict[int, list[Diagnostic] | None] = {}
        self.crds: dict[int, tuple[tuple[str, str], int]] = {}  # the kind that each defines, and its size

    def digest(self, place: int) -> Digest:
        return self._reader.digests(self)[place]

    def read(self, place: int) -> Manifest:
        digest = self.digest(place)
        return self._reader.objects(self.chunks[digest.chunk], digest.document)[digest.item]

    def pack(self, value: object) -> bytes:
        """A place in our files stays one in the same `Source`, in whichever process it is unpacked."""
        numbers: dict[Source, int] = {chunk.source: number for number, chunk in enumerate(self.chunks)}

        def reduced(source: Source) -> Any:
            return (_source, (numbers[source],)) if source in numbers else (Source, (source.name,))

        packer = pickle.Pickler(stream := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
        packer.dispatch_table = dict.fromkeys((Source, *Source.__subclasses__()), reduced)
        packer.dump(value)
        return zlib.compress(stream.getvalue(), 1)

    def unpack(self, data: bytes) -> Any:
        unpacker = _Unpacker(io.BytesIO(zlib.decompress(data)))
        unpacker.chunks = self.chunks
        return unpacker.load()


def _source(number: int) -> Source:
    raise AssertionError(f"only its batch knows the source {number}")


class _Unpacker(pickle.Unpickler):
    chunks: Sequence[Chunk]

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == (__name__, _source.__name__):
            chunks = self.chunks
            return lambda number: chunks[number].source
        return super().find_class(module, name)


class Rereader:
    """Gives back what was put away, and holds what was asked for last."""

    def __init__(self) -> None:
        self.digests = lru_cache(16)(_digests)
        self._documents = lru_cache(8)(Chunk.documents)
        self._parsed: OrderedDict[tuple[Chunk, int], tuple[int, list[Manifest]]] = OrderedDict()
        self._size = 0

    def objects(self, chunk: Chunk, document: int) -> list[Manifest]:
        if (key := (chunk, document)) not in self._parsed:
            excerpt = Excerpt()
            excerpt.first_line, excerpt.text = self._documents(chunk)[document]
            self._size += len(excerpt.text)
            while self._parsed and self._size > _MOST_PARSED:
                self._size -= self._parsed.popitem(last=False)[1][0]
            self._parsed[key] = len(excerpt.text), read_objects(chunk, excerpt, [])
        self._parsed.move_to_end(key)
        return self._parsed[key][1]


def _digests(batch: Batch) -> list[Digest]:
    return list(batch.unpack(batch.digests))


def read_objects(chunk: Chunk, excerpt: Excerpt, problems: list[Diagnostic]) -> list[Manifest]:
    return list(map(without_sops, objects_in(chunk.read(excerpt, problems), chunk.source, problems)))
