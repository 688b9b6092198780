"""A valid config, and what follows from it."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from gen.addons.addon import Addon
from gen.addons.declarations import Declarations
from gen.config.made_texts import MadeFrom
from gen.config.settings import PoolSettings, Settings
from gen.diagnostics import Origin, Source
from gen.kube.flags import flag_name, flags
from gen.kube.manifest import FAKE_LABEL, POOL_LABEL
from gen.kube.taints import Taint, control_plane_taints, parse_taint
from gen.kube.versions import Version, parse_version
from gen.schema.catalog import Catalog, catalog_for
from gen.values.field import Document, Field
from gen.values.origins import derived, located, origin_of

if TYPE_CHECKING:
    from gen.config.memo import Memo

_T = TypeVar("_T")


def recall(memo: "Memo | None", work: Callable[..., _T], *inputs: Any) -> _T:
    """`work(*inputs)`, which must read nothing else. A single render has no memo, and imports none."""
    return memo.recall(work, *inputs) if memo else work(*inputs)


class Pool:
    def __init__(self, name: str, field: Field, version: Version, for_all_kubelets: Field) -> None:
        self.name = name
        self.field = field
        self.settings: PoolSettings = field.value
        self.fake = self.settings["fake"]
        self.count = self.settings["count"]
        self.labels = {
            POOL_LABEL: name,
            **({FAKE_LABEL: "true"} if self.fake else {}),
            **self.settings["labels"],
        }
        self.own_taints = [_taint(taint) for taint in self.settings.get("taints", ())]
        is_control_plane = self.settings["role"] == "control-plane"
        of_role = control_plane_taints(version) if is_control_plane else ()
        self.role_labels = {taint.key: "" for taint in of_role}  # kubeadm's keys are the same for both
        taken = {(taint.key, taint.effect) for taint in self.own_taints}
        kept = [taint for taint in of_role if (taint.key, taint.effect) not in taken]
        self.taints = [] if self.settings.get("taints") == [] else kept + self.own_taints
        own_flags = flags(field["kubelet"]["extraArgs"].value)
        replaced = set(map(flag_name, own_flags))
        shared = [
            flag for flag in flags(for_all_kubelets["extraArgs"].value) if flag_name(flag) not in replaced
        ]
        self.kubelet_flags = [] if self.fake else shared + own_flags
        self._kubelet_configs = field["kubelet"]["config"], for_all_kubelets["config"]

    def flag_values(self, name: str) -> list[str]:
        """The comma-separated values of a kubelet flag, each placed at the flag."""
        given = [flag for flag in self.kubelet_flags if flag_name(flag) == name]
        return [
            derived(value, flag) for flag in given for value in flag.partition("=")[2].split(",") if value
        ]

    def registered_labels(self) -> dict[str, str]:
        """A real node's labels, with those that the user passes to the kubelet directly."""
        return self.labels | dict(pair.partition("=")[::2] for pair in self.flag_values("node-labels"))

    def registered_taints(self) -> list[Taint]:
        """A real node's taints, likewise. The flags must have been checked."""
        configured = next(
            (each for config in self._kubelet_configs if (each := config["registerWithTaints"])), ()
        )
        direct = self.flag_values("register-with-taints") or [taint.value for taint in configured]
        return self.taints + [_taint(taint) for taint in direct]

    def fake_nodes(self) -> Iterator[tuple[str, str | None]]:
        """Each node's name and zone. Another count leaves the remaining nodes as they were."""
        zones: list[str | None] = [*self.settings.get("zones", ())] or [None]
        origin = origin_of(self.name)
        for position, zone in enumerate(zones):
            prefix = f"{self.name}-{zone}" if zone else self.name
            for number in range(len(range(position, self.count, len(zones)))):
                yield located(f"{prefix}-{number}", origin), zone


def _taint(typed: str | dict[str, str]) -> Taint:
    if isinstance(typed, dict):
        return Taint(*(typed.get(part, "") for part in Taint._fields))
    return Taint(*(derived(str(part), typed) for part in parse_taint(typed)))


class EnabledAddon(NamedTuple):
    addon: Addon
    options: dict[str, Any]
    cause: Origin | None  # its name in the config, or that of the pool that turned it on


class Config:
    def __init__(
        self,
        source: Source,
        settings: Settings,
        addons: list[EnabledAddon],
        known: dict[str, Addon],
        declarations: Declarations,
        made_from: MadeFrom,
        memo: "Memo | None" = None,
    ) -> None:
        self.memo = memo  # what it shares with the other clusters of the run
        self.source = source
        self.settings = settings
        self.addons = addons
        self.known_addons = known
        self.declarations = declarations
        self.made_from = made_from
        self.field = Document(settings, fallback=Origin(source))
        self.owner = settings.get("owner")
        self.cluster = settings["cluster"]
        self.name = self.cluster.get("name", "")
        self.version = parse_version(self.cluster["kubernetesVersion"])
        self.catalog: Catalog = catalog_for(self.version)
        on = [each.addon.name for each in addons if each.addon.name in declarations.kubelet_addons]
        # The options that hold for the kubelets of all pools.
        self.for_all_kubelets = self.field["addons"][next(iter(on or declarations.kubelet_addons), "")]
        bootstraps = [
            each.addon.name
            for each in addons
            if each.addon.built_in and each.addon.name in declarations.bootstrap_addons
        ]
        # We then write the kubelets' base file too, so a setting that none of our files has is unset.
        self.describes_whole_cluster = bool(bootstraps)
        self.bootstrap = self.field["addons"][next(iter(bootstraps), "")]  # the options for kubeadm
        self.pools = [
            Pool(name, field, self.version, self.for_all_kubelets)
            for name, field in self.field["nodePools"].items()
        ]
        self.pod_subnets = subnets(self.cluster["networking"].get("podSubnet", []))
        self.service_subnets = subnets(self.cluster["networking"]["serviceSubnet"])


def subnets(typed: str | list[str]) -> list[str]:
    return typed if isinstance(typed, list) else [derived(part.strip(), typed) for part in typed.split(",")]
