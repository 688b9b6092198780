"""The files that configs take in. `validate` checks them through their config, and not on their own."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from gen.addons.library import Library
from gen.config.layers import merge_layers, read_layers
from gen.config.recognition import is_config
from gen.diagnostics import InputError, Source
from gen.files.text import STDIN, Budget, locate_file, read_source
from gen.pipeline.render import Pipeline
from gen.sources.kustomize.build import kustomization_folder
from gen.sources.kustomize.inputs import Inputs
from gen.sources.vendored import KUSTOMIZATIONS
from gen.values.field import Field
from gen.values.origins import origin_of

_PATH_KEYS = ("manifests", "chart", "valuesFiles", "kustomization")
_MAY_NAME_FILES = re.compile(r"\b(?:addons|extends)\b")


def without_vendored(
    groups: Sequence[Sequence[str | Path]], overrides: Sequence[str]
) -> list[list[str | Path]]:
    """A chart's templates and a kustomization's patches are no manifests, and its values are no config."""
    taken: set[Path] = set()
    configs = list(_configs(file for files in groups for file in files))
    for source in configs:
        with suppress(InputError):  # rendering the config reports it
            own = _real(source.name)
            # A folder that holds the config holds more than upstream's files.
            taken |= {
                path for path in map(_real, _named_in(source, overrides)) if not own.is_relative_to(path)
            }

    def is_taken(file: str | Path) -> bool:
        return bool(taken) and not taken.isdisjoint(
            [*_with_parents(_real(file)), *map(_real, Path(file).parents)]
        )

    return [[file for file in files if not is_taken(file)] for files in groups]


def _real(path: str | Path) -> Path:
    return Path(path) if "\0" in str(path) else Path(os.path.realpath(path))


def _with_parents(path: Path) -> list[Path]:
    return [path, *path.parents]


def _configs(files: Iterable[str | Path]) -> Iterator[Source]:
    for file in files:
        with suppress(InputError):
            if file != STDIN and os.path.isfile(file):  # noqa: PTH113 - a pipe can be read only once
                source = read_source(file, Budget.for_config())
                has_word = "addons" in source.text or "extends" in source.text  # far quicker than the pattern
                if has_word and _MAY_NAME_FILES.search(source.text) and is_config(source):
                    yield source


def _named_in(source: Source, overrides: Sequence[str]) -> Iterator[Path]:
    """Also by an addon that is off, by a layer that is overridden, and by a config that has mistakes."""
    layers = list(read_layers(source, Budget.for_config()).values())
    trees = [Field(layer) for layer in layers]
    yield from (path for tree in trees for path in _secret_files(tree))
    if not any(options[key] for tree in trees for _, options in tree["addons"].items() for key in _PATH_KEYS):
        return
    known = Library().find(path.text for path in Field(merge_layers(layers))["addonPaths"] if path.text)
    with suppress(InputError):  # a path may be a reference
        trees.append(Pipeline(overrides).load(source)[0].field)
    for tree in trees:
        for name, options in tree["addons"].items():
            if name not in known or known[name].built_in:
                yield from _sources(options, _real(source.name))


def _sources(options: Field, config: Path) -> Iterator[Path]:
    for key in _PATH_KEYS:
        for name in filter(None, (each.text for each in (options[key], *options[key]))):
            yield locate_file(name, origin_of(name))
    if name := options["kustomization"].text:
        inputs = Inputs()
        with suppress(InputError):
            inputs.add(kustomization_folder(name), origin_of(name))
        yield from (*map(Path, inputs.folders), *inputs.files)
        # The copy of a project also holds the overlays and components that this config does not use.
        if inputs.folders and not config.is_relative_to(project := os.path.commonpath(list(inputs.folders))):
            yield from (
                Path(folder) for folder, _, names in os.walk(project) if set(names) & set(KUSTOMIZATIONS)
            )


def _secret_files(field: Field) -> Iterator[Path]:
    if name := field["$file"].text:
        yield locate_file(name, origin_of(name))
    for child in (*field, *(child for _, child in field.items())):
        yield from _secret_files(child)
