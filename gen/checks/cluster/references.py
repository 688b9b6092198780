"""Objects that stand twice, and names that nothing defines. These need no config."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache

from gen.checks.cluster.links import Links, Need, links_of
from gen.checks.objects.core.pod import UNDEFINED_PORT
from gen.diagnostics import Diagnostic, did_you_mean, quote
from gen.diagnostics.rules import error, warning
from gen.kube.manifest import Identity, Manifest
from gen.kube.priorities import SYSTEM_PRIORITIES
from gen.schema.catalog import Catalog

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
NAMED_BY_OTHERS = ("ConfigMap", "ServiceAccount", "Role", "PriorityClass")

_LinksOf = Callable[[Manifest], Links]


class _Objects:
    """The objects of an input by kind, namespace and name. No namespace is that of kubectl's context."""

    def __init__(self, links: _LinksOf) -> None:
        self.by_scope: dict[tuple[str, str], dict[str, Manifest]] = {}
        self._keys = lru_cache(1024)(lambda config_map: dict.fromkeys(links(config_map).offers))

    def find(self, kind: str, namespace: str, name: str) -> Manifest | None:
        scopes = (
            self.by_scope.get((kind, each), {}) for each in (namespace, "", "" if namespace else "default")
        )
        return next((scope[name] for scope in scopes if name in scope), None)

    def check(self, need: Need, holder: Manifest) -> Iterator[Diagnostic]:
        kind, name, keys = need
        namespace = "" if kind == "PriorityClass" else holder.identity.namespace
        found = self.find(kind, namespace, name.text)
        if not found and (kind, name.text) not in _BUILT_IN:
            known = self.by_scope.get((kind, namespace), {})
            hint = did_you_mean(name.text, known) if len(known) <= _MOST_CANDIDATES else ""
            rule = UNDEFINED_PRIORITY_CLASS if kind == "PriorityClass" else UNDEFINED_REFERENCE
            where = f" in {namespace}" if namespace else ""
            yield name.report(holder, rule, f"nothing here defines the {kind} {name.quoted}{where}", hint)
        # Of one that a tree leaves out, only the name is known.
        if keys and found and (found.cause or not found.holds_secret):
            offered = self._keys(found)
            for key in (each for each in keys if each.text not in offered):
                message = f"the ConfigMap {quote(name.text)} has no key {key.quoted}"
                hint = did_you_mean(key.text, offered) if len(offered) <= _MOST_CANDIDATES else ""
                yield key.report(holder, UNDEFINED_REFERENCE, message, hint)


def check_references(
    manifests: Sequence[Manifest], catalog: Catalog, links: _LinksOf = links_of
) -> Iterator[Diagnostic]:
    """This reads no object's body but through `links`."""
    objects, first = _Objects(links), dict[Identity, Manifest]()
    others = []
    for manifest in manifests:
        identity, kind = manifest.identity, catalog.kind(manifest.api_version, manifest.kind)
        if identity.namespace and kind and not kind.namespaced:
            identity = identity._replace(namespace="")
        if identity.name and (earlier := first.setdefault(identity, manifest)) is not manifest:
            yield _duplicate(manifest, earlier, links)
        if kind and identity.kind in NAMED_BY_OTHERS:
            objects.by_scope.setdefault(identity[1:3], {})[identity.name] = manifest
        elif kind and (manifest.pod_path is not None or identity.kind in ("Service", "RoleBinding")):
            others.append(manifest)
    first.clear()
    pods = _pods_by_label(others, links)
    for manifest in others:
        own = links(manifest)
        for need in own.needs:
            yield from objects.check(need, manifest)
        if own.target_ports and own.labels:
            yield from _target_ports(manifest, own, pods)


def _duplicate(manifest: Manifest, earlier: Manifest, links: _LinksOf) -> Diagnostic:
    name, before = links(manifest).name, links(earlier).name
    apart = (
        not manifest.addon
        and name.origin
        and before.origin
        and name.origin.source is not before.origin.source
    )
    rule = DUPLICATE_OBJECT.as_warning() if apart else DUPLICATE_OBJECT
    where = f"the first is from {earlier.addon}" if earlier.addon else "the first is here"
    message = f"{manifest.identity} is defined twice"
    return name.report(manifest, rule, message, "", before.note(earlier, where))


# For each namespace, key and value, the number of each workload with that label, and its ports' names.
_PodsByLabel = dict[str, list[tuple[int, tuple[str, ...]]]]


def _labels(manifest: Manifest, labels: Iterable[tuple[str, str]]) -> list[str]:
    """One text takes a third of the memory of three."""
    return [f"{manifest.identity.namespace}\0{key}\0{value}" for key, value in labels]


def _pods_by_label(manifests: Sequence[Manifest], links: _LinksOf) -> _PodsByLabel:
    """Only for the labels of the Services that give a port by name."""
    pods: _PodsByLabel = {}
    for service in (each for each in manifests if each.kind == "Service"):
        if (own := links(service)).target_ports:
            pods |= {label: [] for label in _labels(service, own.labels)}
    shared: dict[tuple[str, ...], tuple[str, ...]] = {}
    for number, manifest in enumerate(manifests if pods else ()):
        if manifest.pod_path is not None:
            own = links(manifest)
            pod = number, shared.setdefault(own.offers, own.offers)
            for label in filter(pods.__contains__, _labels(manifest, own.labels)):
                pods[label].append(pod)
    return pods


def _target_ports(service: Manifest, own: Links, pods: _PodsByLabel) -> Iterator[Diagnostic]:
    fewest, *others = sorted((pods[label] for label in _labels(service, own.labels)), key=len)
    if len(fewest) > _MOST_CANDIDATES:
        return
    selected = [
        pod for pod in fewest if all(bisect_left(each, pod) < bisect_right(each, pod) for each in others)
    ]
    names = {name for _, ports in selected for name in ports}
    for target in own.target_ports if selected else ():
        if target.text not in names:
            message = f"the pods that this Service selects have no port named {target.quoted}"
            yield target.report(service, UNDEFINED_PORT, message, did_you_mean(target.text, names))
