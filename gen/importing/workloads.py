"""What was changed in the live CoreDNS and kube-proxy: as options, and the rest as a patch."""

import re
from typing import Any

from gen.diagnostics import InputError
from gen.diff.canonical import canonical
from gen.importing.cluster import Release
from gen.importing.defaults import REGISTRY
from gen.importing.ledger import Ledger
from gen.importing.options import addon_of, as_options, stock_objects
from gen.importing.patches import merge_patch
from gen.importing.reading import DNS, PROXY, Documents
from gen.importing.references import referring
from gen.kube.images import mirrored
from gen.kube.manifest import ADDON_LABEL, OWNER_LABEL, Manifest
from gen.values.field import Field
from gen.values.merge import merge, updated
from gen.values.origins import plain

_POD = ("spec", "template", "spec")
_EVERY_TAINT = {"operator": "Exists"}
_BOOKKEEPING = {
    "metadata": {"labels": dict.fromkeys((OWNER_LABEL, ADDON_LABEL))},
    "spec": {
        "template": {
            "metadata": {
                "annotations": dict.fromkeys(("genmanifests/checksum", "kubectl.kubernetes.io/restartedAt"))
            },
            # Old kubeadms wrote this label, which the addons have under its later name.
            "spec": {"nodeSelector": {"beta.kubernetes.io/os": None}},
        }
    },
}


def carry_workloads(
    documents: Documents, release: Release, cluster: dict[str, Any], addons: dict[str, Any], ledger: Ledger
) -> list[dict[str, Any]]:
    """Adds to the options in `addons` and to the mirrors of `cluster`, and returns the patches."""
    patches = []
    for name, document in documents.workloads.items():
        addon = addon_of("dns-image" if name == DNS else "proxy-mode")
        if addon not in addons or not document.at(*_POD, "containers", 0).mapping:
            ledger.leave_document(document, "it has no containers" if addon in addons else f"{name} is off")
            continue
        live = Field(canonical(Manifest(merge(plain(document.value), _BOOKKEEPING))))
        if not cluster["imageRepository"]:
            _leave_old_registry(live)
        given = {key: value for key, value in addons[addon].items() if key == "image"}
        try:
            stock = _rendered(addon, given, release, cluster)
            options = _pod_options(live, stock, document, ledger) | _container_options(live, stock, cluster)
            if name == DNS:
                options |= as_options({"dns-replicas": _replicas(live, stock, document, ledger)})[addon]
            elif name == PROXY and _EVERY_TAINT not in (live.at(*_POD, "tolerations").value or []):
                options |= as_options({"proxy-tolerates-all": False})[addon]
            ours = _rendered(addon, given | options, release, cluster)
        except InputError as error:
            fault = error.diagnostics[0]
            ledger.leave_document(
                document, f"it cannot be compared with ours, for a bad value at {fault.path}"
            )
            continue
        addons[addon] |= referring(options, name, ledger)
        if patch := merge_patch(_comparable(ours, ours, release), _comparable(live, ours, release)):
            target = {"kind": document["kind"].text, "name": name}
            patches.append({"target": target, "merge": referring(patch, name, ledger)})
    return patches


def _leave_old_registry(workload: Field) -> None:
    """It is frozen, and its images are on the new one."""
    container = workload.at(*_POD, "containers", 0)
    if container["image"].text:
        container.mapping["image"] = mirrored(container["image"].text, {"k8s.gcr.io": REGISTRY})


def _rendered(addon: str, options: dict[str, Any], release: Release, cluster: dict[str, Any]) -> Field:
    settings = {"kubernetesVersion": str(release.assumed), "controlPlaneEndpoint": "api.invalid"}
    settings |= {"imageRepository": cluster["imageRepository"]} if cluster["imageRepository"] else {}
    objects = stock_objects(settings, {addon: options})
    body = canonical(next(each for each in objects if each.pod is not None))
    image = Field(body).at(*_POD, "containers", 0, "image").text
    container = Field(body).at(*_POD, "containers", 0).mapping
    container["image"] = mirrored(image, cluster.get("imageMirrors") or {})
    return Field(body)


