"""The feature gates of a Kubernetes component, by minor."""

from collections.abc import Iterator, Mapping

from gen.diagnostics import Diagnostic, did_you_mean, nearest, quote
from gen.diagnostics.rules import error, warning
from gen.kube.versions import Version, parse_version
from gen.schema.catalog import version_data
from gen.values.field import Field

UNKNOWN_GATE = warning(
    "unknown-feature-gate",
    "A component exits on a feature gate that it does not know. A patch release may have gates that "
    "genmanifests does not know, so this is an error only for a misspelt gate, or for one that began as "
    "alpha in a later release.",
)
REMOVED_GATE = error("removed-feature-gate", "A component exits on a feature gate that has been removed.")
LOCKED_GATE = error(
    "locked-feature-gate", "A component exits when a locked feature gate is set the other way."
)
STABLE_GATE = warning(
    "stable-feature-gate",
    "A stable feature is turned off. Most such gates are locked, and the component exits.",
)

GATE_DEPENDENCY = warning(
    "feature-gate-dependency",
    "From Kubernetes 1.35 a component exits when a feature gate is on and one that it depends on is off.",
)

_GROUPS = ("AllAlpha", "AllBeta")
_LOCKS_UNKNOWN_IN = (16, 19)
_NEWEST_RUN = 34  # the gates of later releases were only read in their source
# Each gate that can be off, and those that depend on it. Read from the source of 1.35 and 1.37.
_DEPENDENTS = {
    "APIServerIdentity": "StorageVersionAPI UnknownVersionInteroperabilityProxy",
    "AtomicFIFO": "NodeControllerLeaseCircuitBreaker StaleControllerConsistencyDaemonSet "
    "StaleControllerConsistencyHPA StaleControllerConsistencyJob StaleControllerConsistencyReplicaSet "
    "StaleControllerConsistencyStatefulSet",
    "ClusterTrustBundle": "ClusterTrustBundleProjection",
    "ContainerRestartRules": "RestartAllContainersOnContainerExits",
    "DRAConsumableCapacity": "DRAFractionalCapacityRange",
    "DRADeviceTaints": "DRADeviceTaintRules",
    "DRAPartitionableDevices": "DRADeviceCompatibilityGroups DRAPartitionableDevicesType",
    "DRAResourceClaimDeviceStatus": "DRADeviceBindingConditions DRAResourceClaimGranularStatusAuthorization",
    "DRAResourcePoolStatus": "DRAPartitionableDevicesType",
    "DeclarativeValidation": "DeclarativeValidationTakeover",
    "GenericWorkload": "CompositePodGroup DRAWorkloadResourceClaims GangScheduling PodGroupPreemptionPolicy "
    "TopologyAwareWorkloadScheduling WorkloadWithJob",
    "GracefulNodeShutdown": "GracefulNodeShutdownBasedOnPodPriority WindowsGracefulNodeShutdown",
    "ImageVolume": "ImageVolumeWithDigest",
    "MatchLabelKeysInPodTopologySpread": "MatchLabelKeysInPodTopologySpreadSelectorMerge",
    "NodeDeclaredFeatures": "ExtendWebSocketsToKubelet InPlacePodLevelResourcesVerticalScaling "
    "InPlacePodVerticalScalingInitContainers RestartAllContainersOnContainerExits",
    "PodLevelResources": "InPlacePodLevelResourcesVerticalScaling PodLevelResourceManagers "
    "PodLevelResourcesFixDefaulting PodLevelResourcesFixKubeletQOSClass",
    "ResourceHealthStatus": "ResourceHealthStatusMessage",
    "TopologyAwareWorkloadScheduling": "CompositePodGroup",
    "UserNamespacesSupport": "ProcMountType UserNamespacesHostNetworkSupport",
}


