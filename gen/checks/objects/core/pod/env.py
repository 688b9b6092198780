"""A container's environment."""

import re
from collections.abc import Iterator

from gen.checks.objects.core.pod.conditions import exactly_one_known, relaxed_by
from gen.checks.objects.core.pod.downward import env_field_ref, env_resource_ref
from gen.checks.objects.core.pod.paths import no_backsteps
from gen.checks.vocabulary import (
    Scope,
    each,
    exactly_one,
    fields,
    forbidden,
    optional_name,
    since,
    unique_in,
    valid_name,
)
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import warning
from gen.kube.names import data_key_problem, dns_label_problem, dns_subdomain_problem
from gen.values.field import Field

REPEATED_ENV = warning(
    "repeated-env", "A container sets a variable twice. The last value wins, and server-side apply fails."
)


def _strict_name_problem(name: str) -> str | None:
    if re.fullmatch(r"[-._a-zA-Z][-._a-zA-Z0-9]*", name):
        return data_key_problem(name) if name.startswith(".") else None
    return 'it may hold only letters, digits, "-", "_" and ".", and must not start with a digit'


def _relaxed_name_problem(name: str) -> str | None:
    valid = name.isascii() and name.isprintable() and "=" not in name
    return None if valid else 'it may hold only printable ASCII characters other than "="'


def _source_name_problem(name: str) -> str | None:
    """The server checks this name as it does a generateName, which may end in a dash."""
    return dns_subdomain_problem(name[:-2] + "a" if len(name) > 1 and name.endswith("-") else name)


def _no_value_beside(source: Field, _scope: Scope) -> Iterator[Diagnostic]:
    if source.parent is not None and source.parent.get("value"):
        yield from forbidden(source, "beside a value", "keep one of them")


def _repeats(variables: Field) -> Iterator[Diagnostic]:
    for fault in unique_in(variables, "name", "variable"):
        yield fault._replace(rule=REPEATED_ENV, hint="only the last value counts")


_name = relaxed_by(
    "RelaxedEnvironmentVariableValidation",
    30,
    32,
    strict=optional_name(_strict_name_problem, "variable name"),
    relaxed=optional_name(_relaxed_name_problem, "variable name"),
)
_key_ref = fields(
    {"name": valid_name(dns_subdomain_problem), "key": valid_name(data_key_problem, "key")},
    needs=("name", "key"),
)
_file_key_ref = fields(
    {"key": _name, "volumeName": valid_name(dns_label_problem), "path": no_backsteps},
    needs=("key", "volumeName", "path"),
)
_SOURCES = {
    "fieldRef": env_field_ref,
    "resourceFieldRef": env_resource_ref,
    "configMapKeyRef": _key_ref,
    "secretKeyRef": _key_ref,
    "fileKeyRef": since(35, _file_key_ref),
}
_source = fields(_SOURCES, exactly_one_known(_SOURCES, fileKeyRef=35), _no_value_beside)
_variables = each(fields({"name": _name, "valueFrom": _source}, needs=("name",)))
_whole_ref = fields({"name": valid_name(_source_name_problem)}, needs=("name",))

check_env_from = each(
    fields(
        {"prefix": _name, "configMapRef": _whole_ref, "secretRef": _whole_ref},
        exactly_one(("configMapRef", "secretRef")),
    )
)


def check_env(variables: Field, scope: Scope) -> Iterator[Diagnostic]:
    yield from _variables(variables, scope)
    yield from _repeats(variables)
