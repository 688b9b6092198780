"""Objects that stand twice, and names that nothing defines. These need no config."""

from collections.abc import Iterator, Sequence

from gen.checks.objects.core.pod import UNDEFINED_PORT
from gen.diagnostics import Diagnostic, did_you_mean, quote
from gen.diagnostics.rules import error, warning
from gen.kube.manifest import Identity, Manifest
from gen.kube.priorities import SYSTEM_PRIORITIES
from gen.kube.workloads import containers, data_references
from gen.schema.catalog import Catalog
from gen.values.field import Field

DUPLICATE_OBJECT = error(
    "duplicate-object",
    "Two manifests describe one object. kubectl keeps only the last, and Kustomize refuses both. "
    "Between different files that are validated together it is a warning, as they may be for different "
    "clusters.",
)
UNDEFINED_REFERENCE = warning(
    "undefined-reference",
    "A pod or a binding names a ServiceAccount, ConfigMap, ConfigMap key or Role that is not in the same "
    "input. "
    "It must then exist in the cluster already.",
)
UNDEFINED_PRIORITY_CLASS = warning(
    "undefined-priority-class",
    "A pod names a PriorityClass that is neither built in nor in the same input. No pod is created until "
    "it exists.",
)

# What every cluster has.
_BUILT_IN = {
    ("ServiceAccount", "default"),
    ("ConfigMap", "kube-root-ca.crt"),
    ("ConfigMap", "extension-apiserver-authentication"),
    ("Role", "extension-apiserver-authentication-reader"),
    *(("PriorityClass", name) for name in SYSTEM_PRIORITIES),
}
_MOST_CANDIDATES = 200  # for a suggestion, which is a search


class _Objects:
    """The objects of an input by kind, namespace and name. No namespace is that of kubectl's context."""

    def __init__(self) -> None:
        self.by_scope: dict[tuple[str, str], dict[str, Manifest]] = {}

    def find(self, kind: str, namespace: str, name: str) -> Manifest | None:
        scopes = (
            self.by_scope.get((kind, each), {}) for each in (namespace, "", "" if namespace else "default")
        )
        return next((scope[name] for scope in scopes if name in scope), None)

    def missing(self, kind: str, namespace: str, name: Field) -> Iterator[Diagnostic]:
        if name and (kind, name.text) not in _BUILT_IN and not self.find(kind, namespace, name.text):
            known = self.by_scope.get((kind, namespace), {})
            hint = did_you_mean(name.text, known) if len(known) <= _MOST_CANDIDATES else ""
            rule = UNDEFINED_PRIORITY_CLASS if kind == "PriorityClass" else UNDEFINED_REFERENCE
            where = f" in {namespace}" if namespace else ""
            yield name.report(rule, f"nothing here defines the {kind} {name.quoted}{where}", hint)


def check_references(manifests: Sequence[Manifest], catalog: Catalog) -> Iterator[Diagnostic]:
    objects, first = _Objects(), dict[Identity, Manifest]()
    others = []
    for manifest in manifests:
        identity, kind = manifest.identity, catalog.kind(manifest.api_version, manifest.kind)
        if identity.namespace and kind and not kind.namespaced:
            identity = identity._replace(namespace="")
        if identity.name and (earlier := first.setdefault(identity, manifest)) is not manifest:
            yield _duplicate(manifest, earlier)
        if kind and identity.kind != "Node":
            objects.by_scope.setdefault(identity[1:3], {})[identity.name] = manifest
            others.append(manifest)
    pods = _pods_by_label(others)
    for manifest in others:
        field, namespace = manifest.field, manifest.identity.namespace
        if (pod := manifest.pod) is not None:
            yield from _pod_references(pod["spec"], namespace, objects)
        elif manifest.kind == "Service":
            yield from _target_ports(field["spec"], namespace, pods)
        elif manifest.kind == "RoleBinding" and field["roleRef"]["kind"].text == "Role":
            yield from objects.missing("Role", namespace, field["roleRef"]["name"])


def _duplicate(manifest: Manifest, earlier: Manifest) -> Diagnostic:
    name, before = (each.field["metadata"]["name"] for each in (manifest, earlier))
    apart = (
        not manifest.addon
        and name.origin
        and before.origin
        and name.origin.source is not before.origin.source
    )
    rule = DUPLICATE_OBJECT.as_warning() if apart else DUPLICATE_OBJECT
    where = f"the first is from {earlier.addon}" if earlier.addon else "the first is here"
    return name.report(rule, f"{manifest.identity} is defined twice", "", before.note(where))


def _pod_references(spec: Field, namespace: str, objects: _Objects) -> Iterator[Diagnostic]:
    yield from objects.missing(
        "ServiceAccount", namespace, spec["serviceAccountName"] or spec["serviceAccount"]
    )
    yield from objects.missing("PriorityClass", "", spec["priorityClassName"])
    for kind, name, reference in data_references(spec):
        # Secrets are mostly kept apart from manifests.
        if kind != "ConfigMap" or reference["optional"]:
            continue
        yield from objects.missing(kind, namespace, name)
        # Of one that a tree leaves out, only the name is known.
        if (found := objects.find(kind, namespace, name.text)) and (found.cause or not found.holds_secret):
            data, binary = found.field["data"].mapping, found.field["binaryData"].mapping
            for key in (reference["key"], *(item["key"] for item in reference["items"])):
                if key and key.text not in data and key.text not in binary:
                    message = f"the ConfigMap {quote(name.text)} has no key {key.quoted}"
                    keys = [*data, *binary] if len(data) + len(binary) <= _MOST_CANDIDATES else []
                    yield key.report(UNDEFINED_REFERENCE, message, did_you_mean(key.text, keys))


_PodsByLabel = dict[tuple[str, str, str], list[Field]]


def _pods_by_label(manifests: Sequence[Manifest]) -> _PodsByLabel:
    pods: _PodsByLabel = {}
    for manifest in manifests:
        if (pod := manifest.pod) is not None:
            for key, value in pod["metadata"]["labels"].mapping.items():
                pods.setdefault((manifest.identity.namespace, key, value), []).append(pod)
    return pods


def _target_ports(spec: Field, namespace: str, pods: _PodsByLabel) -> Iterator[Diagnostic]:
    named = [port["targetPort"] for port in spec["ports"] if port["targetPort"].text]
    selector = spec["selector"].mapping
    if not named or not selector:
        return
    fewest = min((pods.get((namespace, *label), []) for label in selector.items()), key=len)
    selected = [
        pod
        for pod in fewest[:_MOST_CANDIDATES]
        if selector.items() <= pod["metadata"]["labels"].mapping.items()
    ]
    names = {
        port["name"].text for pod in selected for each in containers(pod["spec"]) for port in each["ports"]
    }
    for target in named if selected and len(fewest) <= _MOST_CANDIDATES else ():
        if target.text not in names:
            message = f"the pods that this Service selects have no port named {target.quoted}"
            yield target.report(UNDEFINED_PORT, message, did_you_mean(target.text, names))
