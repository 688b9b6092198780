"""What is done to every addon's objects alike, so that no template has to remember it."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from gen.config import Config
from gen.config.model import recall
from gen.kube.images import mirrored
from gen.kube.manifest import (
    ADDON_LABEL,
    FAKE_LABEL,
    OWNER_LABEL,
    Identity,
    Manifest,
)
from gen.kube.workloads import REQUIRED_NODE_TERMS, containers, data_references
from gen.values.field import Field
from gen.values.merge import updated
from gen.values.origins import Text, derived, origin_of

if TYPE_CHECKING:
    from gen.config.memo import Memo

CHECKSUM = "genmanifests/checksum"

_OFF_FAKE_NODES = {"key": FAKE_LABEL, "operator": "NotIn", "values": ["true"]}


def finish_workloads(
    manifests: list[Manifest], config: Config, public: list[Manifest] | None = None
) -> list[Manifest]:
    """Mirrors images, keeps pods off fake nodes, and makes them restart when their configuration changes.

    `public` is the same objects, finished, with stand-ins for secrets. Checksums and names are then theirs.
    """
    has_fake_nodes = any(pool.fake for pool in config.pools) or any(
        FAKE_LABEL in each.field["data"]["NODE_TEMPLATE"].text  # of the nodes that fake-kubelet generates
        for each in manifests
        if each.kind == "ConfigMap"
    )
    data: dict[str, dict[Identity, Manifest]] = {}
    for each in public or manifests:
        if each.kind in ("ConfigMap", "Secret"):
            data.setdefault(each.addon, {})[each.identity] = each
    finished = []
    for position, manifest in enumerate(manifests):
        pod, addon = manifest.pod, config.known_addons.get(manifest.addon)
        if pod is not None and addon and isinstance(pod["spec"].value, dict):
            mirrors, avoids = config.cluster["imageMirrors"], has_fake_nodes and not addon.runs_on_fake_nodes
            manifest = recall(config.memo, _finished, manifest, mirrors, avoids, data.get(manifest.addon, {}))
            if manifest.kind == "Job" and addon.hashes_job_names and (name := manifest.identity.name):
                body = manifest.body
                hashed = public[position].identity.name if public else f"{name}-{_digest(body['spec'])[:10]}"
                manifest = manifest.with_body(_with(body, ("metadata", "name"), derived(hashed, name)))
        finished.append(manifest)
    return finished


def _finished(
    workload: Manifest, mirrors: dict[str, str], avoids_fake_nodes: bool, data: dict[Identity, Manifest]
) -> Manifest:
    path = workload.pod_path or ()
    template = _mirror_images(workload.field.at(*path).value, mirrors)
    if avoids_fake_nodes:
        template = _avoid_fake_nodes(template)
    return workload.with_body(updated(workload.body, path, _add_checksum(template, workload, data)))


def with_owner(manifests: list[Manifest], owner: str | None, memo: "Memo | None" = None) -> list[Manifest]:
    """Only an object's own labels change, never a selector or a pod template, so no pod restarts."""
    return manifests if owner is None else [recall(memo, _labelled, each, owner) for each in manifests]


def _labelled(manifest: Manifest, owner: str) -> Manifest:
    labels = Field(manifest.body)["metadata"]["labels"]
    ours = derived({**labels.mapping, OWNER_LABEL: owner, ADDON_LABEL: manifest.addon}, labels.value)
    return manifest.with_body(_with(manifest.body, ("metadata", "labels"), ours))


def _with(tree: Any, path: tuple[str, ...], value: Any) -> Any:
    """Sets a field, unless that would paper over a value of the wrong type, which the checks must see."""
    field = Field(tree)
    for key in path:
        if not isinstance(field.value, dict | None):
            return tree
        field = field[key]
    fits = isinstance(field.value, next(kind for kind in (list, dict, str) if isinstance(value, kind)) | None)
    return updated(tree, path, value) if fits else tree


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


class _Mirrored(Text):
    """An image that remembers which one it stands for."""

    __slots__ = ("source",)
    source: str

    @classmethod
    def of(cls, source: str, mirror: str) -> "_Mirrored":
        image = cls(mirror)
        image.source, image.origin = source, origin_of(source)
        return image


def image_sources(manifests: Sequence[Manifest]) -> Iterator[tuple[str, str]]:
    """Each container's image as it was before the mirrors, and as it is."""
    for pod in filter(None, (manifest.pod for manifest in manifests)):
        for image in (container["image"].text for container in containers(pod["spec"])):
            yield image.source if isinstance(image, _Mirrored) else image, image


def _mirror_images(pod: dict[str, Any], mirrors: dict[str, str]) -> dict[str, Any]:
    for group in ("initContainers", "containers"):
        for container in Field(pod)["spec"][group]:
            if (image := container["image"].text) and (mirror := mirrored(image, mirrors)) != image:
                pod = updated(pod, ("spec", group, container.key, "image"), _Mirrored.of(image, mirror))
    return pod


def _avoid_fake_nodes(pod: Any) -> Any:
    """Terms are alternatives, so each of them gets the requirement."""
    narrowed = [
        _with(
            term.value,
            ("matchExpressions",),
            [*(each.value for each in term["matchExpressions"]), _OFF_FAKE_NODES],
        )
        for term in Field(pod)["spec"].at(*REQUIRED_NODE_TERMS) or [Field({})]
    ]
    return _with(pod, ("spec", *REQUIRED_NODE_TERMS), narrowed)


def _add_checksum(pod: dict[str, Any], workload: Manifest, data: dict[Identity, Manifest]) -> Any:
    """Only the addon's own data counts, so that one addon's options never change another's bytes."""
    namespace = workload.identity.namespace
    read = {Identity("", kind, namespace, name.text) for kind, name, _ in data_references(Field(pod)["spec"])}
    contents = [
        [found.body.get(key) for key in ("data", "binaryData", "stringData")]
        for identity in sorted(read)
        if (found := data.get(identity))
    ]
    return _with(pod, ("metadata", "annotations", CHECKSUM), _digest(contents)) if contents else pod
