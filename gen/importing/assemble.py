"""One import, step by step."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from gen.config.layers import API_VERSION
from gen.diagnostics import Diagnostic, InputError
from gen.files.yaml import write_document
from gen.importing import addons, coredns, defaults
from gen.importing.cluster import Release, cluster_settings, release_of, waivers
from gen.importing.kubeadm import kubeadm_options
from gen.importing.kubelet import as_flags, kubelet_defaults, kubelet_options
from gen.importing.ledger import Ledger
from gen.importing.options import as_options
from gen.importing.own_pools import own_pools
from gen.importing.pools import node_pools
from gen.importing.pruning import HEADER
from gen.importing.reading import DNS, PROXY, Documents
from gen.importing.secrets import without_secrets
from gen.importing.twin import NOTICE, twin_settings
from gen.importing.workloads import carry_workloads
from gen.values.field import Field
from gen.values.origins import plain

_OWNER = "platform"  # as in the config that `init` prints
_TWIN_OWNER = "twin"  # another, so that neither config counts the other's objects as its own

# Settings that we would have carried over from the document that they belong in.
_HOMES = dict.fromkeys(
    (
        "clusterName",
        "controlPlaneEndpoint",
        "dns",
        "imageRepository",
        "kubernetesVersion",
        "networking",
        "proxy",
    ),
    "ClusterConfiguration",
) | dict.fromkeys(("localAPIEndpoint", "nodeRegistration", "skipPhases"), "InitConfiguration")


class Imported(NamedTuple):
    text: str
    diagnostics: list[Diagnostic]
    stand_ins: list[str]  # PATH=VALUE for each marked value, with which the rest can be checked


def import_config(
    files: Sequence[str], kubernetes_version: str | None = None, kubeadm: bool = False
) -> Imported:
    """With `kubeadm`, and for our own files, the config also renders kubeadm's files."""
    ledger = Ledger()
    try:
        documents = Documents(files, ledger)
        twin = twin_settings(documents.nodes, kubernetes_version, ledger) if documents.nodes else {}
    except InputError as error:
        raise InputError(map(without_secrets, [*ledger.diagnostics(), *error.diagnostics])) from None
    whole = kubeadm or bool(documents.own)
    if twin:
        config = {"apiVersion": API_VERSION, "owner": _TWIN_OWNER} | twin
    else:
        config = _config(documents, release_of(documents, kubernetes_version, ledger), whole, ledger)
    for document in documents.kubeadm:
        _list_the_rest(document, ledger)
    text = (NOTICE if twin else "") + write_document(plain(config))
    return Imported(text, list(map(without_secrets, ledger.diagnostics())), ledger.stand_ins)


def _config(documents: Documents, release: Release, whole: bool, ledger: Ledger) -> dict[str, Any]:
    installed = addons.installed(documents, ledger)
    cluster = cluster_settings(
        documents, release, (whole and not documents.own) or PROXY in installed, ledger
    )
    networking = cluster["networking"]
    found: dict[str, Any] = {}
    if PROXY in installed:
        found |= addons.kube_proxy(documents, release, networking, ledger)
    if DNS in installed:
        image, cluster["imageMirrors"] = coredns.coredns_image(
            documents, release, cluster["imageRepository"], ledger
        )
        domain = networking.get("dnsDomain", defaults.DNS_DOMAIN)
        found |= {"dns-image": image} | coredns.corefile_options(documents, domain, ledger)
    if documents["DeschedulerPolicy"]:
        found |= addons.descheduler(documents, ledger)

    filled_in = kubelet_defaults(release, networking)
    kubelet = _stated(kubelet_options(documents, release, filled_in, ledger))
    in_effect = {
        name: value
        for _, name, value in as_flags(Field(filled_in | kubelet.get("kubelet-config", {})), release)
        if value
    }
    in_effect |= kubelet.get("kubelet-flags", {}) | {"cloud-provider": "external"}
    if documents.own:
        pools, binary = own_pools(documents, release, ledger)
        kubelet |= _stated({"kubelet-binary": binary})
    else:
        pools = node_pools(
            documents, release, in_effect, bool(whole or kubelet or cluster["cloudProvider"]), ledger
        )
    if whole:
        for document in documents.kubeadm:
            _list_misplaced(document, ledger)
        found |= kubeadm_options(documents, release, installed, cluster, ledger)
    options = as_options(found | kubelet)
    if "eviction-plugins" in found:
        addons.mark_own_build(options, ledger)
    patches = carry_workloads(documents, release, cluster, options, ledger)
    return _stated(
        {
            "apiVersion": API_VERSION,
            "owner": _OWNER,
            "cluster": _stated(cluster),
            "nodePools": pools,
            "addons": options,
            "patches": patches,
            "checks": waivers(networking, ledger),
        }
    )


def _stated(mapping: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in mapping.items() if value}


def _list_misplaced(document: Field, ledger: Ledger) -> None:
    kind = document["kind"].text
    for field in list(ledger.rest(document, defaults.KUBEADM)):
        home = _HOMES.get(field.path, kind)
        if home != kind and not (
            kind == "JoinConfiguration" and field.path in ("skipPhases", "nodeRegistration")
        ):
            ledger.leave(field, f"kubeadm reads this only in its {home}")


def _list_the_rest(document: Field, ledger: Ledger) -> None:
    _list_misplaced(document, ledger)
    for field in list(ledger.rest(document, defaults.KUBEADM)):
        if field.path not in HEADER:
            ledger.leave(
                field,
                "not carried over",
                "with --kubeadm, the config takes these and renders kubeadm's files",
            )
