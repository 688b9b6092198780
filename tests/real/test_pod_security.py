"""Seeded pods go to a real API server and to `validate`, and the two must forbid the same ones."""

import copy
import json
import random
from collections import Counter

import pytest

from tools.testbed.programs import KUBERNETES_RELEASES

ENFORCE = "pod-security.kubernetes.io/enforce"
VERSIONS = [
    "latest",
    *(f"v1.{minor}" for minor in (0, 7, 8, 18, 19, 21, 22, 23, 24, 25, 27, 29, 31, 32, 34, 99)),
]
PODS = 1200


def container(name):
    context = {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}}
    return {"name": name, "image": "app:1", "securityContext": context}


SAFE = {
    "apiVersion": "v1",
    "kind": "Pod",
    "metadata": {},
    "spec": {
        "securityContext": {"runAsNonRoot": True, "seccompProfile": {"type": "RuntimeDefault"}},
        "initContainers": [container("first")],
        "containers": [container("main")],
    },
}
PROFILES = [
    None,
    {"type": "Unconfined"},
    {"type": "RuntimeDefault"},
    {"type": "Localhost", "localhostProfile": "a"},
]
CONTEXT = {
    "runAsNonRoot": [None, True, False],
    "runAsUser": [0, 1000],
    "seccompProfile": PROFILES,
    "appArmorProfile": PROFILES,
    "seLinuxOptions": [
        *({"type": each} for each in ("spc_t", "container_t", "container_kvm_t", "container_engine_t")),
        *({key: "a"} for key in ("user", "role", "level")),
    ],
    "windowsOptions": [{"hostProcess": False}, {"hostProcess": True}],
}
SYSCTLS = [
    "ip_local_port_range",
    "ip_unprivileged_port_start",
    "ping_group_range",
    "tcp_syncookies",
    "ip_local_reserved_ports",
    "tcp_fin_timeout",
    "tcp_keepalive_intvl",
    "tcp_keepalive_probes",
    "tcp_keepalive_time",
    "tcp_rmem",
    "tcp_wmem",
    "tcp_notsent_lowat",
    "ip_forward",
]
VOLUMES = [
    {},
    {"hostPath": {"path": "/a"}},
    {"emptyDir": {}},
    {"nfs": {"server": "nfs.example.com", "path": "/a"}},
    {"csi": {"driver": "example.com"}},
    {"persistentVolumeClaim": {"claimName": "a"}},
    {"downwardAPI": {}},
    {"secret": {"secretName": "a", "optional": True}},
]
ACTIONS = [
    {kind: {"port": 80, "host": host}} for kind in ("httpGet", "tcpSocket") for host in ("", "localhost")
]
ANNOTATED = ["unconfined", "runtime/default", "localhost/a"]
CONTAINER = {
    **{("securityContext", key): values for key, values in CONTEXT.items()},
    ("securityContext", "privileged"): [True, False],
    ("securityContext", "allowPrivilegeEscalation"): [None, True],
    ("securityContext", "procMount"): ["Default", "Unmasked"],
    ("securityContext", "capabilities", "drop"): [None, ["all"], ["NET_RAW", "ALL"]],
    ("securityContext", "capabilities", "add"): [["NET_BIND_SERVICE"], ["CHOWN"], ["NET_RAW"], ["CAP_KILL"]],
    ("securityContext",): [None, {"privileged": True}],
    ("ports",): [[{"containerPort": 80, "hostPort": port}] for port in (0, 80)],
}
CHANGES = {
    **{("spec", key): [True, False] for key in ("hostNetwork", "hostPID", "hostIPC", "hostUsers")},
    **{("spec", "securityContext", key): values for key, values in CONTEXT.items()},
    **{
        ("spec", kind, 0, *way): values
        for kind in ("initContainers", "containers")
        for way, values in CONTAINER.items()
    },
    **{("spec", "containers", 0, f"{kind}Probe"): ACTIONS for kind in ("liveness", "readiness", "startup")},
    ("spec", "containers", 0, "lifecycle", "preStop"): ACTIONS,
    ("spec", "volumes"): [[{"name": "a", **each}] for each in VOLUMES],
    ("spec", "securityContext", "sysctls"): [
        [{"name": f"net.ipv4.{each}", "value": "1"}] for each in SYSCTLS
    ],
    ("spec",): [
        {
            "os": {"name": name},
            "securityContext": {"runAsNonRoot": True},
            "containers": [{"name": "main", "image": "a"}],
        }
        for name in ("windows", "linux")
    ],
    ("metadata", "annotations", "seccomp.security.alpha.kubernetes.io/pod"): ANNOTATED,
    ("metadata", "annotations", "container.seccomp.security.alpha.kubernetes.io/main"): ANNOTATED,
    ("metadata", "annotations", "container.apparmor.security.beta.kubernetes.io/main"): ANNOTATED,
}
# Some fields are only valid, or only count, beside another.
PAIRS = [
    [(("spec", "hostUsers"), False), (("spec", "containers", 0, "securityContext", "procMount"), "Unmasked")],
    [(("spec", "hostUsers"), False), (("spec", "securityContext", "runAsUser"), 0)],
    *(
        [
            (("spec", "securityContext", "seccompProfile"), None),
            (("metadata", "annotations", "seccomp.security.alpha.kubernetes.io/pod"), value),
        ]
        for value in ANNOTATED
    ),
]


