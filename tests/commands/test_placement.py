import json

import pytest

from gen.output.placement_table import placement_grid
from gen.pipeline.render import Pipeline
from gen.scheduling.room import count_room

POOLS = """
nodePools:
  sim: {fake: true, count: 5, zones: [a, b], capacity: {cpu: 16, pods: 20}, extendedResources: {x.io/gpu: 8}}
"""
REAL = "nodePools: {metal: {count: 2, capacity: {cpu: 8}, allocatable: {cpu: 7}}}"
PORT = {"ports": [{"containerPort": 80, "hostPort": 80}]}
SIDECAR = {"restartPolicy": "Always"}


def box(name="c", requests=None, limits=None, **more):
    return {"name": name, "image": "a:1", "resources": {"requests": requests, "limits": limits}, **more}


def cpu(amount, name="c", **more):
    return box(name, {"cpu": amount}, **more)


def app(*containers, name="app", replicas=1, kind="Deployment", **spec):
    labels = {"app": name}
    pod = {"containers": containers or [box()], "tolerations": [{"operator": "Exists"}], **spec}
    body = {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": pod}}
    body |= {} if kind == "DaemonSet" else {"replicas": replicas}
    return {"apiVersion": "apps/v1", "kind": kind, "metadata": {"name": name}, "spec": body}


def avoiding(name):
    term = {"topologyKey": "kubernetes.io/hostname", "labelSelector": {"matchLabels": {"app": name}}}
    return {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}


def zone(name):
    return {"topology.kubernetes.io/zone": name}


def run(gm, objects, *args, pools=POOLS):
    file = gm.write("apps.yaml", "\n---\n".join(map(json.dumps, objects)))
    return gm("placement", gm.config(pools), file, "--format", "json", *args)


KATA = {
    "apiVersion": "node.k8s.io/v1",
    "kind": "RuntimeClass",
    "metadata": {"name": "kata"},
    "handler": "kata",
    "overhead": {"podFixed": {"cpu": 1}},
}


@pytest.mark.parametrize(
    ("objects", "most", "limit"),
    [
        ([app()], 100, "pods"),
        ([app(cpu(500))], 0, "cpu"),
        ([app(cpu(3), cpu(2, "d"))], 15, "cpu"),
        ([app(box(limits={"x.io/gpu": 4}))], 10, "x.io/gpu"),
        ([app(box(limits={"x.io/other": 1}))], 0, "x.io/other"),
        ([app(cpu(1), initContainers=[cpu(6, "i"), cpu(3, "s", **SIDECAR)])], 10, "cpu"),
        ([app(cpu(1), initContainers=[cpu(3, "s", **SIDECAR), cpu(6, "i")])], 5, "cpu"),
        ([app(cpu(1), resources={"requests": {"cpu": 8}})], 10, "cpu"),
        ([app(cpu(1), resources={"limits": {"cpu": 8}})], 80, "cpu"),
        ([app(resources={"limits": {"cpu": 8}})], 10, "cpu"),
        ([KATA, app(cpu(3), runtimeClassName="kata")], 20, "cpu"),
        ([app(box(**PORT))], 5, "host port 80/TCP"),
        ([app(affinity=avoiding("app"))], 5, "anti-affinity"),
        ([app(affinity=avoiding("other"))], 100, "pods"),
        ([app(name="d", kind="DaemonSet"), app(affinity=avoiding("d"))], 0, "anti-affinity"),
        ([app(name="d", kind="DaemonSet", affinity=avoiding("app")), app()], 0, "anti-affinity"),
        ([app(cpu(4), nodeSelector=zone("b"))], 8, "cpu"),
        ([app(cpu(1), name="d", kind="DaemonSet", nodeSelector=zone("a")), app(cpu(4))], 17, "cpu"),
        ([app(cpu(17), name="d", kind="DaemonSet"), app(cpu(4))], 20, "cpu"),
        ([app(box(**PORT), name="d", kind="DaemonSet"), app(box(**PORT))], 0, "host port 80/TCP"),
    ],
)
def test_counts(gm, objects, most, limit):
    code, out, err = run(gm, objects)
    assert code == 0, err
    row = json.loads(out)[-1]
    assert (row["atMost"], row["limitedBy"], row["runs"]) == (most, limit, "yes" if most else "no")


@pytest.mark.parametrize(
    ("objects", "closing"),
    [
        ([app(cpu(4), replicas=20)], None),
        ([app(cpu(500), replicas=0)], None),
        ([app(cpu(4), replicas=25)], "Deployment app (at least 2 more nodes of sim)"),
        ([app(cpu(4), replicas=9, nodeSelector=zone("b"))], "1 more node of sim in zone b)"),
        ([app(cpu(500))], "more nodes would not help"),
        ([app(cpu(4), replicas=10), app(cpu(4), name="b", replicas=10)], None),
        ([app(cpu(4), replicas=11), app(cpu(4), name="b", replicas=10)], "together (at least 1 more node"),
        ([app(box(**PORT), replicas=3), app(box(**PORT), name="b", replicas=4)], "together (at least 2 more"),
        ([app(cpu(9), name=name, kind="DaemonSet") for name in "ab"], "DaemonSet b together"),
    ],
)
def test_strict_fails_on_what_certainly_does_not_fit(gm, objects, closing):
    code, _, err = run(gm, objects)
    assert code == 0
    assert (closing or "rule nothing out") in err.splitlines()[-1]
    assert ("warning[does-not-fit]" in err) == bool(closing)
    assert run(gm, objects, "--strict").code == (2 if closing else 0)


def test_a_real_pool_is_limited_only_by_what_it_states(gm):
    objects = [app(cpu(2, limits={"x.io/gpu": 1}))]
    row = json.loads(run(gm, objects, pools=REAL).out)[-1]
    assert (row["fits"], row["atMost"]) == (None, 6)
    code, out, _ = run(gm, [app(box(**PORT), replicas=9)], "--strict", pools="nodePools: {metal: {}}")
    assert (code, json.loads(out)[-1]["atMost"]) == (0, None)


def test_files_are_checked_as_by_validate(gm):
    code, out, err = run(gm, [app(cpu("lots"))])
    assert (code, out, "apps.yaml:1:" in err) == (2, "", True)
    assert "empty-input" in run(gm, []).err
    assert "this is a config" in gm("placement", "config.yaml", "config.yaml").err


@pytest.mark.parametrize("width", [40, 80, 200])
def test_the_grid_keeps_to_the_terminal(project, width):
    cluster = Pipeline().render(project / "examples/cluster.yaml")
    counts = count_room(cluster.config, cluster.manifests)
    grid = placement_grid(counts, counts.loads, width)
    assert max(map(len, grid.splitlines())) <= width
    assert all(pool.name in grid for pool in cluster.config.pools)
