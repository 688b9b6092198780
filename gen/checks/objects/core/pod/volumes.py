"""A pod's volumes: their names, and one source for each."""

from collections.abc import Iterator

from gen.checks.objects.core.pod import files
from gen.checks.objects.core.pod.conditions import exactly_one_known, only_in_pods
from gen.checks.objects.core.pod.ephemeral import check_ephemeral
from gen.checks.objects.core.pod.paths import descending_path, no_backsteps
from gen.checks.objects.core.pod.resources import amount_of
from gen.checks.objects.core.pod.storage import STORAGE_SOURCES
from gen.checks.vocabulary import Check, each, fields, needing, required, since, valid_name, word
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import OUT_OF_RANGE
from gen.kube.names import dns_label_problem
from gen.values.field import Field


@word
def _size_limit(limit: Field) -> Iterator[Diagnostic]:
    if amount_of(limit.value) < 0:
        yield limit.report(OUT_OF_RANGE, f"it must be at least 0, not {limit.quoted}")


@word
def _image(source: Field) -> Iterator[Diagnostic]:
    return only_in_pods(required(source["reference"]), source)


_SOURCES: dict[str, Check] = {
    "emptyDir": fields({"sizeLimit": _size_limit()}),
    "hostPath": fields({"path": no_backsteps}, needs=("path",)),
    "gitRepo": fields({"directory": descending_path}, needs=("repository",)),
    "secret": files.check_secret,
    "persistentVolumeClaim": needing("claimName"),
    "downwardAPI": files.check_downward_api,
    "configMap": files.check_config_map,
    "projected": files.check_projected,
    **STORAGE_SOURCES,
    "ephemeral": since(21, check_ephemeral),
    "image": since(35, _image()),
}
_VOLUME = {"name": valid_name(dns_label_problem, "volume name"), **_SOURCES}

# A volume with no source is an emptyDir.
_one_source = exactly_one_known(_SOURCES, needed=False, ephemeral=21, image=35)

check_volumes = each(fields(_VOLUME, _one_source, needs=("name",)), name="volume name")
