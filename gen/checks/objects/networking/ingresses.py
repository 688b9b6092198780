"""Ingresses and IngressClasses."""

import re
from collections.abc import Iterator

from gen.checks.vocabulary import (
    Check,
    Scope,
    at_most_one,
    choice,
    each,
    exactly_one,
    fields,
    forbidden,
    optional_name,
    port,
    port_or_name,
    required,
    since,
    valid_name,
)
from gen.diagnostics import Diagnostic, quote
from gen.diagnostics.rules import CONFLICTING_FIELDS, INVALID_VALUE, REQUIRED_FIELD
from gen.kube import names
from gen.values.field import Field

_CLASS_ANNOTATION = "kubernetes.io/ingress.class"
_PATH_TYPES = ("Exact", "Prefix", "ImplementationSpecific")
_UNCLEAN_PATH = re.compile(r"//|%2[fF]|/\.\.?(?:/|\Z)")

_reference = fields(
    {
        "apiGroup": valid_name(names.dns_subdomain_problem, "API group"),
        "kind": valid_name(names.path_segment_problem, "kind"),
        "name": valid_name(names.path_segment_problem),
    },
    needs=("kind", "name"),
)


def _is_beta(field: Field) -> bool:
    return field.root["apiVersion"].text.endswith("beta1")


def _service(service: Field, scope: Scope) -> Iterator[Diagnostic]:
    syntax = names.dns_label_problem if scope.since(36) else names.service_name_problem
    yield from valid_name(service["name"], syntax, "Service name")
    name, number = service["port"]["name"], service["port"]["number"]
    if name and number:
        yield from at_most_one(service["port"], ("name", "number"))
    elif name:
        yield from valid_name(name, names.port_name_problem, "port name")
    elif number.is_set:
        yield from port(number)
    else:
        yield service["port"].report(REQUIRED_FIELD, "the port needs a name or a number")


_stable_backend = fields({"service": _service, "resource": _reference}, exactly_one(("service", "resource")))


def _backend(backend: Field, scope: Scope) -> Iterator[Diagnostic]:
    if not _is_beta(backend):
        yield from _stable_backend(backend, scope)
    elif backend["resource"].is_set:
        yield from _reference(backend["resource"], scope)
        if backend["serviceName"]:
            yield from at_most_one(backend, ("serviceName", "resource"))
    else:
        yield from valid_name(backend["serviceName"], names.service_name_problem, "Service name")
        yield from port_or_name(backend["servicePort"])


def _path(entry: Field, scope: Scope) -> Iterator[Diagnostic]:
    path, path_type = entry["path"], entry["pathType"]
    yield from choice(path_type, _PATH_TYPES, "a path type", needed=not _is_beta(entry))
    is_literal = path_type.text in ("Exact", "Prefix")
    if is_literal and not path:
        yield from required(path, "write / for every path")
    elif path and not path.text.startswith("/"):
        yield path.report(INVALID_VALUE, f'{path.quoted} does not start with "/"')
    elif is_literal and (unclean := _UNCLEAN_PATH.search(path.text)):
        yield path.report(
            INVALID_VALUE, f"a path of the type {path_type.text} cannot hold {quote(unclean[0])}"
        )
    yield from _backend(entry["backend"], scope)


def _host_problem(host: str) -> str | None:
    if "*" in host.removeprefix("*."):
        return "a wildcard stands for the whole first label, as in *.example.com"
    return names.dns_subdomain_problem(host.replace("*", "a"))


def _rule_host_problem(host: str) -> str | None:
    if re.fullmatch(r"(?:[0-9]+\.){3}[0-9]+", host) and all(float(part) < 256 for part in host.split(".")):
        return "it cannot be an IP address; leave it out to match every host"
    return _host_problem(host)


def _rule(rule: Field, scope: Scope) -> Iterator[Diagnostic]:
    yield from optional_name(rule["host"], _rule_host_problem, "host")
    if rule["http"].is_set and not ("*" in rule["host"].text and _is_beta(rule)):
        yield from fields({"paths": each(_path)}, needs=("paths",))(rule["http"], scope)


def _tls(tls: Field, _scope: Scope) -> Iterator[Diagnostic]:
    if not _is_beta(tls):
        yield from optional_name(tls["secretName"], names.dns_subdomain_problem, "Secret name")


_spec = fields(
    {
        "backend": _backend,
        "defaultBackend": _backend,
        "ingressClassName": valid_name(names.dns_subdomain_problem, "class name"),
        "rules": each(_rule),
        "tls": each(fields({"hosts": since(18, each(valid_name(_host_problem, "host")))}, _tls)),
    }
)


def _ingress(ingress: Field, scope: Scope) -> Iterator[Diagnostic]:
    spec, annotations = ingress["spec"], ingress["metadata"]["annotations"]
    yield from _spec(spec, scope)
    default = spec["backend" if _is_beta(ingress) else "defaultBackend"]
    if not spec["rules"] and not default.is_set:
        yield spec.report(REQUIRED_FIELD, f"an Ingress needs rules or a {default.key}")
    annotation, name = annotations[_CLASS_ANNOTATION], spec["ingressClassName"]
    may_both_stand = scope.since(27) and annotation.text == name.text
    if name.is_set and _CLASS_ANNOTATION in annotations.mapping and not may_both_stand:
        fault = "differs from" if scope.since(27) else "cannot stand beside"
        message = f"the annotation {_CLASS_ANNOTATION} {fault} ingressClassName"
        yield annotation.report(
            CONFLICTING_FIELDS, message, "remove the annotation", name.note("it is set here")
        )


def _controller_problem(name: str) -> str | None:
    return names.controller_name_problem(name, 250)


def _parameters(parameters: Field, scope: Scope) -> Iterator[Diagnostic]:
    yield from _reference(parameters, scope)
    if not scope.since(22):
        return
    reach = parameters["scope"]
    yield from choice(reach, ("Cluster", "Namespace"), "a scope", needed=reach.is_set)
    if reach.text == "Namespace":
        yield from valid_name(parameters["namespace"], names.dns_label_problem, "namespace")
    else:
        yield from forbidden(parameters["namespace"], "unless the scope is Namespace")


def _ingress_class(body: Field, scope: Scope) -> Iterator[Diagnostic]:
    spec = body["spec"]
    yield from valid_name(spec["controller"], _controller_problem, "controller name")
    if spec["parameters"].is_set:
        yield from _parameters(spec["parameters"], scope)


CHECKS: dict[tuple[str, str], Check] = {
    ("extensions", "Ingress"): _ingress,
    ("networking.k8s.io", "Ingress"): _ingress,
    ("networking.k8s.io", "IngressClass"): _ingress_class,
}
