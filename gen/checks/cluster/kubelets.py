"""Each pool's kubelets as they will run: kubeadm's base file, then the drop-ins, then the flags."""

from collections.abc import Iterator, Sequence
from typing import Any

from gen.checks.config.subnets import node_mask, subnet_ranges
from gen.checks.documents.discovery import Found
from gen.checks.documents.kubelet import MISSING_SETTING, RELIES_ON_OTHER_FILE, as_drop_in, check_settings
from gen.checks.documents.kubelet_settings import Settings
from gen.config import Config, Pool
from gen.config.model import recall
from gen.diagnostics import Diagnostic, Rule, listed
from gen.diagnostics.rules import INVALID_VALUE, warning
from gen.kube.flags import flag_name, flags
from gen.values.field import Field

DROPPED_THRESHOLDS = warning(
    "dropped-eviction-thresholds",
    "--eviction-hard replaces all thresholds, so those that it does not name are off. The node can then run "
    "out of memory or disk before any pod is evicted.",
)
PODS_OVER_BLOCK = warning(
    "max-pods-over-block",
    "A kubelet allows more pods than there are addresses in its node's block of the pod subnet. Waive this "
    "if your network plugin gives out addresses itself.",
)

_USUAL_SIGNALS = ("memory.available", "nodefs.available", "nodefs.inodesFree", "imagefs.available")
_REGISTRATIONS = ("InitConfiguration", "JoinConfiguration")
_STATIC_PODS = "/etc/kubernetes/manifests"
_OURS_IN_KUBEADM = ("node-labels", "cloud-provider")


def check_kubelets(config: Config, documents: Sequence[Found]) -> Iterator[Diagnostic]:
    files = [each for each in documents if each.group_kind[1] == "KubeletConfiguration"]
    # kubeadm gives every node the base file that the first one was made with.
    bases = [
        each.field for each in files if any(file["kind"].text in _REGISTRATIONS for file in each.siblings)
    ]
    base = bases[0] if bases and config.describes_whole_cluster else None
    found: list[Diagnostic] = []
    for pool in config.pools:
        drop_ins = [each.field for each in files if each.pool == pool.name and each.is_kubelet_drop_in]
        drop_ins.sort(key=lambda file: getattr(file, "subject", ""))
        joins = [
            each.field
            for each in documents
            if each.pool == pool.name and each.group_kind[1] in _REGISTRATIONS
        ]
        for join in joins or [Field({})]:
            found += _check_pool(config, pool, base, drop_ins, join)
    # A setting for all pools would be reported once for each.
    yield from {(each.origin, each.path, each.message): each for each in found}.values()


def _check_pool(
    config: Config, pool: Pool, base: Field | None, drop_ins: list[Field], join: Field
) -> Iterator[Diagnostic]:
    node = join["nodeRegistration"]
    earlier = [
        Field(flag, node, "kubeletExtraArgs")
        for flag in flags(node["kubeletExtraArgs"].value)
        if flag_name(flag) not in _OURS_IN_KUBEADM
    ]
    given: dict[str, list[Field]] = {}
    if earlier or pool.kubelet_flags:
        from gen.checks.config.kubelet_flags import check_flag, flag_setting, pool_flags

        yield from (problems := [each for flag in earlier for each in check_flag(flag, pool, config)])
        if any(each.is_error for each in problems):
            return
        for flag in (*earlier, *pool_flags(pool, config)):
            if setting := flag_setting(flag, config.version):
                given.setdefault(setting[0], []).append(setting[1])
    if not (given or drop_ins):
        return
    is_known = config.describes_whole_cluster and "--config" not in given and not join["patches"]["directory"]
    settings = Settings(config.version, base, drop_ins, given)
    when_absent = MISSING_SETTING if is_known else RELIES_ON_OTHER_FILE
    yield from recall(config.memo, _clashes, when_absent, config.version, base, drop_ins, given)
    yield from _thresholds(settings)
    yield from _pod_addresses(settings, config)
    yield from _resolvers(settings)
    if config.describes_whole_cluster:
        yield from _kubeadm_needs(settings, pool)
    if (policy := settings["memoryManagerPolicy"]).text == "BestEffort":
        yield policy.report(INVALID_VALUE, "only Windows has this policy", "the choices are None and Static")
    for socket in (settings["containerRuntimeEndpoint"], settings["imageServiceEndpoint"]):
        if socket.text.lower().startswith("npipe:"):
            found = socket.report(INVALID_VALUE, "only Windows has named pipes", "use a unix:// socket")
            yield as_drop_in(found, config.version)


def _clashes(when_absent: Rule, *settings: Any) -> list[Diagnostic]:
    return list(check_settings(Settings(*settings), when_absent))


def _thresholds(settings: Settings) -> Iterator[Diagnostic]:
    named = settings.entries("evictionHard")
    lost = [signal for signal in _USUAL_SIGNALS if signal not in named]
    if "evictionHard" in settings.flags and named and lost:
        message = f"this turns off eviction for {listed(lost)}"
        yield settings["evictionHard"].report(DROPPED_THRESHOLDS, message, "name them too, with 0% for off")


def _pod_addresses(settings: Settings, config: Config) -> Iterator[Diagnostic]:
    pods = settings["maxPods"]
    for position, (network, _) in enumerate(subnet_ranges(config, "podSubnet")):
        size = node_mask(config, network, primary=position == 0)[0]
        addresses = max(2 ** max(network.max_prefixlen - size, 0) - 2, 0)
        if pods.number > addresses:
            message = f"a node's block of /{size} has {addresses} addresses, for {pods.number} pods"
            yield pods.report(PODS_OVER_BLOCK, message, "take fewer pods, or use a shorter nodeCIDRMaskSize")


def _resolvers(settings: Settings) -> Iterator[Diagnostic]:
    rule, servers, file = INVALID_VALUE.as_warning(), settings["clusterDNS"], settings["resolvConf"]
    if servers.is_set and not settings.items("clusterDNS"):
        message = "with no server here, pods ask the node's own and cannot look up Services"
        yield servers.report(rule, message, "leave this out")
    if file.text.endswith("/systemd/resolve/stub-resolv.conf"):
        message = (
            "this file names 127.0.0.53, which in CoreDNS's pod is CoreDNS itself, so queries would loop"
        )
        yield file.report(rule, message, "use /run/systemd/resolve/resolv.conf")


def _kubeadm_needs(settings: Settings, pool: Pool) -> Iterator[Diagnostic]:
    """Warnings, as a link to the folder or a Node made beforehand would do too."""
    rule, folder = INVALID_VALUE.as_warning(), settings["staticPodPath"]
    if pool.settings["role"] == "control-plane" and folder.is_set and folder.text.rstrip("/") != _STATIC_PODS:
        message = f"kubeadm writes the control plane's pods to {_STATIC_PODS}, so they would not start"
        yield folder.report(rule, message, "leave this out on a control-plane pool")
    if (registers := settings["registerNode"]).value is False:
        yield registers.report(
            rule, "kubeadm waits for a Node that this kubelet would not create", "leave this out"
        )
