"""kubeadm's kinds: which release reads a document, and its schema and rules there."""

from collections.abc import Iterator
from typing import NamedTuple

from gen.checks.documents.discovery import Found
from gen.checks.documents.kubeadm import cluster, nodes
from gen.checks.documents.kubeadm.values import stated_release
from gen.checks.vocabulary import Check, Scope
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import INVALID_VALUE, NEEDS_VERSION
from gen.kube.versions import Version
from gen.schema.catalog import catalog_for, oldest_version

_GROUP = "kubeadm.k8s.io"


class _Format(NamedTuple):
    """Minors of Kubernetes 1. None is no end."""

    first: int
    last_written: int | None  # the schema of this minor has its fields
    last_read: int | None


_FORMATS = {
    "v1beta1": _Format(13, 21, 21),  # v1beta2 only added to it
    "v1beta2": _Format(15, 21, 26),
    "v1beta3": _Format(22, 30, 36),
    "v1beta4": _Format(31, None, None),
}
_RULES: dict[str, Check] = {
    "ClusterConfiguration": cluster.check,
    "InitConfiguration": nodes.check_init,
    "JoinConfiguration": nodes.check_join,
    "ResetConfiguration": nodes.check_reset,
    "UpgradeConfiguration": nodes.check_upgrade,
}


def check(found: Found) -> Iterator[Diagnostic]:
    document, kind = found.field, found.group_kind[1]
    header = document["apiVersion"]
    name = header.text.rpartition("/")[2]
    known = _FORMATS.get(name)
    release = _reader(found, known)
    if kind in ("ResetConfiguration", "UpgradeConfiguration") and name != "v1beta4":
        yield header.report(INVALID_VALUE, f"{header.quoted} has no {kind}", f"use {_GROUP}/v1beta4")
    elif known is None:
        yield header.report(INVALID_VALUE, f"{header.quoted} is not read", f"use {_written_by(release)}")
    elif not known.first <= release.minor <= (known.last_read or release.minor):
        hint = f"use {_written_by(release)}"
        if release.minor > known.first:
            hint += f"; `kubeadm config migrate` of 1.{known.last_read} converts the file"
        yield header.report(NEEDS_VERSION, f"kubeadm {release.series} does not read {name}", hint)
    else:
        fields_of = Version(1, min(release.minor, known.last_written or release.minor))
        if problems := catalog_for(fields_of).schema(kind).check(document):
            yield from (_in_format(each, name) for each in problems)
        else:
            yield from _RULES[kind](document, Scope(release))


def _reader(found: Found, known: _Format | None) -> Version:
    """Where the user named no release, it is the document's own, or the last that could read it."""
    if not found.is_assumed or known is None:
        return found.kubernetes
    if stated := stated_release(found.field["kubernetesVersion"]):
        minor = stated.minor
    else:
        minor = max(cluster.last_minor_with(found.field["featureGates"], found.kubernetes.minor), known.first)
    # A kubeadm also sets up the minor before its own, so its file may be in the next minor's format.
    minor = max(minor + (minor + 1 == known.first), oldest_version().minor)
    return Version(1, minor if stated else min(minor, known.last_read or minor))


def _written_by(release: Version) -> str:
    return f"{_GROUP}/{max(name for name, each in _FORMATS.items() if each.first <= release.minor)}"


def _in_format(found: Diagnostic, name: str) -> Diagnostic:
    """The schema counts releases, but most fields come and go with a format."""
    if found.rule is NEEDS_VERSION:
        key = found.message.partition(" exists only")[0]
        return found._replace(message=f"this kubeadm's {name} has no {key}", hint=found.message)
    if found.path.endswith(("extraArgs", "kubeletExtraArgs")) and found.message.startswith("expected"):
        form = "[{name: v, value: '2'}]" if name == "v1beta4" else "{v: '2'}"
        return found._replace(hint=f"{name} takes flags like {form}")
    return found


CHECKS = {(_GROUP, kind): check for kind in _RULES}
