"""Refusals that depend on more than the field: on a feature gate, or on being a Pod and not a template."""

from collections.abc import Collection, Iterable, Iterator

from gen.checks.vocabulary import Check, Scope, at_most_one, exactly_one
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import warning
from gen.values.field import Field

REFUSED_PODS = warning(
    "refused-pods", "The API server accepts the workload, but refuses the pods made from it."
)
NEEDS_GATE = warning(
    "needs-gate", "The API server refuses or drops this unless an alpha feature gate is turned on."
)


def is_bare_pod(field: Field) -> bool:
    return bool(field.root.mapping.get("kind") == "Pod")


def only_in_pods(found: Iterable[Diagnostic], field: Field) -> Iterator[Diagnostic]:
    """What the server refuses in a Pod and overlooks in a template."""
    for fault in found:
        if is_bare_pod(field):
            yield fault
        else:
            yield fault._replace(rule=REFUSED_PODS, message=f"its pods will be refused: {fault.message}")


def exactly_one_known(keys: Collection[str], *, needed: bool = True, **gated: int) -> Check:
    """One alternative. A `gated` one is dropped before its minor, unless its gate is on: it may be either."""

    def check(parent: Field, scope: Scope) -> Iterable[Diagnostic]:
        if [value is not None for key, value in parent.mapping.items() if key in keys] == [True]:
            return ()
        read = [key for key in keys if key not in gated or scope.since(gated[key])]
        excused = not needed or any(parent[key].is_set for key in gated)
        return at_most_one(parent, read) if excused else exactly_one(parent, read)

    return check


def relaxed_by(gate: str, alpha: int, default: int, *, strict: Check, relaxed: Check) -> Check:
    """A rule that a gate loosens: on request from the minor `alpha`, and for all from `default`."""

    def check(field: Field, scope: Scope) -> Iterable[Diagnostic]:
        if scope.minor >= default:
            return relaxed(field, scope)
        if scope.minor < alpha:
            return strict(field, scope)
        if found := list(relaxed(field, scope)):
            return found
        return [
            fault._replace(rule=NEEDS_GATE, message=f"{fault.message} without the feature gate {gate}")
            for fault in strict(field, scope)
        ]

    return check
