"""The downward API: what a pod may read about itself, in variables and in files."""

import re
from collections.abc import Iterator

from gen.checks.objects.core.pod.resources import amount_of
from gen.checks.vocabulary import Scope, choice, fields, word
from gen.diagnostics import Diagnostic, listed
from gen.diagnostics.rules import INVALID_NAME, INVALID_VALUE
from gen.kube.names import label_key_problem
from gen.values.field import Field

_IDENTITY = ("metadata.name", "metadata.namespace", "metadata.uid")
_FILE_PATHS = (*_IDENTITY, "metadata.labels", "metadata.annotations")
_ENV_PATHS = (
    *_IDENTITY,
    "spec.nodeName",
    "spec.serviceAccountName",
    "status.hostIP",
    "status.podIP",
    "status.podIPs",
)
_RESOURCES = tuple(
    f"{bound}.{name}" for bound in ("limits", "requests") for name in ("cpu", "memory", "ephemeral-storage")
)
_CPU_DIVISORS = ("1m", "1")
_BYTE_DIVISORS = ("1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei")


@word
def _field_path(path: Field, choices: tuple[str, ...]) -> Iterator[Diagnostic]:
    if path.text in choices:
        return
    if entry := re.fullmatch(r"metadata\.(labels|annotations)\['(.*)'\]", path.text):
        if problem := label_key_problem(entry[2] if entry[1] == "labels" else entry[2].lower()):
            yield path.report(INVALID_NAME, f"the key in {path.quoted} is not valid", problem)
    else:
        keyed = ("metadata.labels['KEY']", "metadata.annotations['KEY']")
        yield from choice(path, (*choices, *keyed), "a field that a pod can read here")


def _env_field_path(path: Field, scope: Scope) -> Iterator[Diagnostic]:
    if path.text != "spec.host":  # the old name of spec.nodeName
        yield from _field_path(path, (*_ENV_PATHS, "status.hostIPs") if scope.since(28) else _ENV_PATHS)


def _resource(resource: Field, scope: Scope) -> Iterator[Diagnostic]:
    if not (scope.since(20) and resource.text.startswith(("limits.hugepages-", "requests.hugepages-"))):
        yield from choice(resource, _RESOURCES, "a resource that a pod can read")


def _divisor(reference: Field, _scope: Scope) -> Iterator[Diagnostic]:
    divisor = reference["divisor"]
    choices = _CPU_DIVISORS if reference["resource"].text.endswith(".cpu") else _BYTE_DIVISORS
    if divisor and amount_of(divisor.value) not in (0, *map(amount_of, choices)):
        hint = f"use {listed(choices, 'or')}"
        yield divisor.report(INVALID_VALUE, f"{divisor.quoted} is not a divisor for this resource", hint)


_API_VERSION = {"apiVersion": choice(("v1",), "an API version of pods")}

env_field_ref = fields({**_API_VERSION, "fieldPath": _env_field_path}, needs=("fieldPath",))
file_field_ref = fields({**_API_VERSION, "fieldPath": _field_path(_FILE_PATHS)}, needs=("fieldPath",))
env_resource_ref = fields({"resource": _resource}, _divisor, needs=("resource",))
file_resource_ref = fields({"resource": _resource}, _divisor, needs=("containerName", "resource"))
