"""Tells a slip in the name of a built-in API group from the group of a custom resource."""

from collections.abc import Iterable

from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import error
from gen.schema.catalog import Kind
from gen.values.field import Field

MISSPELT_GROUP = error(
    "misspelt-group",
    "A built-in kind has an API group that looks misspelt, such as networking.k8.io. If the group is real, "
    "waive this or supply the CRD.",
)

_MOST_SLIPS = 2


def misspelt_group(api_version: Field, served: Iterable[Kind]) -> Diagnostic | None:
    """`served` are the built-in kinds of the object's name, so other kinds in a like group pass."""
    group = api_version.text.rpartition("/")[0]
    for kind in served:
        if _is_near(group.lower(), kind.api_version.rpartition("/")[0] or "core"):
            message = f"{group} is not the API group of {kind.name}"
            return api_version.report(MISSPELT_GROUP, message, f"did you mean {kind.api_version}?")
    return None


def _is_near(group: str, real: str) -> bool:
    if group.endswith(".x-k8s.io"):  # where Kubernetes's own projects keep their CRDs
        return False
    stem = real.removesuffix(".k8s.io")
    guesses = (stem, f"{stem}.io", f"{stem}.k8s", f"{stem}.kubernetes.io", f"{stem.partition('.')[0]}.k8s.io")
    return group in guesses or _is_within(group, f"{stem}.k8s.io", _MOST_SLIPS)


def _is_within(one: str, other: str, slips: int) -> bool:
    """Whether that many added, dropped or changed characters make them equal."""
    while one and other and one[0] == other[0]:
        one, other = one[1:], other[1:]
    rests = ((one[1:], other), (one, other[1:]), (one[1:], other[1:]))
    return one == other or (slips > 0 and any(_is_within(*rest, slips - 1) for rest in rests))
