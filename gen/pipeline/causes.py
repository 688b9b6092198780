"""Which addons an object or a diagnostic belongs to, for patches and waivers that name one."""

import re
from collections.abc import Iterable, Iterator, Sequence

from gen.config import Config
from gen.diagnostics import Diagnostic, Rule, nearest, quote
from gen.kube.manifest import NAMESPACES, Manifest, NodeFile
from gen.pipeline.namespaces import is_supplied
from gen.values.field import Field

_IN_ADDON = re.compile(r"addons(?:\.([\w-]+)|\[([^]]+)\])")
_IN_KUBELET = re.compile(r"nodePools(?:\.[\w-]+|\[[^]]+\])\.kubelet\b")


def unknown_addon(name: Field, config: Config, rule: Rule) -> Iterator[Diagnostic]:
    """One that is turned off still counts, as a base layer speaks for clusters that differ."""
    names = sorted({*config.field["addons"].mapping, *(each.addon.name for each in config.addons)})
    if name.is_set and name.text not in names:
        near = nearest(name.text, names, cutoff=0)
        hint = f"did you mean {quote(near)}?" if near else "the config has no addons"
        yield name.report(rule, f"{name.quoted} is not an addon of this config", hint)


def addons_of(manifests: Sequence[Manifest], config: Config) -> list[set[str]]:
    """For each object. A Namespace is of the addon that defines it, or else of all that need it."""
    users: dict[str, set[str]] = {}
    for manifest in manifests:
        users.setdefault(manifest.identity.namespace, set()).add(manifest.addon)

    def of(manifest: Manifest) -> set[str]:
        if manifest.addon != NAMESPACES:
            return {manifest.addon}
        return (
            users.get(manifest.identity.name, set()) if is_supplied(manifest) else _asking(manifest, config)
        )

    return list(map(of, manifests))


def _asking(made: Manifest | NodeFile, config: Config) -> set[str]:
    return {enabled.addon.name for enabled in config.addons if enabled.cause == made.cause}


class Causes:
    """The addons that cause a diagnostic. A mistake between two addons is that of both."""

    def __init__(
        self, config: Config, manifests: Sequence[Manifest] = (), node_files: Iterable[NodeFile] = ()
    ) -> None:
        self._config = config
        self._subjects: dict[str, set[str]] = {}
        for manifest, addons in zip(manifests, addons_of(manifests, config), strict=True):
            self._subjects.setdefault(str(manifest.identity), set()).update(addons)
        for file in node_files:
            self._subjects[f"{file.path} of the pool {file.pool}"] = _asking(file, config)

    def of(self, found: Diagnostic, config_path: str) -> set[str]:
        """`config_path` is where its value was typed, which counts when no object tells more."""
        subjects = (found.subject, *(note.subject for note in found.notes))
        addons = {found.addon}.union(*(self._subjects.get(each, ()) for each in subjects)) - {""}
        if found.addon or found.subject in self._subjects:
            return addons
        if match := _IN_ADDON.match(config_path):
            addons.add(match[1] or match[2])
        elif _IN_KUBELET.match(config_path):
            addons.update(each.addon.name for each in self._config.addons if each.addon.configures_kubelets)
        return addons
