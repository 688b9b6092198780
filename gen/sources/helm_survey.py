"""Whether a second run of Helm could give anything else. The text of most charts shows that it could not."""

import io
import os
import re
import tarfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from gen.files import limits

_ACTION = re.compile(rb"\{\{(.*?)(?:\}\}|\Z)", re.DOTALL)
# Comments and strings. A template within a string ends the action early, and so is left in.
_PROSE = re.compile(rb"""\A-?\s*/\*.*|"(?:[^"\\]|\\.)*"|`[^`]*`|'(?:[^'\\]|\\.)'""", re.DOTALL)
# The functions that read the clock or chance. `keys` and `values` give a map's entries in any order.
_VOLATILE = re.compile(
    rb"(?<![\w.$])(?:rand[A-Z]\w*|gen[A-Z]\w*|uuidv\d|shuffle|bcrypt|htpasswd|encryptAES|keys|values"
    rb"|now|ago|date\w*|htmlDate\w*|durationRound)\b"
)


class Survey(NamedTuple):
    asks_for_apis: bool
    may_vary: bool


def survey_texts(texts: Iterable[bytes]) -> Survey:
    asks = varies = False
    for text in texts:
        asks = asks or b"APIVersions" in text
        varies = varies or any(_VOLATILE.search(_PROSE.sub(b" ", each)) for each in _ACTION.findall(text))
    return Survey(asks, varies)


def survey_chart(chart: Path) -> Survey:
    """Of a chart that Helm has read. When in doubt, both answers are yes."""
    try:
        return survey_texts(_bounded(_files(chart)))
    except (OSError, EOFError, OverflowError, RecursionError, tarfile.TarError, zlib.error):
        return Survey(asks_for_apis=True, may_vary=True)


def _bounded(texts: Iterable[bytes]) -> Iterator[bytes]:
    size = 0
    for text in texts:
        if (size := size + len(text)) > limits.MANIFEST_BYTES:
            raise OverflowError
        yield text


def _files(chart: Path) -> Iterator[bytes]:
    paths: Iterable[Path] = [chart]
    if chart.is_dir():
        paths = (Path(at, name) for at, _, names in os.walk(chart, followlinks=True) for name in names)
    for path in filter(Path.is_file, paths):
        with path.open("rb") as stream:
            yield from _unpacked(stream.read(limits.MANIFEST_BYTES + 1))


def _unpacked(data: bytes) -> Iterator[bytes]:
    if not data.startswith(b"\x1f\x8b"):
        yield data
        return
    with tarfile.open(fileobj=io.BytesIO(data)) as archive:
        for member in archive:
            if member.isfile() and (stream := archive.extractfile(member)):
                yield from _unpacked(stream.read(limits.MANIFEST_BYTES + 1))
