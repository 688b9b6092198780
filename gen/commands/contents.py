"""What the paths given to `validate` hold: configs, manifests, folders to build, and files to skip."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from gen.commands.folders import index_above, walk_clusters
from gen.commands.foreign_files import NO_MANIFEST, why_foreign
from gen.commands.ignored_files import Ignored
from gen.commands.vendored_files import without_vendored
from gen.config.layers import layer_files
from gen.config.recognition import is_config, is_surely_config
from gen.diagnostics import Diagnostic, InputError, Origin, Source
from gen.diagnostics.rules import EMPTY_INPUT
from gen.files import limits
from gen.files.packed import PackedSource, Store
from gen.files.text import STDIN, Budget, read_source, source_name
from gen.kube.manifest import Manifest
from gen.kube.versions import Version
from gen.output.streams import HEADER
from gen.pipeline.render import Pipeline
from gen.schema.catalog import newest_version
from gen.sources.manifest_chunks import plain_documents
from gen.sources.manifests import list_items, read_manifests
from gen.sources.vendored import KUSTOMIZATIONS

_BUILD_FILES = (*KUSTOMIZATIONS, "Chart.yaml")


class Cluster(NamedTuple):
    """Objects that share their CRDs, and may name each other."""

    version: Version
    is_assumed: bool  # nobody named the version
    parts: list[list[Manifest]]  # the plain files' objects, and then each build's
    left_out: list[Manifest]  # those that a tree names but does not hold


class Contents:
    """A file that the user names is always judged. One that is found in a folder must be meant for us."""

    def __init__(
        self,
        paths: Sequence[str | Path],
        exclude: Sequence[str],
        overrides: Sequence[str],
        *,
        holds_all: bool = False,
    ) -> None:
        """`holds_all` is for a caller that reads the objects' bodies, which a long input would not keep."""
        self._read_source = read_source if holds_all else Store().read
        self._most_objects = limits.OBJECTS if holds_all else limits.CHECKED_OBJECTS
        self.problems: list[Diagnostic] = []
        self.skipped: dict[str, str] = {}  # the reason for each file
        self.unbuilt: dict[str, str] = {}  # and for each folder
        self._overrides = overrides
        self._ignored = Ignored(exclude)
        self._budget = Budget.for_manifests()
        self._roots: dict[Path, Path] = {}  # for each file that was found, the folder that was named
        self._named = {os.path.normpath(path) for path in paths}
        groups = without_vendored(list(self._walk(paths)), overrides)
        self._order = {source_name(file): at for at, file in enumerate(chain(*groups))}
        self._configs: list[Source] = []
        self._groups = [dict(self._read(files)) for files in groups]
        # A file that another extends, and that is no config by its own word, is checked as part of that one.
        self._layers = {file for source in self._configs for file in layer_files(source)}
        self.configs = [
            each for each in self._configs if not self._is_layer(each.name) or "apiVersion" in each.text
        ]
        self._versions: dict[Path, Version] | None = None
        self._is_ours = cache(lambda source: source.has(HEADER))

    def clusters(self, version: Version | None, crds: Sequence[Manifest]) -> Iterator[Cluster]:
        """Reading them completes `problems`, `skipped` and `unbuilt`."""
        for sources in self._groups:
            yield from self._clusters(sources, version, crds)
        self.problems.sort(
            key=lambda each: self._order.get(each.origin.source.name, -1) if each.origin else -1
        )

    def are_apart(self, one: Source, other: Source) -> bool:
        """Whether two files were found in folders side by side, as two apps' or two clusters' are."""
        first, second = Path(one.name), Path(other.name)
        if first not in self._roots or self._roots[first] != self._roots.get(second) or self._is_ours(one):
            return False
        return not (first.is_relative_to(second.parent) or second.is_relative_to(first.parent))

    def _walk(self, paths: Sequence[str | Path]) -> Iterator[Sequence[str | Path]]:
        """The files that are applied together: all that were named, but each tree of a fleet on its own."""
        together: dict[str, str | Path] = {}
        for path in paths:
            is_folder = path != STDIN and os.path.isdir(path)  # noqa: PTH112 - unlike pathlib's, it never raises
            groups: Sequence[Sequence[str | Path]] = self._files_in(Path(path)) if is_folder else [[path]]
            if len(groups) == 1:
                together |= {os.path.normpath(file): file for file in groups[0]}
            else:
                yield from groups
        for name in [each for each in self.skipped if os.path.normpath(each) in together]:
            del self.skipped[name]
        yield list(together.values())

    def _files_in(self, root: Path) -> list[list[Path]]:
        # Whoever names a folder that git ignores, such as a build's output, wants it read.
        above = (
            not self._ignored.by_git(root / "any.yaml", False, root.absolute().parent)
            or (root / ".git").exists()
        )

        def why_left_out(path: Path, is_folder: bool) -> str:
            if self._ignored.is_excluded(path, is_folder, root):
                return "--exclude names it"
            return "git ignores it" if self._ignored.by_git(path, is_folder, root, above) else ""

        groups = walk_clusters(root, self.problems, why_left_out, self.skipped)
        self._roots |= {
            file: root for files in groups for file in files if os.path.normpath(file) not in self._named
        }
        return groups

    def _read(self, files: Sequence[str | Path]) -> Iterator[tuple[Path, Source]]:
        """All but the configs."""
        for file in files:
            is_found = Path(file) in self._roots
            try:
                source = self._read_source(file, self._budget)
                if config := _as_config(source, is_found):
                    self._configs.append(config)
                else:
                    yield Path(file), source
            except InputError as error:
                if is_found and self._budget.left >= 0 and _is_other_text(Path(file)):
                    self.skipped[str(file)] = NO_MANIFEST
                else:
                    self.problems += error.diagnostics

    def _clusters(
        self, sources: dict[Path, Source], chosen: Version | None, crds: Sequence[Manifest]
    ) -> Iterator[Cluster]:
        clusters: dict[Version | None, Cluster] = {}

        def cluster_of(file: Path) -> Cluster:
            if (version := chosen or self._version_beside(file)) not in clusters:
                clusters[version] = Cluster(version or newest_version(), version is None, [[]], [])
            return clusters[version]

        for folder in sorted({file.parent for file in sources if file.parent.name == "manifests"}):
            cluster_of(folder / "any").left_out.extend(index_above(folder).left_out_objects())
        # A tree's own kustomization only lists its files, and kustomize is far slower at reading them.
        found = [
            file
            for file, source in sources.items()
            if file in self._roots and not (file.name in _BUILD_FILES and source.text.startswith(HEADER))
        ]
        if any(file.name in _BUILD_FILES for file in found):
            from gen.commands.builds import Builds

            roots = {self._roots[file] for file in found}
            builds = Builds(
                found, lambda path: any(self._ignored.by_git(path, False, root) for root in roots)
            )
            for folder, manifests in builds.run(lambda file: cluster_of(file).version):
                cluster_of(folder / "any").parts.append(manifests)
            self.problems += builds.problems
            self.unbuilt |= {str(folder): reason for folder, reason in builds.unbuilt.items()}
            taken = set(filter(builds.takes, found))
            spare = {file for file in found if file not in taken and builds.is_spare_patch(file)}
            self.skipped |= {str(file): "it is a patch that no kustomization names" for file in sorted(spare)}
            sources = {
                file: each for file, each in sources.items() if file not in taken and file not in spare
            }

        files: dict[int, tuple[Cluster, list[Source]]] = {}
        for file, source in self._manifest_files(sources):
            cluster = cluster_of(file)
            files.setdefault(id(cluster), (cluster, []))[1].append(source)
        for cluster, own in files.values():
            self._read_objects(cluster, own, crds)
        yield from clusters.values()

    def _read_objects(self, cluster: Cluster, sources: list[Source], crds: Sequence[Manifest]) -> None:
        """Plain sources stand before packed ones."""
        manifests, scan = cluster.parts[0], None
        for source in sources:
            if isinstance(source, PackedSource) and not scan:
                from gen.commands.scan import Scan

                scan = Scan(cluster.version, crds, list(chain(*cluster.parts)))
                scan.run([each for each in sources if isinstance(each, PackedSource)])
            try:
                if scan and scan.has(source):
                    scan.add(source, manifests, self.problems)
                else:
                    read_manifests(source, manifests, self.problems, self._most_objects)
            except InputError as error:
                self.problems += error.diagnostics

    def _manifest_files(self, sources: dict[Path, Source]) -> Iterator[tuple[Path, Source]]:
        empty: list[Path] = []
        folders = set()
        for file, source in sources.items():
            is_judged = file not in self._roots or source.has(HEADER) or file.suffix == ".conf"
            if self._is_layer(source.name):
                continue
            if _holds_nothing(source):
                empty.append(file)
            elif reason := "" if is_judged else why_foreign(source):
                self.skipped[source.name] = reason
            else:
                folders.add(file.parent)
                yield file, source
        # Among manifests, an empty file is what a failed command leaves. Elsewhere it is some other tool's.
        for file in empty:
            if file not in self._roots or (file.parent in folders and "values" not in file.name):
                self.problems.append(_nothing_in(sources[file].name))
            else:
                self.skipped[str(file)] = "it is empty"

    def _is_layer(self, name: str) -> bool:
        return bool(self._layers) and os.path.realpath(name) in self._layers

    def _version_beside(self, file: Path) -> Version | None:
        """That of the configs in the nearest folder above that has any, if they agree on a minor."""
        if self._versions is None:
            self._versions, pipeline = {}, Pipeline(self._overrides)
            for source in self.configs:
                with suppress(InputError):  # rendering it reports that
                    self._versions[Path(source.name).resolve()] = pipeline.load(source)[0].version
        for folder in Path(os.path.realpath(file)).parents if self._versions else ():
            if near := [each for config, each in self._versions.items() if config.is_relative_to(folder)]:
                return min(near) if len({each.series for each in near}) == 1 else None
        return None


