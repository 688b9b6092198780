"""`genmanifests apply` on the newest API server and on the oldest, each with its own kubectl."""

import json
import os
import subprocess
import sys

import pytest

from tests.real.product import ROOT, genmanifests
from tools.testbed import programs
from tools.testbed.control_plane import ControlPlane


class Site:
    def __init__(self, plane):
        self.plane = plane

    def config(self, *objects, owner=None, **keys):
        version = f"v{programs.KUBERNETES_RELEASES[self.plane.minor]}"
        cluster = {"kubernetesVersion": version, "controlPlaneEndpoint": "api.example.com"}
        addons = {"addons": {"mine": {"objects": objects}}} if objects else {}
        return json.dumps(
            {"apiVersion": "genmanifests/v1", "owner": owner or self.owner, "cluster": cluster}
            | addons
            | keys
        )

    def apply(self, config, *options, code=0, **variables):
        path = f"{self.plane.bin}{os.pathsep}{os.environ['PATH']}"
        result = subprocess.run(
            [
                sys.executable,
                "-m",
                "gen",
                "apply",
                "-",
                f"--kubeconfig={self.plane.kubeconfig}",
                "--yes",
                *options,
            ],
            input=config,
            capture_output=True,
            text=True,
            cwd=ROOT,
            env=os.environ | {"PATH": path, "HOME": str(self.plane.folder)} | variables,
        )
        assert result.returncode == code, result.stdout + result.stderr
        return result.stdout + result.stderr

    def settle(self, config, *options, **variables):
        """Applies, and sees to it that nothing is left to do."""
        told = self.apply(config, *options, **variables)
        self.apply(config, "--dry-run", **variables)
        return told

    def pipe(self, config):
        return self.plane.kubectl("apply", "-f", "-", input=genmanifests("render", "-", config=config)).stdout

    def get(self, name):
        found = self.plane.kubectl("get", name, "--ignore-not-found", "-o", "json").stdout
        return json.loads(found or "null")

    def patch(self, path, manager, patch):
        headers = {"Content-Type": "application/merge-patch+json"}
        assert (
            self.plane.request("PATCH", f"{path}?fieldManager={manager}", patch, headers=headers).status
            == 200
        )


@pytest.fixture(scope="module", params=[max(programs.KUBERNETES_RELEASES), min(programs.KUBERNETES_RELEASES)])
def site(request):
    with ControlPlane(request.param) as plane:
        yield Site(plane)


@pytest.fixture(autouse=True)
def _own_owner(site, request):
    """The tests share a server, and one's objects must not be another's leftovers."""
    site.owner = request.node.originalname[:40].strip("_")


def thing(kind, name, version="v1", **fields):
    return {"apiVersion": version, "kind": kind, "metadata": {"name": name, "namespace": "default"}, **fields}


def deployment(name, env=(), app="a", **spec):
    container = {
        "name": "c",
        "image": "example.com/c:1",
        "env": [{"name": each, "value": "1"} for each in env],
    }
    template = {"metadata": {"labels": {"app": app}}, "spec": {"containers": [container]}}
    spec |= {"selector": {"matchLabels": {"app": app}}, "template": template}
    return thing("Deployment", name, "apps/v1", spec=spec)


def env_of(live):
    return [each["name"] for each in live["spec"]["template"]["spec"]["containers"][0].get("env", [])]


def test_a_crd_and_its_resource_come_from_one_command_and_a_second_run_changes_nothing(site):
    item = {
        "type": "object",
        "properties": {"a": {"type": "string"}, "b": {"type": "string", "default": "b"}},
    }
    spec = {"type": "object", "properties": {"parts": {"type": "array", "items": item}}}
    schema = {"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}}
    crd = {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "widgets.example.com"},
        "spec": {
            "group": "example.com",
            "scope": "Namespaced",
            "names": {"kind": "Widget", "plural": "widgets"},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        },
    }
    config = site.config(thing("Widget", "w", "example.com/v1", spec={"parts": [{"a": "a"}]}), crd)
    assert "+ Widget default/w" in site.apply(config)
    first = site.get("widget/w")
    assert first["spec"] == {"parts": [{"a": "a", "b": "b"}]}
    assert "no differences" in site.apply(config)
    assert site.get("widget/w") == first


def test_built_in_addons_settle_and_the_pipe_finds_them_unchanged(site):
    config = site.config(addons={"kube-proxy": {}, "coredns": {}})
    site.settle(config)
    assert "configmap/coredns unchanged" in site.pipe(config)
    site.apply(config, "--dry-run")


def test_a_dropped_field_goes_when_the_pipe_and_apply_take_turns(site):
    path = "/apis/apps/v1/namespaces/default/deployments/turns"
    turns = [(site.pipe, "AB"), (site.settle, "BC"), (site.pipe, "BD"), (site.settle, "E")]
    for number, (turn, env) in enumerate(turns):
        turn(site.config(deployment("turns", env)))
        if not number:
            site.patch(path, "stranger", {"metadata": {"labels": {"theirs": "yes"}}})
        live = site.get("deployment/turns")
        assert (env_of(live), live["metadata"]["labels"]["theirs"]) == (list(env), "yes")


