"""Programs that we know, checked wherever a container runs one: its flags, and what it would serve."""

import importlib
from collections.abc import Iterator, Sequence

from gen.checks.programs.discovery import find_programs
from gen.config import Config
from gen.diagnostics import Diagnostic
from gen.diagnostics.diagnostic import caused_by
from gen.kube.manifest import Manifest
from gen.kube.versions import Version

# The module whose `check` judges each program. It is imported when one is met.
PROGRAMS: dict[str, str] = {
    "coredns": "coredns",
    "descheduler": "descheduler",
    "fake-kubelet": "fake_kubelet",
    "k8s-dns-node-cache": "coredns",
    "kube-proxy": "kube_proxy",
    "kwok": "kwok",
    "lbex": "lbex",
}


def check_programs(
    manifests: Sequence[Manifest], version: Version, config: Config | None = None
) -> Iterator[Diagnostic]:
    """Each object has passed its own checks by now, so these trust the types."""
    for program in find_programs(manifests, PROGRAMS, version, config):
        module = importlib.import_module(f"{__name__}.{PROGRAMS[program.name]}")
        yield from caused_by(program.workload.addon, module.check(program))


def runs_program(manifest: Manifest) -> bool:
    """Whether `check_programs` without a config may find one in it."""
    pod = manifest.pod
    images = [] if pod is None else [each["image"].text for each in pod["spec"]["containers"]]
    return any(name in image for image in images for name in PROGRAMS)
