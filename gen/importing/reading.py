"""The documents that import understands, found in files, Lists and ConfigMaps."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from gen.diagnostics import Diagnostic, Origin, Source, did_you_mean, refusal
from gen.diagnostics.rules import INVALID_VALUE
from gen.files.text import Budget, read_source
from gen.importing.ledger import NOT_IMPORTED, Ledger
from gen.importing.secrets import holds_secret
from gen.kube.manifest import Manifest
from gen.sources.manifests import read_manifests
from gen.values.field import Document, Field
from gen.values.origins import origin_of

KUBEADM_KINDS = ("ClusterConfiguration", "InitConfiguration", "JoinConfiguration")
_KINDS = (*KUBEADM_KINDS, "KubeProxyConfiguration", "KubeletConfiguration", "DeschedulerPolicy")
# How each kind's apiVersion begins. Under another, the program does not take the document for its own.
_APIS = dict.fromkeys(KUBEADM_KINDS, "kubeadm.k8s.io/") | {
    "KubeProxyConfiguration": "kubeproxy.config.k8s.io/v1alpha1",
    "KubeletConfiguration": "kubelet.config.k8s.io/v1beta1",
    "DeschedulerPolicy": "descheduler/",
}
# What kubeadm calls its addons, in its phases and in the cluster.
PROXY, DNS = "kube-proxy", "coredns"
_WORKLOADS = (("DaemonSet", PROXY), ("Deployment", DNS))


class Documents:
    """Each kind's document, which is an unset field where there is none. Only JoinConfigurations add up."""

    def __init__(self, files: Sequence[str], ledger: Ledger) -> None:
        self._ledger = ledger
        self._by_kind: dict[str, Field] = {}
        self.joins: list[Field] = []
        budget = Budget.for_config()
        for file in files:
            for body in self._bodies(read_source(file, budget)):
                self._add(body)
        self.workloads = {name: self[kind] for kind, name in _WORKLOADS if self[kind]}
        if not self._by_kind and not self.joins:
            raise refusal(
                INVALID_VALUE,
                "there is nothing to import",
                Origin(Source(files[0])) if len(files) == 1 else None,
                f"import reads {', '.join(_KINDS)}, ConfigMaps that hold these or a Corefile, "
                "and the workloads of CoreDNS and kube-proxy",
            )
        self.cluster, self.init = self["ClusterConfiguration"], self["InitConfiguration"]
        self.kubeadm = [each for each in (self.cluster, self.init, *self.joins) if each]

    def __getitem__(self, kind: str) -> Field:
        return self._by_kind.get(kind, Field(None))

    def _bodies(self, source: Source) -> Iterator[Field]:
        manifests: list[Manifest] = []
        problems: list[Diagnostic] = []
        read_manifests(source, manifests, problems)
        self._ledger.found += [
            each._replace(rule=NOT_IMPORTED) if each.is_error else each for each in problems
        ]
        for manifest in manifests:
            yield Document(manifest.field.value, manifest.field["kind"].text[:60], Origin(source))

    def _add(self, document: Field) -> None:
        kind, api, metadata = document["kind"].text, document["apiVersion"], document["metadata"]
        if kind == "ConfigMap":
            self._unpack(document)
        elif kind in _APIS and api and not api.text.startswith(_APIS[kind]):
            reason = f"no program reads a {kind} under this apiVersion, so it is left out"
            hint = f"if it is meant to count, write {re.sub('/$', '/<version>', _APIS[kind])}"
            self._ledger.found.append(api.report(NOT_IMPORTED, reason, hint))
        elif any(kind == each for each, _ in _WORKLOADS):
            if (kind, metadata["name"].text) in _WORKLOADS and metadata["namespace"].text in (
                "",
                "kube-system",
            ):
                self._keep(kind, document)
            else:
                self._ledger.leave_document(document, "of workloads, import reads only kubeadm's two addons")
        elif kind == "JoinConfiguration":
            self.joins.append(document)
        elif kind in _KINDS:
            self._keep(kind, document)
        else:
            reason = "import does not read this kind" if kind else "this document has no kind"
            self._ledger.found.append(document.report(NOT_IMPORTED, reason, did_you_mean(kind, _KINDS)))

    def _keep(self, kind: str, field: Field) -> None:
        earlier = self[kind]
        if earlier and earlier.value != field.value:
            self._ledger.leave_document(earlier, f"a later {kind} replaces this one")
        self._by_kind[kind] = field

    def _unpack(self, config_map: Field) -> None:
        name = config_map["metadata"]["name"].text
        if not config_map["data"].mapping:
            self._ledger.leave_document(config_map, "it holds no data")
        for key, entry in config_map["data"].items():
            if key == "Corefile" and entry.text and name in (DNS, ""):
                self._keep("Corefile", entry)
            elif key == "kubeconfig.conf" and name.startswith(PROXY):
                for body in self._embedded(entry, name):
                    self._keep("kubeconfig", body)
            elif re.search(rf"""\bkind["']?\s*:\s*["']?(?:{"|".join(_KINDS)})\b""", entry.text):
                for body in self._embedded(entry, name):
                    if body["kind"].text != "ConfigMap":
                        self._add(body)
            elif key != "ClusterStatus":  # kubeadm's own bookkeeping
                self._ledger.leave(entry, "not a document that import reads")

    def _embedded(self, entry: Field, name: str) -> Iterator[Field]:
        file = entry.origin.source.name if entry.origin else ""
        return self._bodies(Source(f"{file}[{name}/{entry.key}]", entry.text))


def as_typed(field: Field) -> str:
    """A scalar's text: a version 1.30 is not 1.3."""
    value: Any = field.value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and (origin := origin_of(value)):
        return origin.source.line(origin.line)[origin.column - 1 :][: origin.length]
    return str(value).strip() if isinstance(value, str | int) else ""


def text_of(field: Field, ledger: Ledger) -> str:
    """A scalar setting. A secret, or anything else in its place, stays unaccounted for, and so is listed."""
    if isinstance(field.value, dict | list) or holds_secret(field.value):
        return ""
    return as_typed(ledger.take(field))


def extra_args(args: Field) -> Iterator[tuple[str, str, Field]]:
    """Each flag's name, value and field, from v1beta4's list or the map of earlier versions."""
    for name, field in args.items():
        if not isinstance(field.value, dict | list):
            yield name.lstrip("-"), as_typed(field), field
    for item in args:
        if item["name"].text and not isinstance(item["value"].value, dict | list):
            yield item["name"].text.lstrip("-"), as_typed(item["value"]), item
