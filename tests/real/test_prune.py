"""Finding leftovers and deleting them, where a real server decides."""

import json
import os

import pytest

from gen.commands.apply import prune as pruning
from gen.commands.apply.leftovers import find_leftovers
from gen.diagnostics import InputError
from gen.kube.manifest import Manifest
from gen.kubectl.client import Kubectl
from tests.real.apply_walk import ADDON, OWNER, Applier, create, item, write_config
from tests.real.conftest import NEWEST
from tests.real.waiting import settled
from tools.testbed.control_plane import ControlPlane

MAPS = "/api/v1/namespaces/default/configmaps"


@pytest.fixture(scope="module")
def plane():
    with ControlPlane(NEWEST) as running:
        yield running


@pytest.fixture
def apply(plane, tmp_path):
    return Applier(plane, tmp_path)


@pytest.fixture
def kubectl(plane, apply, monkeypatch):
    monkeypatch.setenv("PATH", f"{apply.folder}{os.pathsep}{os.environ['PATH']}")
    return Kubectl(str(plane.kubeconfig))


def put(plane, *objects):
    text = "\n".join(map(json.dumps, objects))
    plane.kubectl("apply", "--server-side", "--field-manager=genmanifests", "-f", "-", input=text)


def config_map(name, owner, addon="one"):
    return item("v1", "ConfigMap", name, "default", {OWNER: owner, ADDON: addon})


def names(leftovers):
    return sorted(each.manifest.identity.name for each in leftovers.found)


def test_an_object_that_was_replaced_or_given_away_since_the_plan_stays(plane, kubectl, apply):
    owner, count = "many", 3
    put(plane, *(config_map(f"{owner}-{n}", owner) for n in range(count)))
    found = find_leftovers(kubectl, owner, []).found
    plane.request("DELETE", f"{MAPS}/{owner}-0")
    put(plane, config_map(f"{owner}-0", owner), config_map(f"{owner}-1", "another"))

    assert len(list(pruning.prune(kubectl, owner, found))) == count - 2
    left = [each["metadata"]["name"] for each in plane.request("GET", MAPS).json()["items"]]
    assert [name for name in left if name.startswith(f"{owner}-")] == [f"{owner}-0", f"{owner}-1"]
    assert len(apply.calls) == 5


def test_the_server_refuses_to_delete_what_was_replaced_in_the_middle_of_the_run(plane, kubectl):
    put(plane, config_map("race-a", "race"), config_map("race-b", "race"))
    deletions = pruning.prune(kubectl, "race", find_leftovers(kubectl, "race", []).found)
    assert next(deletions).identity.name == "race-a"
    plane.request("DELETE", f"{MAPS}/race-b")
    put(plane, config_map("race-b", "race"))

    assert list(deletions) == []
    assert plane.request("GET", f"{MAPS}/race-b").status == 200


def test_a_large_batch_spares_what_is_replaced_or_given_away_in_the_middle_of_the_run(plane, kubectl):
    put(plane, *(config_map(f"large-{n:02}", "large") for n in range(12)))
    deletions = pruning.prune(kubectl, "large", find_leftovers(kubectl, "large", []).found)
    assert next(deletions).identity.name == "large-00"
    plane.request("DELETE", f"{MAPS}/large-01")
    written_to = config_map("large-03", "large") | {"data": {"a": "b"}}
    put(plane, config_map("large-01", "large"), config_map("large-02", "another"), written_to)

    assert [each.identity.name for each in deletions] == [f"large-{n:02}" for n in range(3, 12)]
    left = [each["metadata"]["name"] for each in plane.request("GET", MAPS).json()["items"]]
    assert [name for name in left if name.startswith("large-")] == ["large-01", "large-02"]


def test_fake_nodes_go_in_one_call_but_not_one_that_a_kubelet_has_adopted(plane, kubectl, apply):
    labels = {OWNER: "nodes", "genmanifests/fake": "true"}
    put(plane, config_map("beside", "nodes"), *(item("v1", "Node", f"n{n}", None, labels) for n in range(12)))
    status, headers = {"nodeInfo": {"machineID": "1"}}, {"Content-Type": "application/merge-patch+json"}
    plane.request(
        "PATCH", "/api/v1/nodes/n0/status?fieldManager=kubelet", {"status": status}, headers=headers
    )

    assert len(list(pruning.prune(kubectl, "nodes", find_leftovers(kubectl, "nodes", []).found))) == 12
    assert [each["metadata"]["name"] for each in plane.request("GET", "/api/v1/nodes").json()["items"]] == [
        "n0"
    ]
    assert sum(" delete " in each for each in apply.calls) == 2


