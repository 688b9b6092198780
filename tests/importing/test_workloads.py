"""`import` of the live CoreDNS Deployment and kube-proxy DaemonSet."""

import json

import pytest

from tests.importing.test_import import cluster, imported

DNS, PROXY = "Deployment/coredns", "DaemonSet/kube-proxy"


@pytest.fixture
def live(gm):
    return gm.objects("owner: platform\naddons: {coredns: , kube-proxy: }")


def pod(workload):
    return workload["spec"]["template"]["spec"]


def with_workloads(live, text=""):
    return cluster(text) + "".join(f"---\n{json.dumps(live[name])}\n" for name in (DNS, PROXY))


def rendered(gm):
    items = json.loads(gm("render", "config.yaml", "--format", "json").out)["items"]
    return {f"{item['kind']}/{item['metadata']['name']}": item for item in items}


def test_untouched_workloads_add_nothing_and_count_though_kubeadm_has_handed_them_over(gm, live):
    config, err = imported(gm, with_workloads(live, "dns: {disabled: true}\nproxy: {disabled: true}"))
    assert (config["addons"], "patches" in config, err) == ({"kube-proxy": {}, "coredns": {}}, False, "")


def test_changes_become_options(gm, live):
    live[DNS]["spec"]["replicas"] = 4
    pod(live[DNS])["containers"][0] |= {
        "resources": {"limits": {"memory": "512Mi"}},
        "image": "r.test/dns:v1.12.4",
    }
    pod(live[DNS])["nodeSelector"]["disk"] = "ssd"
    pod(live[DNS])["tolerations"].append({"key": "infra", "operator": "Exists"})
    pod(live[PROXY])["tolerations"].pop()
    pod(live[PROXY])["containers"][0]["command"].append("--v=2")
    pod(live[PROXY])["containers"][0]["image"] = "r.test/proxy:v1.34.3"
    config, err = imported(gm, with_workloads(live))

    assert config["addons"] == {
        "kube-proxy": {"extraArgs": ["--v=2"], "tolerateAll": False},
        "coredns": {
            "replicas": 4,
            "resources": {"limits": {"memory": "512Mi"}},
            "image": "r.test/dns:v1.12.4",
            "nodeSelector": {"disk": "ssd"},
            "tolerations": [{"key": "infra", "operator": "Exists"}],
        },
    }
    assert config["cluster"]["imageMirrors"] == {"registry.k8s.io/kube-proxy": "r.test/proxy"}
    assert ("patches" in config, err) == (False, "")


def test_what_no_option_covers_is_rendered_again(gm, live):
    dns, proxy = pod(live[DNS]), pod(live[PROXY])
    del dns["affinity"], dns["containers"][0]["livenessProbe"], dns["containers"][0]["resources"]
    dns["containers"].append({"name": "exporter", "image": "r.test/exporter:1"})
    dns["volumes"].append({"name": "scratch", "emptyDir": {}})
    proxy["containers"][0]["env"].append({"name": "HOST", "value": "$(NODE_NAME)"})
    del proxy["volumes"][-1], proxy["containers"][0]["volumeMounts"][-1]
    imported(gm, with_workloads(live))

    again = rendered(gm)
    assert not pod(again[DNS])["containers"][0].pop("resources", None)
    assert (pod(again[DNS]), pod(again[PROXY])) == (dns, proxy)


def test_a_secret_in_a_pod_becomes_a_reference(gm, live, monkeypatch):
    variables = [{"name": "AWS_SECRET_ACCESS_KEY", "value": "hunter2"}]
    pod(live[DNS])["containers"][0]["env"] = variables
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "hunter2")
    config, err = imported(gm, with_workloads(live))

    assert "hunter2" not in json.dumps(config) + err
    assert "set the environment variable AWS_SECRET_ACCESS_KEY" in err
    assert pod(rendered(gm)[DNS])["containers"][0]["env"] == variables


def test_the_version_comes_from_kube_proxy_if_nothing_else_tells(gm, live):
    config, _ = imported(gm, json.dumps(live[PROXY]), renders=False)
    assert config["cluster"]["kubernetesVersion"] == "v1.34.3"


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"replicas": 0}, "at least one pod"),
        ({"replicas": "many"}, "cannot be compared"),
        ({"template": None}, "no containers"),
    ],
)
def test_what_cannot_be_carried_is_listed(gm, live, change, said):
    live[DNS]["spec"] |= change
    assert said in imported(gm, with_workloads(live))[1]


def test_a_pinned_image_is_not_mirrored_twice(gm, live):
    image = pod(live[DNS])["containers"][0]["image"] = "r.test/coredns/coredns:v1.12.4"
    imported(gm, with_workloads(live, "imageRepository: r.test\ndns: {imageRepository: r.test/coredns}"))
    assert pod(rendered(gm)[DNS])["containers"][0]["image"] == image
