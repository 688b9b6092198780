"""Seeded patches give the same objects here as with `kubectl patch --local`."""

import json
import random
import subprocess

import pytest

import gen
from gen.kube.versions import parse_version
from gen.pipeline.patches.strategic import StrategicMerge
from gen.schema.catalog import catalog_for
from gen.values.field import Field
from tests.real.product import EXAMPLES

SCHEMA = catalog_for(parse_version("1.34")).schema("apps.v1.Deployment")


def random_patch(rng, value, node):
    """A patch for `value`: its own parts changed, removed, replaced or joined by new ones."""
    if isinstance(value, list):
        return random_list_patch(rng, value, node)
    if not isinstance(value, dict):
        return not value if isinstance(value, bool) else value + type(value)(1)
    if rng.random() < 0.1:
        return (
            {"$patch": "delete"}
            if rng.random() < 0.5
            else {"$patch": "replace", **dict(list(value.items())[:1])}
        )
    patch = {}
    for key, item in value.items():
        if rng.random() < 0.06:
            patch[key] = None
        elif rng.random() < (0.8 if isinstance(item, dict | list) else 0.2):
            patch[key] = random_patch(rng, item, SCHEMA.child(node, key))
    return patch


def random_list_patch(rng, items, node):
    key = node.get("x-merge-key")
    chosen = rng.sample(items, rng.randint(0, len(items)))
    if not key:
        return chosen + (["example.com/new"] if node.get("x-patch") else [])
    patch = []
    for item in chosen:
        change = random_patch(rng, item, SCHEMA.child(node, 0))
        patch.append(
            {key: item[key], "$patch": "delete"} if "$patch" in change else {**change, key: item[key]}
        )
    for number in range(rng.randint(0, 2)):
        patch.insert(
            rng.randint(0, len(patch)), {**items[0], key: items[0][key] + type(items[0][key])(number + 1)}
        )
    if rng.random() < 0.1:
        return [*chosen, {"$patch": "replace"}]
    return patch


@pytest.fixture(scope="module")
def deployment():
    objects = gen.render(EXAMPLES / "every-addon.yaml").objects
    body = next(
        each for each in objects if (each["kind"], each["metadata"]["name"]) == ("Deployment", "coredns")
    )
    body["metadata"]["finalizers"] = ["example.com/a", "example.com/b", "example.com/c"]
    container = body["spec"]["template"]["spec"]["containers"][0]
    container["env"] = [{"name": name, "value": name} for name in "ABCDE"]
    return body


def test_strategic_merge_agrees_with_kubectl(kubectl, deployment):
    rng = random.Random(1)
    for _ in range(120):
        patch = {
            "metadata": {
                "finalizers": random_patch(rng, deployment["metadata"]["finalizers"], {"x-patch": "merge"})
            },
            "spec": random_patch(rng, deployment["spec"], SCHEMA.child(SCHEMA.root, "spec")),
        }
        command = [
            kubectl,
            "--kubeconfig=/dev/null",
            "patch",
            "--local",
            "-f-",
            "-ojson",
            "-p",
            json.dumps(patch),
        ]
        theirs = subprocess.run(
            command, input=json.dumps(deployment), capture_output=True, text=True, check=True
        )
        ours = StrategicMerge(SCHEMA).apply(deployment, Field(patch), [])
        assert ours == json.loads(theirs.stdout), json.dumps(patch)
