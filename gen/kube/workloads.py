"""Where the pod stands in each kind of workload, and what a pod refers to."""

from collections.abc import Iterator

from gen.values.field import Field

_TEMPLATE = ("spec", "template")
POD_PATHS: dict[tuple[str, str], tuple[str, ...]] = {
    ("", "Pod"): (),
    ("", "ReplicationController"): _TEMPLATE,
    ("apps", "DaemonSet"): _TEMPLATE,
    ("apps", "Deployment"): _TEMPLATE,
    ("apps", "ReplicaSet"): _TEMPLATE,
    ("apps", "StatefulSet"): _TEMPLATE,
    ("batch", "Job"): _TEMPLATE,
    ("batch", "CronJob"): ("spec", "jobTemplate", *_TEMPLATE),
}
REQUIRED_NODE_TERMS = (
    "affinity",
    "nodeAffinity",
    "requiredDuringSchedulingIgnoredDuringExecution",
    "nodeSelectorTerms",
)


def containers(pod_spec: Field) -> list[Field]:
    return pod_spec.each("initContainers") + pod_spec.each("containers")


def data_references(pod_spec: Field) -> Iterator[tuple[str, Field, Field]]:
    """Each ConfigMap and Secret that a pod reads: its kind, the field with its name, and the reference."""
    holders = []  # each with its key for a ConfigMap, that for a Secret, and that for the Secret's name
    for volume in pod_spec.each("volumes"):
        holders.append((volume, "configMap", "secret", "secretName"))
        if volume.get("projected"):
            holders += [(each, "configMap", "secret", "name") for each in volume["projected"].each("sources")]
    for container in containers(pod_spec):
        for source in container.each("envFrom"):
            holders.append((source, "configMapRef", "secretRef", "name"))
        for source in container.set_in_each("env", "valueFrom"):
            holders.append((source, "configMapKeyRef", "secretKeyRef", "name"))
    for holder, config_map, secret, secret_name in holders:
        for kind, key, name in (("ConfigMap", config_map, "name"), ("Secret", secret, secret_name)):
            if holder.get(key) and (reference := holder[key])[name].text:
                yield kind, reference[name], reference
