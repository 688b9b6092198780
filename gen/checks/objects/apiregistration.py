"""The group apiregistration.k8s.io: APIServices."""

from collections.abc import Iterator

from gen.checks.vocabulary import (
    Scope,
    fields,
    forbidden,
    in_range,
    optional_name,
    port,
    required,
    valid_name,
)
from gen.diagnostics import Diagnostic, quote
from gen.diagnostics.rules import INVALID_NAME
from gen.kube.names import dns_subdomain_problem, service_name_problem
from gen.values.field import Field

_service = fields({"port": port()}, needs=("name", "namespace"))


def _api_service(api: Field, scope: Scope) -> Iterator[Diagnostic]:
    spec = api["spec"]
    if not spec:
        yield from required(spec)
        return
    group, version = spec["group"], spec["version"]
    problems = [
        *valid_name(version, service_name_problem, "API version"),
        *optional_name(group, dns_subdomain_problem, "API group"),
        *(() if version.text == "v1" else required(group)),
    ]
    yield from problems
    expected = f"{version.text}.{group.text}"
    for name in (api["metadata"]["name"], api["metadata"]["generateName"]):
        if name and name.text != expected and not problems:
            message = "an APIService is named after its version and group"
            yield name.report(INVALID_NAME, message, f"name it {quote(expected)}")
    for key, most in (("groupPriorityMinimum", 20000), ("versionPriority", 1000)):
        yield from in_range(spec[key], 1, most) if spec[key].is_set else required(spec[key])
    if spec["service"].is_set:
        yield from _service(spec["service"], scope)
        if spec["caBundle"] and spec["insecureSkipTLSVerify"]:
            yield from forbidden(spec["insecureSkipTLSVerify"], "together with a caBundle")
    else:
        for key in ("caBundle", "insecureSkipTLSVerify"):
            if spec[key]:
                yield from forbidden(spec[key], "without a service")


CHECKS = {("apiregistration.k8s.io", "APIService"): _api_service}
