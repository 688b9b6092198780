"""`manifests`: upstream's files, as they were released."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from gen.config import Config, EnabledAddon
from gen.diagnostics import Diagnostic, InputError, Origin, Secrets, quote, refusal
from gen.diagnostics.rules import EMPTY_INPUT, INVALID_VALUE, UNREADABLE_FILE
from gen.files.text import Budget, locate_file, read_source, unreadable
from gen.kube.manifest import Manifest
from gen.sources.interface import Rendered, check_count
from gen.sources.manifests import read_manifests
from gen.values.origins import origin_of

KUSTOMIZATIONS = ("kustomization.yaml", "kustomization.yml", "Kustomization")
URL = re.compile(r"[a-z][a-z0-9+.-]*://", re.IGNORECASE)

_SUFFIXES = (".yaml", ".yml", ".json")
_OTHER_KEYS = {**dict.fromkeys(KUSTOMIZATIONS, "kustomization"), "Chart.yaml": "chart"}


class VendoredManifests:
    """Keeps what it has parsed, so that a fleet's clusters share it."""

    def __init__(self) -> None:
        self._parsed: dict[tuple[Path, str], Rendered] = {}

    def render(self, enabled: EnabledAddon, config: Config, secrets: Secrets) -> Rendered:
        result, budget = Rendered([], [], []), Budget.for_manifests()
        typed = enabled.options["manifests"]
        for name in typed if isinstance(typed, list) else [typed]:
            before = len(result.manifests), len(result.diagnostics)
            for path in _files(local_path(name), origin_of(name), frozenset()):
                try:
                    found = self._read(path, budget, origin_of(name))
                except InputError as error:
                    if budget.left < 0:
                        raise
                    found = Rendered([], [], list(error.diagnostics))
                result.diagnostics.extend(found.diagnostics)
                result.manifests.extend(
                    Manifest(each.body, enabled.addon.name, enabled.cause) for each in found.manifests
                )
                check_count(len(result.manifests), origin_of(name))
            if before == (len(result.manifests), len(result.diagnostics)):
                result.diagnostics.append(holds_no_object(name))
        return result

    def _read(self, path: Path, budget: Budget, named_at: Origin | None) -> Rendered:
        source = read_source(path, budget, named_at)
        if (key := (path, source.text)) not in self._parsed:
            found = Rendered([], [], [])
            read_manifests(source, found.manifests, found.diagnostics)
            self._parsed[key] = found
        return self._parsed[key]


def local_path(name: str) -> Path:
    """Where a path of the config leads. An address is refused."""
    if URL.match(name):
        raise not_local(name, origin_of(name))
    return locate_file(name, origin_of(name))


def not_local(name: str, origin: Origin | None) -> InputError:
    shown = quote(re.sub(r"(?<=://)[^/]*@", "", name))  # it may hold a password
    hint = "download it once, commit the copy, and give its path"
    return refusal(INVALID_VALUE, f"{shown} is remote, and rendering never downloads", origin, hint)


def holds_no_object(name: str) -> Diagnostic:
    return Diagnostic(EMPTY_INPUT, f"{quote(name)} holds no object", origin_of(name))


def _files(path: Path, named_at: Origin | None, above: frozenset[str]) -> Iterator[Path]:
    """A file, or a folder's YAML and JSON files at any depth, by name. `above` ends a circle of links."""
    if not os.path.isdir(path):  # noqa: PTH112 - unlike pathlib's, it never raises
        if os.path.exists(path) and not path.is_file():  # noqa: PTH110 - opening a pipe could wait for ever
            raise refusal(UNREADABLE_FILE, f"{path} is neither a file nor a folder", named_at)
        yield path
    elif (real := os.path.realpath(path)) not in above:
        try:
            entries = sorted(each for each in path.iterdir() if not each.name.startswith("."))
            inner = [each for each in entries if each.suffix.lower() in _SUFFIXES or not each.is_file()]
        except OSError as error:
            raise unreadable(path, error, named_at) from None
        for each in entries:
            if key := _OTHER_KEYS.get(each.name):
                hint = f"use {key} in place of manifests, or list the files that are finished manifests"
                raise refusal(INVALID_VALUE, f"{path} is a {key}: it holds {each.name}", named_at, hint)
        for each in inner:
            yield from _files(each, named_at, above | {real})
