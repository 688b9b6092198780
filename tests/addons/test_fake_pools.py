"""What a pool states of its nodes' resources: allocatable and devices, and nodes without the fake taint."""

import pytest

GPUS = "nodePools: {p: {fake: true, count: 2, devices: {gpu.example.com: %s}}}\n"


def test_allocatable_and_capacity_stand_in_for_each_other(gm):
    status = gm.objects("""
        nodePools:
          p:
            fake: true
            capacity: {cpu: 16, pods: 58}
            allocatable: {cpu: 15500m, memory: 1Ti, a.io/b: 1}
            extendedResources: {a.io/b: 2}
    """)["Node/p-0"]["status"]
    assert status["capacity"] == {"cpu": "16", "memory": "1Ti", "pods": "58", "a.io/b": "2"}
    assert status["allocatable"] == {"cpu": "15500m", "memory": "1Ti", "pods": "58", "a.io/b": "1"}


def test_a_real_pools_resources_change_nothing_that_is_rendered(gm):
    config = "nodePools: {p: {%s}}\naddons: {kube-proxy: {}}"
    stated = config % "capacity: {cpu: 4}, allocatable: {cpu: 3}"
    assert gm.objects(stated) == gm.objects(config % "")
    assert gm.node_files(stated, "p") == gm.node_files(config % "", "p")


@pytest.mark.parametrize(
    ("pool", "rule", "typed"),
    [
        ("capacity: {memory: 1G}, allocatable: {memory: 1Gi}", "out-of-range", "1Gi"),
        ("fake: true, extendedResources: {a.io/b: 1}, allocatable: {a.io/b: 2}", "out-of-range", "2"),
        ("allocatable: {cpus: 1}", "invalid-name", "cpus"),
        ("fake: true, allocatable: {pods: 1.5}", "invalid-value", "1.5"),
        ("devices: {a.io: {}}", "conflicting-fields", "devices"),
        ("fake: true, devices: {a.io: {count: 129}}", "out-of-range", "129"),
        ("fake: true, devices: {a.io: {count: 2, attributes: {a-b: 1}}}", "invalid-name", "a-b"),
        ("fake: true, devices: {a.io: {capacity: {a-b: 1}}}", "invalid-name", "a-b"),
        ("fake: true, devices: {a.io: {attributes: {v: {version: 1.2}}}}", "invalid-value", "1.2"),
    ],
)
def test_a_fault_is_reported_once_where_it_was_typed(gm, pool, rule, typed):
    found = gm.finding(f"nodePools: {{p: {{count: 3, {pool}}}}}")
    assert found["rule"] == rule
    assert found["typed"].startswith(typed)


def test_each_node_gets_a_slice_and_each_driver_a_class(gm):
    objects = gm.objects("""
        nodePools:
          p:
            fake: true
            zones: [a]
            devices:
              gpu.example.com:
                count: 2
                attributes: {model: A100, cores: 108, mig: true, rev: "7", cuda: {version: 12.4.0}}
                capacity: {memory: 80Gi}
          q: {fake: true, devices: {gpu.example.com: {}, nic.example.com: {count: 0}}}
    """)
    traits = {
        "attributes": {
            "model": {"string": "A100"},
            "cores": {"int": 108},
            "mig": {"bool": True},
            "rev": {"string": "7"},
            "cuda": {"version": "12.4.0"},
        },
        "capacity": {"memory": {"value": "80Gi"}},
    }
    assert {name: each["spec"] for name, each in objects.items() if "example.com" in name} == {
        "DeviceClass/gpu.example.com": {
            "selectors": [{"cel": {"expression": 'device.driver == "gpu.example.com"'}}]
        },
        "ResourceSlice/p-a-0.gpu.example.com": {
            "driver": "gpu.example.com",
            "nodeName": "p-a-0",
            "pool": {"name": "p-a-0", "generation": 1, "resourceSliceCount": 1},
            "devices": [{"name": "device-0", **traits}, {"name": "device-1", **traits}],
        },
        "ResourceSlice/q-0.gpu.example.com": {
            "driver": "gpu.example.com",
            "nodeName": "q-0",
            "pool": {"name": "q-0", "generation": 1, "resourceSliceCount": 1},
            "devices": [{"name": "device-0"}],
        },
    }


def test_the_class_can_be_left_to_the_real_driver(gm):
    objects = gm.objects(GPUS % "{}" + "addons: {fake-nodes: {deviceClasses: false}}")
    assert [name for name in objects if "example.com" in name] == [
        "ResourceSlice/p-0.gpu.example.com",
        "ResourceSlice/p-1.gpu.example.com",
    ]


def test_devices_need_1_34(gm):
    found = gm.finding(GPUS % "{}", version="v1.33.0")
    assert found["rule"] == "needs-version"
    assert found["typed"].startswith("devices")


@pytest.mark.parametrize("controller", ["fake-kubelet", "kwok"])
def test_without_the_taint_only_the_nodes_change(gm, controller):
    config = """
        nodePools:
          real: {}
          p: {fake: true}
          q: {fake: true, taints: [x=y:NoSchedule]}
        addons:
          kube-proxy: {}
          coredns: {}
          fake-nodes: {controller: %s, taint: %s}
    """
    tainted, bare = (gm.objects(config % (controller, taint)) for taint in ("true", "false"))
    assert not bare["Node/p-0"]["spec"]
    assert bare["Node/q-0"]["spec"] == {"taints": [{"key": "x", "value": "y", "effect": "NoSchedule"}]}
    for name in ("DaemonSet/kube-proxy", "Deployment/coredns"):
        assert bare[name] == tainted[name]
    for name in ("DaemonSet/kube-proxy", "Deployment/coredns", f"Deployment/{controller}"):
        affinity = bare[name]["spec"]["template"]["spec"]["affinity"]["nodeAffinity"]
        for term in affinity["requiredDuringSchedulingIgnoredDuringExecution"]["nodeSelectorTerms"]:
            assert {"key": "genmanifests/fake", "operator": "NotIn", "values": ["true"]} in term[
                "matchExpressions"
            ]


@pytest.mark.parametrize("args", [(), ("--out", "tree")])
def test_only_fake_pools_get_a_remark_on_the_controller(gm, args):
    remark = "Deployment kube-system/fake-kubelet needs a real node"
    code, _, err = gm("render", gm.config("nodePools: {p: {fake: true}}"), "--strict", *args)
    assert code == 0
    assert remark in err
    assert remark not in gm("render", gm.config("nodePools: {p: {fake: true}, real: {}}"), *args).err
