"""What the config tells kubeadm directly, against what it says under `cluster`."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from gen.checks.config.subnets import note_on
from gen.config import Config
from gen.diagnostics import Diagnostic, Note
from gen.diagnostics.rules import CONFLICTING_FIELDS, error
from gen.kube.flags import flag_name, flags
from gen.kube.networks import endpoint, parse_cidr, parse_cidrs
from gen.kube.versions import parse_version
from gen.values.field import Field
from gen.values.origins import derived

NO_CONTROL_PLANE = error(
    "no-control-plane",
    "The config sets up machines with kubeadm, and no real pool has the role control-plane, so none gets a "
    "file for kubeadm init. Waive this if the nodes join a control plane from elsewhere.",
)

_Meaning = Callable[[str], object]


def check_bootstrap(config: Config) -> Iterator[Diagnostic]:
    if not any(pool.settings["role"] == "control-plane" and not pool.fake for pool in config.pools):
        hint = "add one to nodePools, such as control-plane: {role: control-plane}"
        yield config.bootstrap.as_key.report(NO_CONTROL_PLANE, "no real pool is a control plane", hint)
    for given, ours, value, meaning in _stated_twice(config):
        if not given.text or _means_the_same(given.text, value, meaning):
            continue
        if value:
            message, note = f"this contradicts {ours.path}, which is {value}", note_on(ours, value)
        else:
            message, note = f"this is not in {ours.path}", Note(ours.origin, "the addons read it from here")
        yield given.report(CONFLICTING_FIELDS, message, f"set {ours.path}, and leave this out", note)


def _means_the_same(one: str, other: str, meaning: _Meaning) -> bool:
    with suppress(ValueError):
        return bool(other) and meaning(one) == meaning(other)
    return False


def _stated_twice(config: Config) -> Iterator[tuple[Field, Field, str, _Meaning]]:
    """A setting of kubeadm's, the key that says the same, that key's value, and how the two compare."""
    cluster, given = config.field["cluster"], config.bootstrap["clusterConfiguration"]
    meanings: dict[str, _Meaning] = {
        "kubernetesVersion": lambda text: str(parse_version(text)),
        "controlPlaneEndpoint": lambda text: endpoint(text, 6443),
        "imageRepository": lambda text: text.rstrip("/"),
    }
    for key, meaning in meanings.items():
        yield given[key], cluster[key], cluster[key].text, meaning
    network, controllers = cluster["networking"], given["controllerManager"]["extraArgs"]
    yield given["networking"]["dnsDomain"], network["dnsDomain"], network["dnsDomain"].text, str
    for field in (given["networking"]["podSubnet"], *_flag(controllers, "cluster-cidr")):
        yield field, network["podSubnet"], ",".join(config.pod_subnets), parse_cidrs
    ranges = (
        field
        for arguments in (controllers, given["apiServer"]["extraArgs"])
        for field in _flag(arguments, "service-cluster-ip-range")
    )
    for field in (given["networking"]["serviceSubnet"], *ranges):
        yield field, network["serviceSubnet"], ",".join(config.service_subnets), parse_cidrs
    for position, subnet in enumerate(config.pod_subnets):
        family = parse_cidr(subnet).version
        mask = network[f"nodeCIDRMaskSizeIPv{family}"]
        names = [f"node-cidr-mask-size-ipv{family}"]
        if position == 0:
            mask, names = mask or network["nodeCIDRMaskSize"], [*names, "node-cidr-mask-size"]
        for field in (field for name in names for field in _flag(controllers, name)):
            yield field, mask, str(mask.number or {4: 24, 6: 64}[family]), str
    kinds = (config.bootstrap[f"{kind}Configuration"] for kind in ("init", "join"))
    for arguments in (controllers, *(each["nodeRegistration"]["kubeletExtraArgs"] for each in kinds)):
        for field in _flag(arguments, "cloud-provider"):
            # An in-tree provider of an old release is not external, and has no key of ours.
            yield field, cluster["cloudProvider"], cluster["cloudProvider"].text, "external".__eq__


def _flag(arguments: Field, name: str) -> list[Field]:
    given = (flag for flag in flags(arguments.value) if flag_name(flag) == name)
    return [Field(derived(flag.partition("=")[2], flag), arguments.parent, arguments.key) for flag in given]