def _replicas(live: Field, stock: Field, document: Field, ledger: Ledger) -> Any:
    replicas = live["spec"].mapping.get("replicas", 1)
    if replicas == 0:
        ledger.leave(document["spec"]["replicas"], "the addon runs at least one pod")
    return None if replicas in (0, stock["spec"]["replicas"].value) else replicas


def _pod_options(live: Field, stock: Field, document: Field, ledger: Ledger) -> dict[str, Any]:
    pod, ours = live.at(*_POD), stock.at(*_POD)
    own, theirs = ours["tolerations"].value, [each.value for each in pod["tolerations"]]
    keys = [each["key"].text for each in pod["tolerations"]]
    if _EVERY_TAINT not in theirs and not any(key.startswith("node-role.kubernetes.io/") for key in keys):
        ledger.leave_document(
            document, "unlike this one, the addon's pods tolerate the control plane's taint"
        )
    selector, priority = ours["nodeSelector"].mapping, pod["priorityClassName"].value
    options = {
        "tolerations": []
        if _EVERY_TAINT in own and _EVERY_TAINT in theirs
        else [e for e in theirs if e not in own],
        "nodeSelector": {
            key: each.value for key, each in pod["nodeSelector"].items() if selector.get(key) != each.value
        },
        "priorityClassName": priority != ours["priorityClassName"].value and priority,
        "imagePullSecrets": [each["name"].text for each in pod["imagePullSecrets"]],
    }
    return {key: value for key, value in options.items() if value}


def _main_container(workload: Field, stock: Field) -> Field:
    name = stock.at(*_POD, "containers", 0, "name").text
    return next((each for each in workload.at(*_POD, "containers") if each["name"].text == name), Field(None))


def _container_options(live: Field, stock: Field, cluster: dict[str, Any]) -> dict[str, Any]:
    theirs, ours = _main_container(live, stock), _main_container(stock, stock)
    options: dict[str, Any] = {}
    if theirs and theirs["resources"].mapping != ours["resources"].mapping:
        options["resources"] = theirs["resources"].mapping
    if (image := theirs["image"].text) and image != ours["image"].text:
        (repository, _, tag), (usual, _, usual_tag) = (
            image.rpartition(":"),
            ours["image"].text.rpartition(":"),
        )
        mirrors = cluster.get("imageMirrors") or {}
        if tag == usual_tag and usual not in mirrors.values():  # so that it follows the cluster's version
            cluster["imageMirrors"] = mirrors | {usual: repository}
        else:
            options["image"] = image
            # A mirror would apply to it once more.
            cluster["imageMirrors"] = {
                key: to for key, to in mirrors.items() if mirrored(image, {key: to}) == image
            }
    key = "args" if ours["args"] else "command"
    words, own = [each.text for each in theirs[key]], ours[key].value
    added = words[len(own) :]
    if added and words[: len(own)] == own and all(re.match(r"--\w[\w.-]*=", each) for each in added):
        options["extraArgs"] = added
    return options


def _comparable(workload: Field, ours: Field, release: Release) -> Any:
    """Without what only options set, and with what the addons have on purpose beyond kubeadm's."""
    body = merge(workload.value, {"spec": {"replicas": None, "template": {"spec": {"tolerations": None}}}})
    pod, own = Field(body).at(*_POD).mapping, ours.at(*_POD).mapping
    later = {"affinity": "1.25", "priorityClassName": "1.17", "nodeSelector": "1.18"}
    for key in (key for key, minor in later.items() if key in own and not release.assumed.since(minor)):
        pod[key] = own[key] | Field(pod)[key].mapping if key == "nodeSelector" else pod.get(key, own[key])
    container, context = (
        _main_container(workload, ours),
        _main_container(ours, ours)["securityContext"].mapping,
    )
    if not container:
        return body
    theirs = container["securityContext"].mapping
    users = ("runAsNonRoot", "runAsUser", "runAsGroup")
    added = ("seccompProfile", *(() if theirs.keys() & set(users) else users))
    theirs = {key: context[key] for key in added if key in context} | theirs
    if Field(theirs).at("capabilities", "drop").value == ["all"]:  # kubeadm's old spelling
        theirs = updated(theirs, ("capabilities", "drop"), ["ALL"])
    pod["containers"] = [
        each | {"securityContext": theirs} if each is container.value else each for each in pod["containers"]
    ]
    return body
