"""Our node files, read by the real systemd and kubelet."""

import json

from tests.real.waiting import settled

PACKAGED_DEFAULTS = "/etc/default/kubelet"
RECORDER = """\
#!/bin/sh
printf '%s\\0' "$@" >/run/arguments.new && mv /run/arguments.new /run/arguments
exec sleep 600
"""
AWKWARD = [
    "100% %H %% %z",
    "$HOME ${HOME} $$ $KUBELET_CONFIG_ARGS",
    '"double" \'single\' "',
    "  two  spaces ; # ",
    "back\\slash \\n \\\\ \\",
    "tab\tand\nline",
    "memory.available<5%,é",
]


def test_the_kubelet_registers_with_the_pools_labels_taints_and_max_pods(admin, cluster):
    node = admin.node()

    assert cluster.machine.run("cat", PACKAGED_DEFAULTS) == "KUBELET_EXTRA_ARGS=\n"
    assert node["metadata"]["labels"]["example.com/tier"] == "gold"
    assert node["metadata"]["labels"]["genmanifests/pool"] == "main"
    assert {"key": "dedicated", "value": "main", "effect": "NoSchedule"} in node["spec"]["taints"]
    assert "node-role.kubernetes.io/control-plane:NoSchedule" in admin.taints()
    assert node["status"]["capacity"]["pods"] == "64"


def test_an_argument_that_the_admin_adds_arrives_and_wins(admin, cluster):
    def max_pods_with(arguments, expected):
        cluster.machine.write(PACKAGED_DEFAULTS, f"KUBELET_EXTRA_ARGS={arguments}\n")
        admin.restart_kubelet()
        return settled(lambda: admin.node()["status"]["capacity"]["pods"], expected.__eq__)

    assert [max_pods_with("--max-pods=50", "50"), max_pods_with("", "64")] == ["50", "64"]


def test_systemd_passes_extended_resources_and_awkward_values_exactly(admin, cluster):
    flags = [f"--provider-id={value}" for value in AWKWARD]
    pool = {
        "extendedResources": {"example.com/fpga": 2, "example.com/scratch": "100Gi"},
        "extendedResourcesVia": "flag",
        "kubelet": {"extraArgs": flags},
    }
    config = {
        "apiVersion": "genmanifests/v1",
        "cluster": {"kubernetesVersion": cluster.version},
        "nodePools": {"main": pool},
        "addons": {"kubelet": {"binary": "/usr/bin/recorder"}},
    }
    cluster.machine.write("/usr/bin/recorder", RECORDER)
    cluster.machine.run("chmod", "+x", "/usr/bin/recorder")

    try:
        admin.install_node_files("-", config=json.dumps(config))
        recorded = settled(lambda: cluster.machine.run("cat", "/run/arguments", check=False), bool)
    finally:
        admin.install_node_files(*admin.arguments())

    arguments = recorded.split("\0")[:-1]
    ours = arguments.index("--node-labels=genmanifests/pool=main")
    assert {"--config=/var/lib/kubelet/config.yaml", "--node-ip=192.0.2.10"} <= set(arguments[:ours])
    assert arguments[ours + 1 :] == [
        "--extended-resources=example.com/fpga=2,example.com/scratch=100Gi",
        *flags,
    ]
