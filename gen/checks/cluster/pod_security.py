"""Workloads against the Pod Security level that their Namespace enforces."""

import re
from collections.abc import Iterator, Sequence

from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import error
from gen.kube.manifest import Manifest
from gen.kube.versions import Version
from gen.values.field import Field

POD_SECURITY = error(
    "pod-security",
    "The Pod Security level that a Namespace enforces forbids a workload's pods. The workload applies, and "
    "gets no pod. Waive this if the API server exempts it.",
)

_ENFORCE = "pod-security.kubernetes.io/enforce"


def check_pod_security(manifests: Sequence[Manifest], version: Version) -> Iterator[Diagnostic]:
    if not version.since("1.23"):
        return  # the labels do nothing yet, unless a feature gate is on
    namespaces = {each.identity.name: each for each in manifests if each.group_kind == ("", "Namespace")}
    enforcing: dict[str, Field | None] = {}  # the labels of each Namespace that was asked for
    for workload in manifests:
        name = workload.identity.namespace
        if workload.pod_path is None or name not in namespaces:
            continue
        if name not in enforcing:
            labels = namespaces[name].field["metadata"]["labels"]
            enforcing[name] = labels if labels[_ENFORCE].text in ("baseline", "restricted") else None
        if (enforced := enforcing[name]) and (pod := workload.pod) is not None:
            yield from _check_pod(pod, enforced, version.minor)


def _check_pod(pod: Field, labels: Field, server: int) -> Iterator[Diagnostic]:
    from gen.kube.pod_security import Policy, breaches

    level = labels[_ENFORCE]
    pinned = re.fullmatch(r"v1\.([0-9]{1,4})", labels[f"{_ENFORCE}-version"].text)
    policy = Policy(level.text == "restricted", min(int(pinned[1]), server) if pinned else server, server)
    for breach in breaches(pod, policy):
        yield breach.field.report(
            POD_SECURITY,
            f"the level {level.text} of Pod Security v1.{policy.version} forbids {breach.what}",
            f"{breach.fix}, or use a Namespace with a lower level",
            level.note("its Namespace enforces that level"),
        )