def check_gates(gates: Field, version: Version) -> Iterator[Diagnostic]:
    for name, gate in gates.items():
        stage, is_on = _stage(name, version), bool(gate)
        if stage is None and name not in _GROUPS:
            yield _absent(gate.as_key, version)
        elif stage in ("ga-locked", "deprecated-locked"):
            if is_on == _is_off_by_default(name, version):
                message = f"{name} is locked to {quote(not is_on)} in Kubernetes {version.series}"
                yield gate.report(LOCKED_GATE, message, "remove it")
        elif stage == "ga" and not is_on and version.minor in _LOCKS_UNKNOWN_IN:
            message = f"{name} is stable in Kubernetes {version.series}, and probably cannot be turned off"
            yield gate.report(STABLE_GATE, message, "remove it")


def check_dependencies(gates: Mapping[str, Field], version: Version) -> Iterator[Diagnostic]:
    """Of all the gates that a component ends up with."""
    values = Field({name: gate.value for name, gate in gates.items()})
    for needed, dependents in _DEPENDENTS.items() if gates and version.since("1.35") else ():
        for name in dependents.split() if is_off(needed, values, version) else ():
            typed = [gates[each] for each in (name, needed, *_GROUPS) if each in gates]
            if typed and _stage(name, version) and not is_off(name, values, version):
                message = f"the feature gate {name} is on, and depends on {needed}, which is off"
                yield typed[0].report(GATE_DEPENDENCY, message, f"set {needed}: true, or {name}: false")
    # The changelog of 1.35 says so without naming the gates, so any open beta gate may be the cure.
    has_beta = any(
        gate and (name == "AllBeta" or _stage(name, version) == "beta") for name, gate in gates.items()
    )
    if version.minor == 35 and gates.get("AllAlpha") and not has_beta:
        message = "some alpha feature gates depend on beta gates that are off by default"
        yield gates["AllAlpha"].report(
            GATE_DEPENDENCY, message, "set AllBeta: true, or name the gates that you need"
        )


def is_off(name: str, gates: Field, version: Version) -> bool:
    """Whether a gate is closed, by its own entry, its stage's entry or its default."""
    if gates[name].is_set:
        return not gates[name]
    stage = _stage(name, version)
    group = gates[f"All{stage.title()}"] if stage else Field(None)
    return not group if group.is_set else _is_off_by_default(name, version)


def _is_off_by_default(name: str, version: Version) -> bool:
    minor, spans = _known_minor(version), version_data("feature-gates")["off"].get(name, ())
    return _stage(name, version) == "alpha" or any(first <= minor <= last for first, last in spans)


def _stages(name: str) -> list[tuple[str, int, int]]:
    stages: list[tuple[str, int, int]] = version_data("feature-gates")["gates"].get(name, [])
    return stages


def _known_minor(version: Version) -> int:
    return min(version.minor, parse_version(version_data("feature-gates")["newest"]).minor)


def _stage(name: str, version: Version) -> str | None:
    minor = _known_minor(version)
    return next((stage for stage, first, last in _stages(name) if first <= minor <= last), None)


def _absent(name: Field, version: Version) -> Diagnostic:
    stages = _stages(name.text)
    if stages and (last := stages[-1][2]) < _known_minor(version):
        return name.report(
            REMOVED_GATE, f"the feature gate {name.text} is gone since 1.{last + 1}", "remove it"
        )
    if stages:
        stage, since, _ = next(each for each in stages if each[1] > version.minor)
        # A patch release may bring a gate for a fix, but no new feature.
        hint, is_sure = f"it is there from 1.{since}", stage == "alpha"
    else:
        known = [each for each in version_data("feature-gates")["gates"] if _stage(each, version)]
        hint = did_you_mean(name.text, [*known, *_GROUPS])
        is_sure = bool(nearest(name.text, [*known, *_GROUPS], 0.9)) and version.minor <= _NEWEST_RUN
    rule = UNKNOWN_GATE._replace(severity="error") if is_sure else UNKNOWN_GATE
    return name.report(rule, f"Kubernetes {version.series} has no feature gate {name.quoted}", hint)