def _as_config(source: Source, is_found: bool) -> Source | None:
    if isinstance(source, PackedSource):
        if source.size > limits.CONFIG_BYTES and source.has(r'(?m)^kind:|"kind":'):
            return None  # without unpacking all of it at once
        source = Source(source.name, source.text)
    return source if (is_surely_config if is_found else is_config)(source) else None


def _holds_nothing(source: Source) -> bool:
    """Whether a file has nothing but comments, empty documents and empty Lists."""
    if source.has(r"(?m)^metadata:\s+(name|labels|annotations):"):
        return False
    with suppress(InputError):
        return not any(True for document in plain_documents(source) for _ in list_items(document))
    return False


def _is_other_text(file: Path) -> bool:
    """Whether a file that we cannot decode is plainly neither a manifest nor a config."""
    with suppress(OSError):
        data = file.read_bytes().replace(b"\0", b"")
        return not any(word in data for word in (b"apiVersion", b"kind:", b"extends:", b"kubernetesVersion"))
    return False


def _nothing_in(name: str) -> Diagnostic:
    hint = f"did the command that writes it fail? If it may be empty, add --ignore {EMPTY_INPUT.id}"
    return Diagnostic(EMPTY_INPUT, "this holds no object and no config", Origin(Source(name)), hint)