def test_a_service_from_kubectl_expose_has_only_a_copy_of_the_label(plane, kubectl):
    spec = {"selector": {"app": "web"}, "ports": [{"port": 80}]}
    put(plane, item("v1", "Service", "web", "default", {OWNER: "exposed"}, spec=spec))
    plane.kubectl("expose", "service", "web", "--name=by-hand")
    assert (
        plane.kubectl("get", "services", f"--selector={OWNER}=exposed", "-o", "name").stdout.count("\n") == 2
    )
    assert names(find_leftovers(kubectl, "exposed", [])) == ["web"]


def test_only_leaves_other_addons_and_what_moved_to_them(plane, kubectl):
    put(plane, config_map("gone", "only"), config_map("moved", "only"), config_map("other", "only", "two"))
    rendered = [Manifest(config_map("moved", "only", "two"))]
    assert names(find_leftovers(kubectl, "only", rendered, ["one"])) == ["gone"]


def test_a_server_side_apply_proves_ownership_and_a_copied_label_does_not(plane, kubectl):
    put(plane, item("v1", "ServiceAccount", "kwok-controller", "kube-system", {OWNER: "proof"}))
    create(plane, MAPS, config_map("replica", "proof"), "replicator")
    assert names(find_leftovers(kubectl, "proof", [])) == ["kwok-controller"]


def test_a_kind_that_may_not_be_listed_is_an_error(plane, kubectl, tmp_path):
    role = ("--verb=list", "--resource=apiservices.apiregistration.k8s.io,configmaps")
    plane.kubectl("create", "clusterrole", "narrow", *role)
    plane.kubectl("create", "clusterrolebinding", "narrow", "--clusterrole=narrow", "--user=narrow")
    settled(lambda: plane.kubectl("get", "cm", "--as=narrow", check=False).returncode, lambda code: code == 0)
    script = tmp_path / "kubectl"
    script.write_text(script.read_text().replace('"$@"', '--as=narrow "$@"'))

    with pytest.raises(InputError) as caught:
        find_leftovers(kubectl, "nobody", [])
    assert caught.value.diagnostics[0].rule.id == "missing-right"
    assert "apiservices" not in caught.value.diagnostics[0].message


def test_a_dead_api_is_an_error_unless_it_is_ours_or_about_to_be_applied(plane, kubectl):
    spec = {"group": "dead.example.com", "version": "v1", "groupPriorityMinimum": 100, "versionPriority": 100}
    spec |= {"insecureSkipTLSVerify": True, "service": {"name": "absent", "namespace": "default"}}
    service = item("apiregistration.k8s.io/v1", "APIService", "v1.dead.example.com", None, {OWNER: "dead"})
    put(plane, service | {"spec": spec})

    with pytest.raises(InputError) as caught:
        find_leftovers(kubectl, "another", [])
    assert [each.rule.id for each in caught.value.diagnostics] == ["silent-api"]
    coming = find_leftovers(kubectl, "new", [Manifest(service)])
    assert [each.rule.id for each in coming.warnings] == ["unsearched-api"]
    deleted = pruning.prune(kubectl, "dead", find_leftovers(kubectl, "dead", []).found)
    assert [each.identity.name for each in deleted] == ["v1.dead.example.com"]


def test_leftovers_are_drift_until_pruned_and_what_holds_data_is_only_listed(plane, apply, tmp_path):
    objects = [item("v1", "ConfigMap", "dropped", "drift")]
    config = write_config(tmp_path / "config.json", plane, {"one": {"objects": objects}}, "drift")
    apply(config, "--yes")
    write_config(config, plane, {"two": {"objects": [item("v1", "ConfigMap", "new", "default")]}}, "drift")

    assert "deleted only with --prune" in apply(config, "--yes")
    assert "- ConfigMap drift/dropped" in apply(config, "--dry-run", "--prune", status=1)
    assert "not-confirmed" in apply(config, "--prune", status=2)
    assert "no differences" in apply(config, "--yes", "--prune", "--only", "two")
    assert "pruned 1 object" in apply(config, "--yes", "--prune")
    assert "Namespace drift: no longer rendered, but kept" in apply(config, "--dry-run")


def test_pruning_needs_an_owner(plane, apply, tmp_path):
    config = write_config(tmp_path / "config.json", plane, {"kube-proxy": {}}, None)
    assert "--prune needs `owner`" in apply(config, "--yes", "--prune", status=2)
    assert apply.calls == []
