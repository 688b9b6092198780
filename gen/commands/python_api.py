"""The Python API. Its names are public as `gen.<name>`; every other module is private."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from gen import diagnostics
from gen.commands import validate as validation
from gen.output import diagnostics as report
from gen.output.streams import yaml_stream
from gen.pipeline.render import Pipeline
from gen.values.origins import plain

_Path = str | os.PathLike[str]


@dataclass(frozen=True, kw_only=True)
class Diagnostic:
    """An error or a warning. `str()` gives it as the command line prints it."""

    rule: str
    severity: Literal["error", "warning"]
    file: str | None
    line: int | None
    column: int | None
    object: str | None
    path: str | None
    message: str
    hint: str | None
    text: str

    def __str__(self) -> str:
        return self.text


class Error(Exception):
    """The input was refused. `diagnostics` holds the errors, and any warnings before them."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = list(diagnostics)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


@dataclass(frozen=True, kw_only=True)
class Render:
    """One cluster, rendered and checked."""

    name: str
    objects: list[dict[str, Any]]  # in the order to apply them
    yaml: str  # what `genmanifests render` prints
    node_files: dict[str, dict[str, str]]  # pool, then path on the node, to content
    warnings: list[Diagnostic]
    node_file_modes: dict[str, dict[str, int]] = field(default_factory=dict)  # with the keys of node_files


def render(
    config: _Path,
    *,
    overrides: Iterable[str] = (),
    kubernetes_version: str | None = None,
    secrets: Literal["include", "omit", "only"] = "include",
) -> Render:
    """Renders a config file, or raises Error. `overrides` are `PATH=VALUE`, as for `--set`.

    `secrets` says what becomes of the objects and node files that hold a value from `$env` or `$file`.
    """
    if (kept := {"include": (False, True), "omit": (False,), "only": (True,)}.get(secrets)) is None:
        raise ValueError('secrets must be "include", "omit" or "only"')
    pipeline = Pipeline(list(overrides), kubernetes_version)
    try:
        cluster = pipeline.render(os.fspath(config))
        if secrets != "omit":
            cluster = pipeline.reveal(cluster, lambda each: [*each.manifests, *each.node_files])
    except diagnostics.InputError as refused:
        raise Error(_public(refused.diagnostics)) from None
    node_files: dict[str, dict[str, str]] = {}
    modes: dict[str, dict[str, int]] = {}
    manifests = [each for each in cluster.manifests if each.holds_secret in kept]
    for file in (each for each in cluster.node_files if each.holds_secret in kept):
        node_files.setdefault(str(file.pool), {})[str(file.path)] = str(file.text)
        modes.setdefault(str(file.pool), {})[str(file.path)] = file.mode
    return Render(
        name=str(cluster.config.name),
        objects=plain([manifest.body for manifest in manifests]),
        yaml=yaml_stream(manifests),
        node_files=node_files,
        node_file_modes=modes,
        warnings=_public(cluster.warnings),
    )


def validate(
    paths: _Path | Iterable[_Path],
    *,
    kubernetes_version: str | None = None,
    ignore: Iterable[str] = (),
    crds: _Path | Iterable[_Path] = (),
) -> list[Diagnostic]:
    """The errors and warnings of configs, manifests or folders. Bad input never raises."""
    names, crd_names = _names(paths), _names(crds)
    try:
        return _public(
            validation.validate(names, kubernetes_version, list(ignore), crds=crd_names).diagnostics
        )
    except diagnostics.InputError as refused:
        return _public(refused.diagnostics)


def _names(paths: _Path | Iterable[_Path]) -> list[str]:
    return [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def _public(found: Iterable[diagnostics.Diagnostic]) -> list[Diagnostic]:
    result = []
    for each in report.in_file_order(found):
        record = plain(report.as_record(each))
        del record["notes"]  # they are in the text
        result.append(Diagnostic(**record, text=report.as_text([each]).rstrip("\n")))
    return result
