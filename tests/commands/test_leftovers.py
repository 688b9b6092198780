"""Leftovers and pruning, against a stand-in kubectl that answers from files."""

import json
import os

import pytest

from gen.commands.apply import prune as pruning
from gen.commands.apply.leftovers import find_leftovers
from gen.diagnostics import InputError
from gen.kube.manifest import Manifest
from gen.kubectl.client import Kubectl

KUBECTL = """#!/bin/sh
cd "$(dirname "$0")"
case "$*" in
  *" api-resources "*) cat table; cat complaint >&2; [ ! -s complaint ];;
  *" get apiservices.apiregistration.k8s.io --ignore"*) cat services;;
  *" get "*) cat objects;;
  *" delete --raw "*) echo "$4 $(cat)" >> deleted;;
  *) exit 1;;
esac
"""
TABLE = """\
NAME          SHORTNAMES   APIGROUP               NAMESPACED   KIND
namespaces    ns                                  false        Namespace
deployments   deploy       apps                   true         Deployment
widgets                    example.com            true         Widget
ingresses     ing          extensions             true         Ingress
ingresses     ing          networking.k8s.io      true         Ingress
projects                   project.openshift.io   false        Project
"""


def live(api_version, kind, uid, namespace="shop", **metadata):
    metadata |= {"name": "a", "namespace": namespace, "uid": uid, "labels": {"genmanifests/owner": "us"}}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata}


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    def make(*objects, complaint=""):
        files = {"kubectl": KUBECTL, "table": TABLE, "complaint": complaint, "services": "", "deleted": ""}
        for name, text in (files | {"objects": "\n".join(map(json.dumps, objects))}).items():
            (tmp_path / name).write_text(text)
        (tmp_path / "kubectl").chmod(0o755)
        monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
        return Kubectl(str(tmp_path / "kubeconfig"))

    return make


def test_an_object_in_two_groups_is_one_object(cluster, tmp_path):
    old, new = (live(f"{group}/v1beta1", "Ingress", "1") for group in ("extensions", "networking.k8s.io"))
    kubectl = cluster(old, new)
    assert not find_leftovers(kubectl, "us", [Manifest(old)]).found
    assert not find_leftovers(kubectl, "us", [Manifest(new)]).found

    list(pruning.prune(kubectl, "us", find_leftovers(kubectl, "us", []).found))
    path, _, options = (tmp_path / "deleted").read_text().partition(" ")
    assert path == "/apis/networking.k8s.io/v1beta1/namespaces/shop/ingresses/a"
    assert json.loads(options)["preconditions"] == {"uid": "1"}


def test_a_namespace_is_kept_under_its_other_name_too(cluster):
    kubectl = cluster(live("project.openshift.io/v1", "Project", "1", ""), live("v1", "Namespace", "1", ""))
    found = find_leftovers(kubectl, "us", []).found
    assert [each.manifest.kind for each in found] == ["Namespace"]
    assert list(pruning.prune(kubectl, "us", found)) == []


def test_a_controller_stays_while_its_resource_waits_for_it(cluster, tmp_path, monkeypatch):
    widget = live("example.com/v1", "Widget", "2", finalizers=["example.com/clean-up"])
    kubectl = cluster(live("apps/v1", "Deployment", "1"), widget)
    monkeypatch.setattr(pruning, "_SECONDS_TO_GO", 0)
    with pytest.raises(InputError) as caught:
        list(pruning.prune(kubectl, "us", find_leftovers(kubectl, "us", []).found))

    (found,) = caught.value.diagnostics
    assert (found.rule.id, found.message) == (
        "still-there",
        "Widget shop/a is deleted, but held by example.com/clean-up",
    )
    assert "deployments" not in (tmp_path / "deleted").read_text()


def test_a_silent_group_is_an_error_unless_the_config_brings_it(cluster):
    kubectl = cluster(
        complaint="error: unable to retrieve the complete list of server APIs: "
        "a.example.com/v1: the server is unable, metrics.k8s.io/v1beta1: stale GroupVersion discovery"
    )
    services = [
        Manifest(
            {"apiVersion": "apiregistration.k8s.io/v1", "kind": "APIService", "metadata": {"name": name}}
        )
        for name in ("v1.a.example.com", "v1beta1.metrics.k8s.io")
    ]
    with pytest.raises(InputError) as caught:
        find_leftovers(kubectl, "us", services[:1])
    assert [(each.rule.id, each.message) for each in caught.value.diagnostics] == [
        ("silent-api", "the API metrics.k8s.io/v1beta1 does not answer, so leftovers in it cannot be found")
    ]
    warnings = find_leftovers(kubectl, "us", services).warnings
    assert [each.rule.id for each in warnings] == ["unsearched-api"] * 2