def test_what_kubeadm_set_and_the_config_lacks_goes(site):
    made = {"metadata": {"name": "adopted"}, "data": {"kept": "old", "dropped": "old"}}
    site.plane.request("POST", "/api/v1/namespaces/kube-system/configmaps?fieldManager=kubeadm", made)
    ours = thing("ConfigMap", "adopted", data={"kept": "new"})
    ours["metadata"]["namespace"] = "kube-system"
    assert '- data.dropped: "old"' in site.settle(site.config(ours))
    assert (
        site.plane.request("GET", "/api/v1/namespaces/kube-system/configmaps/adopted").json()["data"]
        == ours["data"]
    )


def test_another_managers_field_is_taken_only_by_force(site):
    config = site.config(deployment("scaled", replicas=2))
    site.apply(config)
    site.patch("/apis/apps/v1/namespaces/default/deployments/scaled", "autoscaler", {"spec": {"replicas": 5}})
    assert "autoscaler manages spec.replicas" in site.apply(config, code=2)
    site.apply(site.config(deployment("scaled", "A")))
    assert site.get("deployment/scaled")["spec"]["replicas"] == 5
    site.apply(config, "--force-conflicts")
    assert site.get("deployment/scaled")["spec"]["replicas"] == 2


def test_an_immutable_change_stops_the_run_before_anything_is_changed(site):
    def volume(path):
        spec = {"capacity": {"storage": "1Gi"}, "accessModes": ["ReadWriteOnce"], "hostPath": {"path": path}}
        return {"apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": "v"}, "spec": spec}

    site.apply(site.config(deployment("fixed"), volume("/a")))
    told = site.apply(
        site.config(thing("ConfigMap", "early"), deployment("fixed", app="b"), volume("/b")), code=2
    )
    assert "Deployment default/fixed: the server refuses a change to spec.selector" in told
    assert "delete deployment.apps fixed" in told
    assert "PersistentVolume v: the server refuses a change to spec.persistentvolumesource" in told
    assert site.get("configmap/early") is None


def test_a_namesake_in_another_namespace_is_not_called_immutable(site):
    def both(app, env):
        other = deployment("twin", env)
        other["metadata"]["namespace"] = "kube-public"
        return site.config(deployment("twin", app=app), other)

    site.apply(both("a", ""))
    told = site.apply(both("b", "A"), code=2)
    assert "default/twin: the server refuses" in told
    assert "kube-public/twin: the server refuses" not in told


def test_another_owners_object_and_a_real_node_are_not_taken(site):
    site.apply(site.config(thing("ConfigMap", "theirs"), owner="them"))
    assert "belongs to owner them" in site.apply(site.config(thing("ConfigMap", "theirs")), code=2)
    config = site.config(nodePools={"metal": {"fake": True, "count": 1}})
    name = json.loads(genmanifests("render", "-", "--format=json", config=config))["items"][-1]["metadata"][
        "name"
    ]
    site.plane.request("POST", "/api/v1/nodes?fieldManager=kubelet", {"metadata": {"name": name}})
    assert "belongs to a machine" in site.apply(config, "--force-conflicts", code=2)


def test_a_real_node_that_someone_labelled_with_kubectl_apply_is_not_taken(site):
    if site.plane.minor < 18:
        pytest.skip("the server does not record that a kubelet wrote the Node")
    node = {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "iron-0", "labels": {"a": "b"}}}
    site.plane.request("POST", "/api/v1/nodes?fieldManager=kubelet", node)
    site.plane.kubectl("apply", "-f", "-", input=json.dumps(node))
    config = site.config(nodePools={"iron": {"fake": True, "count": 1}})
    assert "belongs to a machine" in site.apply(config, "--force-conflicts", code=2)


def test_the_capacity_and_taints_of_fake_nodes_change(site):
    def pool(**keys):
        return site.config(nodePools={"sim": {"fake": True, "count": 2, **keys}})

    site.settle(pool(capacity={"cpu": "4", "example.com/gpu": "1"}, taints=["a=b:NoSchedule"]))
    site.settle(pool(capacity={"cpu": "8"}))
    nodes = json.loads(site.plane.kubectl("get", "nodes", "-l", "genmanifests/pool=sim", "-o", "json").stdout)
    assert len(nodes["items"]) == 2
    for node in nodes["items"]:
        for part in ("capacity", "allocatable"):
            assert (node["status"][part]["cpu"], node["status"][part].get("example.com/gpu")) == ("8", None)
        assert "a" not in [each["key"] for each in node["spec"].get("taints", [])]


def test_a_changed_secret_is_noticed_and_not_shown(site):
    values = {"token": {"$env": "TOKEN"}}
    config = site.config(thing("Secret", "s", stringData=values), thing("ConfigMap", "s", data=values))
    site.settle(config, TOKEN="first-word")
    told = site.settle(config, TOKEN="second-word")
    assert told.count("~ data.token: (hidden)") == 2
    assert "-word" not in told
    assert site.get("configmap/s")["data"] == {"token": "second-word"}


def test_a_failure_half_way_says_what_is_left_and_a_second_run_finishes(site):
    spec = {"type": "NodePort", "ports": [{"port": 80, "nodePort": 30080}]}
    site.plane.request("POST", "/api/v1/namespaces/default/services", thing("Service", "holder", spec=spec))
    config = site.config(thing("ConfigMap", "half"), thing("Service", "half", spec=spec))
    told = site.apply(config, code=2)
    assert " applied: ConfigMap default/half" in told
    assert "not applied: Service default/half" in told
    site.plane.kubectl("delete", "service/holder")
    assert "applied 1 object" in site.settle(config)
