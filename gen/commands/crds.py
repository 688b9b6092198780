"""`--crds`: definitions that are kept apart from the manifests which they describe."""

import os
from collections.abc import Sequence
from pathlib import Path

from gen.commands.folders import walk_clusters
from gen.diagnostics import Diagnostic, InputError, Origin, Source
from gen.diagnostics.rules import EMPTY_INPUT
from gen.files.text import STDIN, Budget, read_source, source_name
from gen.kube.crds import CRD
from gen.kube.manifest import Manifest
from gen.sources.manifests import read_manifests


def read_crds(paths: Sequence[str | Path]) -> tuple[list[Manifest], list[Diagnostic]]:
    """The CRDs in files and folders, and what kept us from reading them. Other objects are passed over."""
    crds: list[Manifest] = []
    problems: list[Diagnostic] = []
    budget = Budget.for_manifests()
    for path in paths:
        before = len(crds), len(problems)
        is_folder = path != STDIN and os.path.isdir(path)  # noqa: PTH112 - unlike pathlib's, it never raises
        groups: Sequence[Sequence[str | Path]] = (
            walk_clusters(Path(path), problems) if is_folder else [[path]]
        )
        for file in (file for group in groups for file in group):
            objects: list[Manifest] = []
            try:
                if CRD[1] in (source := read_source(file, budget)).text:
                    read_manifests(source, objects, [])
            except InputError as error:
                problems += error.diagnostics
            crds += (each for each in objects if each.group_kind == CRD)
        if before == (len(crds), len(problems)):
            origin, hint = (
                Origin(Source(source_name(path))),
                "--crds takes what kubectl get crd -o yaml prints",
            )
            problems.append(Diagnostic(EMPTY_INPUT, "this holds no CustomResourceDefinition", origin, hint))
    return crds, problems
