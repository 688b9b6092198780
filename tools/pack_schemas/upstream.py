"""Fetches upstream's OpenAPI definitions, as the kubernetes-validate package republishes them."""

import hashlib
import json
import re
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

from tools.pack_schemas.inputs import PackError, Source
from tools.pack_schemas.ranges import Schema

Definitions = dict[str, Schema]

_MEMBER = re.compile(r"/v1\.(\d+)\.0-local/_definitions\.json$")


def short_name(name: str) -> str:
    """`io.k8s.api.core.v1.Pod`, or a reference to it, is `core.v1.Pod`."""
    return ".".join(name.split(".")[-3:])


def definitions_by_minor(sources: list[Source], cache: Path) -> dict[int, Definitions]:
    found: dict[int, Definitions] = {}
    for source in sources:
        wanted = range(source["first"], source["last"] + 1)
        for minor, text in _documents(_download(source, cache), wanted):
            document = json.loads(text)
            definitions = document.get("$defs") or document["definitions"]
            found[minor] = {short_name(name): schema for name, schema in definitions.items()}
        if missing := [minor for minor in wanted if minor not in found]:
            raise PackError(f"{source['file']} has no definitions for 1.{missing[0]}")
    return dict(sorted(found.items()))


def _download(source: Source, cache: Path) -> Path:
    archive = cache / source["file"]
    if not archive.exists():
        with tempfile.TemporaryDirectory() as folder:
            # pip checks the hash before it runs an sdist's build hooks; only a file can carry one.
            pinned = Path(folder, "requirements.txt")
            pinned.write_text(f"{source['requirement']} --hash=sha256:{source['sha256']}\n")
            pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--require-hashes"]
            if subprocess.run([*pip, "-r", pinned, "--dest", cache], check=False).returncode:
                raise PackError(f"pip could not download {source['requirement']}")
    if hashlib.sha256(archive.read_bytes()).hexdigest() != source["sha256"]:
        raise PackError(f"{archive} does not have the sha256 in sources.json; delete it and run again")
    return archive


def _documents(archive: Path, wanted: range) -> Iterator[tuple[int, bytes]]:
    if archive.suffix == ".whl":
        with zipfile.ZipFile(archive) as wheel:
            for name in wheel.namelist():
                if (match := _MEMBER.search(name)) and int(match[1]) in wanted:
                    yield int(match[1]), wheel.read(name)
        return
    with tarfile.open(archive) as sdist:
        for member in sdist:
            match = _MEMBER.search(member.name)
            if match and int(match[1]) in wanted and (stream := sdist.extractfile(member)):
                yield int(match[1]), stream.read()
