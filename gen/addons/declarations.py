"""What the core needs to know of addons, which it takes from their addon.yaml and never from their names."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from gen.addons.addon import Addon
from gen.addons.library import Library

_KUBEADM_FOLDER = "/etc/kubernetes/kubeadm/"


class Advertiser(NamedTuple):
    """The DaemonSets that write pools' extended resources to their Nodes."""

    name_prefix: str
    variable: str
    annotation: str


class Declarations:
    """Those of a built-in addon hold for its name, and so for a user's addon that replaces it."""

    def __init__(self, addons: Iterable[Addon] = ()) -> None:
        self.addons = list(dict.fromkeys(addons))
        for_kubelets = [addon for addon in self.addons if addon.configures_kubelets]
        self.kubelet_addons = list(dict.fromkeys(addon.name for addon in for_kubelets))
        self.kubelet_files = {
            output.node_file for addon in for_kubelets for output in addon.outputs if output.node_file
        }
        # A user's older addon may write these files too, and promises nothing by that.
        self.bootstrap_addons = {
            addon.name
            for addon in self.addons
            for output in addon.outputs
            if addon.built_in and (output.node_file or "").startswith(_KUBEADM_FOLDER)
        }
        self.advertisers = [
            Advertiser(found["namePrefix"], found["variable"], found["annotation"])
            for addon in self.addons
            if (found := addon.advertises_resources)
        ]
        self.tolerates_all_with = {
            addon.name: addon.tolerates_all_with for addon in self.addons if addon.tolerates_all_with
        }

    def __or__(self, other: "Declarations") -> "Declarations":
        return Declarations([*self.addons, *other.addons])


@cache
def built_in_declarations() -> Declarations:
    """For work with no config to name other addons."""
    return Declarations(Library().find().values())