def random_pod(chance, name, namespace):
    pod = copy.deepcopy(SAFE)
    pod["metadata"] = {"name": name, "namespace": namespace}
    choices = [*([(way, value)] for way, values in CHANGES.items() for value in values), *PAIRS]
    changes = [change for each in chance.sample(choices, chance.choice([1, 1, 2, 3])) for change in each]
    # The longest first, so that no change cuts off the way to another.
    for (*way, last), value in sorted(changes, key=lambda change: -len(change[0])):
        holder = pod
        for key in way:
            holder = holder[key] if isinstance(key, int) else holder.setdefault(key, {})
        holder[last] = copy.deepcopy(value)
    return pod


@pytest.mark.parametrize("minor", [23, 25, 34])
def test_we_forbid_the_pods_that_a_server_forbids(gm, start_control_plane, minor):
    plane = start_control_plane(minor, apiserver_args=["--disable-admission-plugins=ServiceAccount"])
    namespaces = [
        {
            "apiVersion": "v1",
            "kind": "Namespace",
            "metadata": {
                "name": f"{level}-{version.replace('.', '-')}",
                "labels": {ENFORCE: level, f"{ENFORCE}-version": version},
            },
        }
        for level in ("baseline", "restricted")
        for version in VERSIONS
    ]
    for namespace in namespaces:
        assert plane.request("POST", "/api/v1/namespaces", namespace).status == 201

    chance, pods, theirs = random.Random(minor), {}, {}
    for number in range(PODS):
        namespace = chance.choice(namespaces)["metadata"]["name"]
        pod = random_pod(chance, f"p{number}", namespace)
        # Servers before 1.25 drop a field that they do not know in silence, and we refuse it.
        if minor < 25 and any(key in json.dumps(pod) for key in ("appArmorProfile", "hostUsers")):
            continue
        reply = plane.request(
            "POST", f"/api/v1/namespaces/{namespace}/pods?dryRun=All&fieldValidation=Strict", pod
        )
        if reply.status == 201 or b"violates PodSecurity" in reply.body:
            name = f"Pod {namespace}/p{number}"
            pods[name], theirs[name] = pod, reply.status != 201

    gm.write(
        "all.json", json.dumps({"apiVersion": "v1", "kind": "List", "items": [*namespaces, *pods.values()]})
    )
    found = gm.diagnostics("validate", "all.json", "--kubernetes-version", KUBERNETES_RELEASES[minor])
    errors = [each for each in found if each["severity"] == "error"]
    others = [each for each in errors if each["rule"] != "pod-security"]
    assert not others, json.dumps(others[:5])
    ours = {each["object"] for each in errors}
    differing = [(theirs[name], pod) for name, pod in pods.items() if theirs[name] != (name in ours)]
    assert not differing, json.dumps(differing[:5])
    verdicts = Counter(theirs.values())
    assert min(verdicts[True], verdicts[False]) > PODS / 6
