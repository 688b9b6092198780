"""The files that a kustomization reads. kustomize has no switch against downloading, so we look first."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from gen.diagnostics import InputError, Origin, Source, refusal
from gen.diagnostics.rules import LIMIT_EXCEEDED, UNREADABLE_FILE
from gen.files import limits
from gen.files.text import Budget, file_name, read_source, unreadable
from gen.files.yaml import Dialect, read_documents
from gen.sources.manifests import list_items
from gen.sources.vendored import KUSTOMIZATIONS, URL, not_local
from gen.values.origins import derived, origin_of

# kustomize clones these even if a folder has that name.
_REPOSITORY = re.compile(r"git::|gh:|github\.com[/:]|[a-z][a-z0-9-]*@", re.IGNORECASE)

_BASES = ("resources", "bases", "components")
_PLUGINS = ("generators", "transformers", "validators")
_PATCHES = ("patchesStrategicMerge", "patches.path")
_GENERATED_FROM = ("files", "envs", "env")
_OTHER_FILES = (
    *("crds", "configurations", "openapi.path", "patchesJson6902.path", "replacements.path"),
    *(f"{kind}Generator.{key}" for kind in ("configMap", "secret") for key in _GENERATED_FROM),
)
_FILES_OF_A_PLUGIN = ("path", "paths", "targetFilePath", "replacements.path", *_GENERATED_FROM)


class Inputs:
    """Follows a kustomization through its bases, and refuses whatever is remote."""

    def __init__(self) -> None:
        self.folders: dict[str, Source] = {}  # each kustomization, by its folder's real path
        self.files: set[Path] = set()
        self.documents: list[Any] = []  # of resources and patches, in the order in which they apply
        # Folders that build plugins' settings, each after those it needs, with the folder that uses it.
        self.plugin_folders: list[tuple[Path, Path]] = []
        self._budget = Budget.for_manifests()

    def add(self, folder: Path, named_at: Origin | None, depth: int = 0) -> Source:
        if depth > limits.NESTING:
            message = f"kustomizations are nested deeper than the limit of {limits.NESTING}"
            raise refusal(LIMIT_EXCEEDED, message, named_at)
        file = _kustomization_in(folder, named_at)
        if (real := os.path.realpath(folder)) in self.folders:  # a cycle is for kustomize to report
            return self.folders[real]
        source = self.folders[real] = self._read(file, named_at)
        settings = list(read_documents(source, Dialect.KUBECTL))
        for name in _texts(settings, _BASES):
            if (path := _base(folder, name)).is_dir():
                self.add(path, origin_of(name), depth + 1)
            else:
                self._add_documents(path, name)
        for name in _texts(settings, _PLUGINS):
            if inline := _inline(name):
                self.add_plugins(inline, folder)
            elif (path := _base(folder, name)).is_dir():
                self.add(path, origin_of(name), depth + 1)
                self.plugin_folders.append((path, folder))
            else:
                self.add_plugins(read_documents(self._read(path, origin_of(name)), Dialect.KUBECTL), folder)
        for name in _texts(settings, _PATCHES):
            self._add_documents(_file(folder, name), name)
        self._add_files(folder, settings, _OTHER_FILES)
        return source

    def add_plugins(self, documents: Iterable[Any], folder: Path) -> None:
        settings = [item for document in documents for item in list_items(document)]
        self._add_files(folder, settings, _FILES_OF_A_PLUGIN)

    def _add_files(self, folder: Path, settings: list[Any], keys: Iterable[str]) -> None:
        for key in keys:
            for name in _texts(settings, [key]):
                path = derived(name.split("=", 1)[-1], name) if key.endswith("files") else name
                self.files.add(_file(folder, name if URL.match(name) else path))

    def _add_documents(self, path: Path, name: str) -> None:
        with suppress(InputError):  # they only give us lines to point at, and kustomize is the judge
            if os.path.isfile(path):  # noqa: PTH113 - unlike pathlib's, it never raises
                documents = read_documents(self._read(path, origin_of(name)), Dialect.KUBECTL)
                self.documents += [item for document in documents for item in list_items(document)]

    def _read(self, path: Path, named_at: Origin | None) -> Source:
        self.files.add(path)
        return read_source(path, self._budget, named_at)


class Outline(NamedTuple):
    """The local paths that one kustomization names, also if it cannot be built."""

    file: Path
    bases: tuple[Path, ...] = ()
    resources: tuple[Path, ...] = ()
    other_files: tuple[Path, ...] = ()
    alters: bool = True  # whether its resources may be incomplete without it
    is_component: bool = False
    is_empty: bool = False


def outline(folder: Path) -> Outline:
    file = _kustomization_in(folder, None)
    documents = read_documents(read_source(file, Budget.for_manifests()), Dialect.KUBECTL, origins=False)
    settings = [each for each in documents if isinstance(each, dict)]

    def paths(*keys: str) -> list[Path]:
        names = [name.split("=", 1)[-1] for name in _texts(settings, keys) if not URL.match(name)]
        return [_file(folder, name) for name in names if "\n" not in name]

    bases = tuple(filter(os.path.isdir, paths(*_BASES, *_PLUGINS)))
    others = paths(*_PLUGINS, *_PATCHES, *_OTHER_FILES, "patches", "helmCharts.valuesFile")
    used = {key for each in settings for key, value in each.items() if value}
    return Outline(
        file,
        bases,
        tuple(each for each in paths(*_BASES) if each not in bases),
        tuple(each for each in others if each not in bases),
        any(re.match("patches|components|transformers|replacements|vars|images", key) for key in used),
        "Component" in _texts(settings, ["kind"]),
        bool(settings) and used <= {"apiVersion", "kind"},
    )


def _kustomization_in(folder: Path, named_at: Origin | None) -> Path:
    try:
        names = {each.name for each in folder.iterdir() if each.name in KUSTOMIZATIONS and each.is_file()}
    except (OSError, ValueError) as error:
        raise unreadable(folder, error, named_at) from None
    if len(names) != 1:
        count = "more than one kustomization file" if names else "no kustomization.yaml"
        raise refusal(UNREADABLE_FILE, f"{folder} holds {count}", named_at)
    return folder / names.pop()


def _texts(value: Any, paths: Iterable[str]) -> Iterator[str]:
    """The strings at these dotted paths, through lists. Like Go, it takes a key in any case."""
    for path in paths:
        if isinstance(value, list):
            yield from (text for item in value for text in _texts(item, [path]))
        elif isinstance(value, dict):
            first, _, rest = path.partition(".")
            yield from _texts(
                [each for key, each in value.items() if key.casefold() == first.lower()], [rest]
            )
        elif isinstance(value, str) and value and not path:
            yield value


def _inline(text: str) -> list[Any]:
    """A plugin's settings can stand in the place of their file's name."""
    try:
        documents = read_documents(
            Source("", text), Dialect.KUBECTL, locate=lambda *_: origin_of(text) or Origin(Source(""))
        )
        return [each for each in documents if isinstance(each, dict)]
    except InputError:
        return []


def _file(folder: Path, name: str) -> Path:
    if URL.match(name):
        raise not_local(name, origin_of(name))
    path = folder / file_name(name)
    if "\0" in name:
        raise refusal(UNREADABLE_FILE, "a path cannot hold a NUL character", origin_of(name))
    # kustomize follows the folder's links first, and then cancels each `..` against the name before it.
    real = Path(os.path.normpath(Path(os.path.realpath(folder), file_name(name))))
    short = Path(os.path.normpath(path))
    return short if os.path.realpath(short) == os.path.realpath(real) else real


def _base(folder: Path, name: str) -> Path:
    """It must exist: which other names kustomize takes for a repository depends on its release."""
    path = _file(folder, name)
    if _REPOSITORY.match(name) and not os.path.isfile(path):  # noqa: PTH113
        raise not_local(name, origin_of(name))
    try:
        path.stat()
    except OSError as error:
        raise unreadable(path, error, origin_of(name)) from None
    if not path.is_dir() and not path.is_file():
        raise refusal(UNREADABLE_FILE, f"{path} is neither a file nor a folder", origin_of(name))
    return path
