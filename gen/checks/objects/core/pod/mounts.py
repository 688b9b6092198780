"""How containers use the pod's volumes: as mounts, as block devices, and as files of variables."""

from collections.abc import Iterator

from gen.checks.objects.core.pod.paths import descending_path, no_backsteps
from gen.checks.vocabulary import Scope, each, fields, forbidden, pointer_choice, since, unique, word
from gen.diagnostics import Diagnostic, choices_hint
from gen.diagnostics.rules import CONFLICTING_FIELDS, INVALID_VALUE
from gen.kube.workloads import containers
from gen.values.field import Field

_CLAIMS = frozenset({"persistentVolumeClaim", "ephemeral"})


@word
def _one_sub_path(mount: Field) -> Iterator[Diagnostic]:
    if mount.mapping.get("subPathExpr") and mount["subPath"]:
        yield from forbidden(mount["subPathExpr"], "beside subPath", "keep one of them")


@word
def _recursive_read_only(mode: Field) -> Iterator[Diagnostic]:
    yield from pointer_choice(mode, ("Disabled", "IfPossible", "Enabled"), "a recursiveReadOnly mode")
    if mode.text in ("IfPossible", "Enabled") and mode.parent is not None:
        if not mode.parent["readOnly"]:
            yield from forbidden(mode, "on a writable mount", "add readOnly: true")
        if mode.parent["mountPropagation"].text not in ("", "None"):
            yield from forbidden(mode, "with mount propagation")


_MOUNT = {
    "subPath": descending_path,
    "subPathExpr": descending_path,
    "mountPropagation": pointer_choice(("None", "HostToContainer", "Bidirectional"), "a propagation"),
    "recursiveReadOnly": since(31, _recursive_read_only()),
}
check_mounts = each(fields(_MOUNT, _one_sub_path(), needs=("name", "mountPath")), mountPath="mount path")
check_devices = each(
    fields({"devicePath": no_backsteps}, needs=("name", "devicePath")),
    name="device",
    devicePath="device path",
)


def check_volume_uses(spec: Field, scope: Scope) -> Iterator[Diagnostic]:
    sources = _sources_by_name(spec)
    for container in containers(spec):
        for mount in container.each("volumeMounts"):
            if mount.mapping.get("name") not in sources:
                yield from _undefined(mount["name"], sources)
            if mount.mapping.get("mountPropagation") == "Bidirectional":
                yield from _needs_privilege(mount["mountPropagation"], container)
        if container.mapping.get("volumeDevices"):
            yield from _devices(container, sources)
        if scope.since(35):
            yield from _env_files(container, sources)


def _sources_by_name(spec: Field) -> dict[str, set[str]]:
    """The kind of each volume."""
    return {
        volume["name"].text: {key for key, value in volume.mapping.items() if value is not None} - {"name"}
        for volume in spec.each("volumes")
    }


def _undefined(name: Field, sources: dict[str, set[str]]) -> Iterator[Diagnostic]:
    if name and name.text not in sources:
        hint = choices_hint(name.text, sources) or "add it to the pod's volumes"
        yield name.report(INVALID_VALUE, f"the pod has no volume named {name.quoted}", hint)


def _needs_privilege(propagation: Field, container: Field) -> Iterator[Diagnostic]:
    if not container["securityContext"]["privileged"]:
        hint = "set securityContext.privileged, or use HostToContainer"
        yield propagation.report(CONFLICTING_FIELDS, "Bidirectional needs a privileged container", hint)


def _devices(container: Field, sources: dict[str, set[str]]) -> Iterator[Diagnostic]:
    for device in container["volumeDevices"]:
        name = device["name"]
        yield from _undefined(name, sources)
        if _CLAIMS.isdisjoint(sources.get(name.text, _CLAIMS)):
            yield name.report(
                CONFLICTING_FIELDS, f"{name.quoted} is no claim, so it cannot be a block device"
            )
        for mount in container["volumeMounts"]:
            yield from unique((mount["name"], name), "volume")
            yield from unique((mount["mountPath"], device["devicePath"]), "path")


def _env_files(container: Field, sources: dict[str, set[str]]) -> Iterator[Diagnostic]:
    for source in container.set_in_each("env", "valueFrom"):
        if source.get("fileKeyRef", "volumeName"):
            name = source["fileKeyRef"]["volumeName"]
            yield from _undefined(name, sources)
            if sources.get(name.text, set()) - {"emptyDir"}:
                yield name.report(CONFLICTING_FIELDS, "variables can be read only from an emptyDir volume")
