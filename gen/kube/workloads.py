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
    references = []
    for volume in pod_spec.each("volumes"):
        references.append(("ConfigMap", "name", volume["configMap"]))
        references.append(("Secret", "secretName", volume["secret"]))
        for source in volume["projected"].each("sources"):
            references += [("ConfigMap", "name", source["configMap"]), ("Secret", "name", source["secret"])]
    for container in containers(pod_spec):
        for source in container.each("envFrom"):
            references += [
                ("ConfigMap", "name", source["configMapRef"]),
                ("Secret", "name", source["secretRef"]),
            ]
        for source in container.set_in_each("env", "valueFrom"):
            references.append(("ConfigMap", "name", source["configMapKeyRef"]))
            references.append(("Secret", "name", source["secretKeyRef"]))
    return ((kind, reference[key], reference) for kind, key, reference in references if reference[key].text)
