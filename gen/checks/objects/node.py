"""The group node.k8s.io: RuntimeClasses."""

from collections.abc import Iterator

from gen.checks.objects.any_kind.metadata import check_labels
from gen.checks.objects.core.pod.resources import check_overhead
from gen.checks.objects.core.pod.scheduling import check_tolerations
from gen.checks.vocabulary import Scope, fields, since, unique, valid_name
from gen.diagnostics import Diagnostic
from gen.kube.names import dns_label_problem
from gen.values.field import Field


def _spelling(toleration: Field) -> str:
    return "{} {} {}:{}".format(*(toleration[key].text for key in ("key", "operator", "value", "effect")))


def _tolerations(tolerations: Field, scope: Scope) -> Iterator[Diagnostic]:
    yield from check_tolerations(tolerations, scope)
    yield from unique(tolerations, "toleration", _spelling)


_settings = fields(
    {
        "overhead": since(18, fields({"podFixed": check_overhead})),
        "scheduling": fields({"nodeSelector": check_labels, "tolerations": _tolerations}),
    }
)


def _runtime_class(body: Field, scope: Scope) -> Iterator[Diagnostic]:
    is_alpha = body["apiVersion"].text.endswith("alpha1")
    handler = body["spec"]["runtimeHandler"] if is_alpha else body["handler"]
    yield from valid_name(handler, dns_label_problem, "handler")
    yield from _settings(body["spec"] if is_alpha else body, scope)


CHECKS = {("node.k8s.io", "RuntimeClass"): _runtime_class}
