"""The programs that kubeadm installs, and the settings of kube-proxy and the descheduler."""

import re
from typing import Any

from gen.checks.documents.descheduler_policy.plugins import known_plugins
from gen.diagnostics import Diagnostic, did_you_mean
from gen.importing import defaults
from gen.importing.cluster import Release, advertised_address
from gen.importing.ledger import NOT_IMPORTED, Ledger
from gen.importing.options import addon_of, option_path
from gen.importing.pruning import Pruner
from gen.importing.reading import DNS, PROXY, Documents, text_of
from gen.schema.catalog import catalog_for, document_schema


def installed(documents: Documents, ledger: Ledger) -> list[str]:
    """Which of its two addons kubeadm would install. Without its config, those whose own files are here."""
    skipped = [
        ledger.take(phase).text
        for phase in documents.init["skipPhases"]
        if phase.text.split("/")[0] == "addon"
    ]
    names = []
    for name, section, kind in (
        (PROXY, "proxy", "KubeProxyConfiguration"),
        (DNS, "dns", "Corefile"),
    ):
        disabled = text_of(documents.cluster[section]["disabled"], ledger) == "true"
        if name in documents.workloads:  # it runs, whoever installed it
            names.append(name)
        elif documents.own:  # there, kubeadm's is off where ours is on
            note = rf"(?m)^#.*--skip-phases=\S*addon/{name}"  # all that v1beta2 can do
            if (
                disabled
                or f"addon/{name}" in skipped
                or any(re.search(note, each.text) for each in documents.own)
            ):
                names.append(name)
                message = f"our {name} is on, as kubeadm's is off, but node files do not hold its options"
                hint = "pass its ConfigMap and workload too; if another program does its work, remove it"
                ledger.found.append(Diagnostic(NOT_IMPORTED, message, hint=hint))
        elif disabled or {"addon", "addon/all", f"addon/{name}"} & set(skipped):
            if documents[kind]:
                ledger.leave_document(documents[kind], f"kubeadm's config turns {name} off")
        elif documents.cluster or documents.init or documents[kind]:
            names.append(name)
    if documents.cluster["dns"]["type"].text == "kube-dns":
        return [name for name in names if name != DNS]
    ledger.take(documents.cluster["dns"]["type"])
    return names


def kube_proxy(
    documents: Documents, release: Release, networking: dict[str, Any], ledger: Ledger
) -> dict[str, Any]:
    document, pod_subnet = documents["KubeProxyConfiguration"], networking.get("podSubnet", "")
    derived = _any_address((pod_subnet or networking.get("serviceSubnet", "")).partition(",")[0])
    config = Pruner(catalog_for(release.stated).schema("KubeProxyConfiguration"), ledger).settings(
        document,
        defaults.kube_proxy_defaults(release.assumed) | {"bindAddress": derived, "clusterCIDR": pod_subnet},
    )
    # kubeadm goes by the advertised address's family, and we by that of the subnets.
    address = advertised_address(documents)
    if address and not document["bindAddress"] and _any_address(address) != derived:
        config["bindAddress"] = _any_address(address)
    return {"proxy-mode": config.pop("mode", None), "proxy-config": config}


def _any_address(like: str) -> str:
    return "::" if ":" in like else "0.0.0.0"


def descheduler(documents: Documents, ledger: Ledger) -> dict[str, Any]:
    policy = documents["DeschedulerPolicy"]
    if policy["strategies"] or policy["apiVersion"].text.endswith("v1alpha1"):
        ledger.leave_document(policy, "no supported descheduler reads the v1alpha1 format")
        return {
            "eviction-policy": ledger.mark(
                option_path("eviction-policy"), "the policy in the v1alpha2 format", "null"
            )
        }
    entries = [entry for profile in policy["profiles"] for entry in profile["pluginConfig"]]
    foreign = [entry for entry in entries if entry["name"].text not in ("", *known_plugins())]
    pruner = Pruner(document_schema("DeschedulerPolicy", None), ledger, [each["args"] for each in foreign])
    found: dict[str, Any] = {"eviction-policy": pruner.settings(policy, defaults.DESCHEDULER)}
    # A slip of the pen stays undeclared, so that render points at it.
    names = dict.fromkeys(entry["name"].text for entry in foreign)
    if added := [name for name in names if not did_you_mean(name, sorted(known_plugins()))]:
        found["eviction-plugins"] = added
    return found


def mark_own_build(addons: dict[str, Any], ledger: Ledger) -> None:
    """No file names the image that has the policy's out-of-tree plugins."""
    name = addon_of("eviction-plugins")
    what = "your image with the out-of-tree plugins"
    addons[name]["image"] = ledger.mark(f"addons.{name}.image", what, "image.invalid/own:build")
