"""The kustomizations and charts that `validate` finds in a folder, built offline."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gen.diagnostics import Diagnostic, InputError, Origin, Source
from gen.diagnostics.rules import INVALID_VALUE, MISSING_PROGRAM, PROGRAM_FAILED
from gen.kube.manifest import Manifest
from gen.kube.versions import Version
from gen.sources.kustomize.build import build_kustomization
from gen.sources.kustomize.inputs import Outline, outline
from gen.sources.vendored import KUSTOMIZATIONS

# What kustomize refuses only because of how we run it.
_NEEDS = {
    "enable-helm": "it takes in a chart",
    r"plugins? (are |is )?disabled|unable to find plugin|enable-(alpha-plugins|exec)|unable to load exec": (
        "it needs a plugin"
    ),
    "is not in or below": "it reads a file outside its folder",
    r"ENC\[": "it holds an encrypted object",
}
_PATCH = re.compile(r"(?<![a-z])patch(es)?(?![a-z])", re.IGNORECASE)
_BROKEN_TEMPLATE = re.compile(r"parse error (?:at|on) (?!.*not defined)")


class Built(NamedTuple):
    folder: Path
    manifests: list[Manifest]


class Builds:
    """Sorts out the files that are checked through a build, or that mean nothing without one."""

    def __init__(self, files: Sequence[Path], is_ignored: Callable[[Path], bool]) -> None:
        self.problems: list[Diagnostic] = []
        self.unbuilt: dict[Path, str] = {}  # the reason for each folder
        self._is_ignored = is_ignored
        charts = [file.parent for file in files if file.name == "Chart.yaml"]
        parts = {_real(chart / part) for chart in charts for part in ("templates", "charts")}
        self._charts = [chart for chart in charts if parts.isdisjoint(_real(chart).parents)]
        self._chart_parts = parts
        folders = [file.parent for file in files if file.name in KUSTOMIZATIONS]
        self._folders = {_real(each): each for each in folders if parts.isdisjoint(_real(each).parents)}
        self._outlines: dict[Path, Outline] = {}
        self._taken = {_real(file) for file in files if file.name in (*KUSTOMIZATIONS, "Chart.yaml")}
        self._tried: set[Path] = set()

    def run(self, version_for: Callable[[Path], Version]) -> Iterator[Built]:
        for folder in self._charts:
            yield from self._chart(folder, version_for(folder / "Chart.yaml"))
        used = {_real(base) for folder in self._folders.values() for base in self._below(folder)[1:]}
        # Overlays go first. What is then left untried is part of a circle, which kustomize reports.
        for real in sorted(self._folders, key=used.__contains__):
            if real not in self._tried:
                yield from self._kustomization(self._folders[real])

    def takes(self, file: Path) -> bool:
        """After `run`."""
        return (real := _real(file)) in self._taken or not self._chart_parts.isdisjoint(real.parents)

    def is_spare_patch(self, file: Path) -> bool:
        """One that lies with a kustomization which does not name it now."""
        return any(
            _PATCH.search(str(file.relative_to(folder))) and _real(folder) in self._folders
            for folder in file.parents[:2]
        )

    def _chart(self, folder: Path, version: Version) -> Iterator[Built]:
        from gen.sources.helm import Release, build_chart

        name = re.sub("[^a-z0-9]+", "-", _real(folder).name.lower())[:20].strip("-") or "release"
        origin = Origin(Source(str(folder / "Chart.yaml")))
        try:
            manifests, problems = build_chart(Release(folder, name, "default", version), origin)
        except InputError as error:
            first = error.diagnostics[0]
            if _BROKEN_TEMPLATE.search(first.message) or first.origin != origin:
                self.problems += error.diagnostics
            elif "missing in charts/" in first.message:
                self.unbuilt[folder] = "its dependencies would have to be downloaded"
            else:  # most likely it wants values that are kept elsewhere
                self.unbuilt[folder] = first.message
            return
        self._chart_parts.add(_real(folder / "crds"))
        self.problems += problems
        yield Built(folder, manifests)

    def _kustomization(self, folder: Path) -> Iterator[Built]:
        own, below = self._outline(folder), self._below(folder)
        self._tried.add(_real(folder))
        self._taken.update(map(_real, own.other_files))
        try:
            if own.is_component:
                self.unbuilt[folder] = "it is a component that no kustomization here uses"
            else:
                bodies = [] if own.is_empty else build_kustomization(folder, None)
                yield Built(folder, [Manifest(body) for body in bodies])
        except InputError as error:
            if reason := self._excuse(error.diagnostics[0], below):
                self.unbuilt[folder] = reason
            else:
                origin = Origin(Source(str(own.file)))
                self.problems += (each._replace(origin=each.origin or origin) for each in error.diagnostics)
        if folder in self.unbuilt and not own.alters:  # its resources are applied as they stand
            for base in own.bases:
                if _real(base) in self._folders and _real(base) not in self._tried:
                    yield from self._kustomization(self._folders[_real(base)])
            return
        for each in below:
            self._tried.add(_real(each))
            self._taken.update(map(_real, (*self._outline(each).resources, *self._outline(each).other_files)))

    def _excuse(self, found: Diagnostic, folders: list[Path]) -> str:
        """Why a failure is no mistake of the owner's, if it is none."""
        if found.rule is MISSING_PROGRAM:
            return found.message
        if found.rule is INVALID_VALUE and "is remote" in found.message:
            return "a part of it would have to be downloaded"
        said = f"{found.message}\n{found.hint}"
        for each in map(self._outline, folders):
            for path in (*each.resources, *each.other_files):
                if path.name in said and not os.path.lexists(path) and self._is_ignored(path):
                    return f"it needs {path}, which git ignores"
        needs = (reason for sign, reason in _NEEDS.items() if re.search(sign, said))
        return next(needs, "") if found.rule is PROGRAM_FAILED else ""

    def _below(self, folder: Path) -> list[Path]:
        """The folder, and its bases at any depth."""
        found, seen = [folder], {_real(folder)}
        for each in found:
            for base in self._outline(each).bases:
                if _real(base) not in seen:
                    seen.add(_real(base))
                    found.append(base)
        return found

    def _outline(self, folder: Path) -> Outline:
        if (real := _real(folder)) not in self._outlines:
            self._outlines[real] = Outline(folder / KUSTOMIZATIONS[0])
            with suppress(InputError):  # building it reports that
                self._outlines[real] = outline(folder)
        return self._outlines[real]


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
