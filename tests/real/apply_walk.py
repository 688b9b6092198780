"""Random configs one after another, by `apply --prune`, by the pipe, and by runs that are killed half-way."""

import json
import os
import random
import shlex
import signal
import subprocess
import sys

from tests.real.product import ROOT, genmanifests

OWNER, ADDON, RBAC = "genmanifests/owner", "genmanifests/addon", "rbac.authorization.k8s.io"
KEPT = ("Namespace", "PersistentVolumeClaim", "CustomResourceDefinition")
LISTS = {
    "/api/v1": "nodes namespaces configmaps secrets services endpoints "
    "serviceaccounts persistentvolumeclaims",
    "/apis/apps/v1": "deployments daemonsets",
    f"/apis/{RBAC}/v1": "roles rolebindings clusterroles clusterrolebindings",
    "/apis/coordination.k8s.io/v1/namespaces/own": "leases",  # the server keeps renewing its own
    "/apis/apiextensions.k8s.io/v1": "customresourcedefinitions",
    "/apis/example.com/v1": "widgets",
    "/apis/networking.k8s.io/v1": "ingresses",
    "/apis/networking.k8s.io/v1beta1": "ingresses",
}


def item(api_version, kind, name, namespace=None, labels=None, **fields):
    metadata = {"name": name, "namespace": namespace, "labels": labels}
    metadata = {key: value for key, value in metadata.items() if value}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields}


def definition(plural, kind):
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    versions = [{"name": v, "served": True, "storage": v == "v1", "schema": schema} for v in ("v1", "v2")]
    names = {"plural": plural, "kind": kind}
    spec = {"group": "example.com", "scope": "Namespaced", "names": names, "versions": versions}
    return item("apiextensions.k8s.io/v1", "CustomResourceDefinition", f"{plural}.example.com", spec=spec)


def create(plane, path, body, manager="a-controller"):
    answer = plane.request("POST", f"{path}?fieldManager={manager}", body)
    assert answer.status == 201, answer.body
    return answer.json()


def write_config(path, plane, addons, owner="platform", **settings):
    cluster = {"kubernetesVersion": f"v1.{plane.minor}.0", "controlPlaneEndpoint": "api.example.com"}
    config = {"apiVersion": "genmanifests/v1", "owner": owner, "cluster": cluster, "addons": addons}
    path.write_text(json.dumps(config | settings, indent=1))
    return path


class Applier:
    """Runs `apply` with this server's kubectl, and counts the calls."""

    def __init__(self, plane, folder):
        self.plane, self.folder, self.log = plane, folder, folder / "calls"
        real = shlex.join(plane.kubectl_command())
        (folder / "kubectl").write_text(
            f'#!/bin/sh\necho "$*" >> {shlex.quote(str(self.log))}\n{real} "$@"\nstatus=$?\n'
            # After the chosen write it tells the test, and waits to be killed with its caller.
            'case " $* " in *--dry-run*) ;; *" apply "*|*" delete "*|*" patch "*|*" replace "*)\n'
            '  if [ -n "$WRITES" ]; then echo >> "$WRITES"\n'
            '    [ "$(wc -l < "$WRITES")" -lt "$LAST_WRITE" ] || { touch "$WRITES.reached"; sleep 60; }\n'
            "  fi\nesac\nexit $status\n"
        )
        (folder / "kubectl").chmod(0o755)

    def _start(self, config, flags, **variables):
        self.log.write_text("")
        command = [
            sys.executable,
            "-m",
            "gen",
            "apply",
            config,
            "--kubeconfig",
            self.plane.kubeconfig,
            *flags,
        ]
        environment = {**os.environ, "PATH": f"{self.folder}{os.pathsep}{os.environ['PATH']}", **variables}
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen(
            command, text=True, env=environment, cwd=ROOT, start_new_session=True, **streams
        )

    def __call__(self, config, *flags, status=0):
        process = self._start(config, flags)
        said = process.communicate()[0]
        assert process.returncode == status, said
        return said

    def killed(self, config, *flags, after_writes):
        """Whether the run came that far."""
        writes, reached = self.folder / "writes", self.folder / "writes.reached"
        writes.write_text("")
        reached.unlink(missing_ok=True)
        process = self._start(config, flags, WRITES=str(writes), LAST_WRITE=str(after_writes))
        while not reached.exists():
            try:
                said = process.communicate(timeout=0.05)[0]
            except subprocess.TimeoutExpired:
                continue
            assert process.returncode == 0, said
            return False
        os.killpg(process.pid, signal.SIGKILL)  # the group that _start made for it
        process.communicate()
        return True

    @property
    def calls(self):
        return self.log.read_text().splitlines()


def key_of(each):
    return each["kind"], each["metadata"].get("namespace"), each["metadata"]["name"]


def read(plane):
    found = {}
    for prefix, plurals in LISTS.items():
        for answer in (plane.request("GET", f"{prefix}/{plural}") for plural in plurals.split()):
            assert answer.status in (200, 404), answer.body
            listing = answer.json() if answer.status == 200 else {"items": []}
            for each in listing["items"]:
                each["kind"] = listing["kind"].removesuffix("List")
                found[key_of(each)] = each
    return found


def _settle_strangers(plane, apply, folder):
    """Some bear our owner's label, and are not ours for all that."""
    ours = {OWNER: "platform", ADDON: "one"}
    create(plane, "/api/v1/namespaces", item("v1", "Namespace", "shop"))
    maps = "/api/v1/namespaces/shop/configmaps"
    parent = create(plane, maps, item("v1", "ConfigMap", "a"))["metadata"]
    child = item("v1", "ConfigMap", "child", labels=ours)
    owner = {"apiVersion": "v1", "kind": "ConfigMap", "name": "a", "uid": parent["uid"], "controller": True}
    child["metadata"]["ownerReferences"] = [owner]
    create(plane, maps, child)
    if plane.minor > 17:  # which does not record who wrote an object that was never applied
        create(plane, maps, item("v1", "ConfigMap", "replica", labels=ours))
    create(plane, "/api/v1/namespaces/shop/endpoints", item("v1", "Endpoints", "a", labels=ours))
    machine = item("v1", "Node", "machine", labels=ours | {"genmanifests/pool": "sim"})
    create(plane, "/api/v1/nodes", machine, "kubelet")
    objects = [item("v1", "ConfigMap", "second", "kube-system"), item(f"{RBAC}/v1", "ClusterRole", "second")]
    apply(
        write_config(folder / "second.json", plane, {"one": {"objects": objects}}, "second"),
        "--yes",
        "--prune",
    )
    labels = {OWNER: "second", "genmanifests/pool": "sim", "genmanifests/fake": "true"}
    plane.kubectl("apply", "-f", "-", input=json.dumps(item("v1", "Node", "theirs", labels=labels)))


def _objects(rng, minor):
    def some(*keys):
        return {key: rng.choice("12") for key in keys if rng.random() < 0.6}

    for name in "ab":
        yield item("v1", "ConfigMap", name, rng.choice(["own", "kube-system"]), data=some("x", "y", "z"))
    yield item("v1", "Secret", "a", "own", data=dict.fromkeys(some("x", "y"), "eA=="))
    yield item("v1", "ServiceAccount", "own-controller", "kube-system")
    yield item("coordination.k8s.io/v1", "Lease", "a", "own")
    yield item(f"{RBAC}/v1", "ClusterRole", rng.choice(["--all", "own:a?b#c", "it's; $(false)"]))
    ports = [{"port": rng.choice([80, 81]), "protocol": "TCP"}]
    yield item("v1", "Service", "a", "own", spec={"selector": {"app": "a"}, "ports": ports})
    env = [{"name": key, "value": value} for key, value in some("X", "Y").items()]
    pod = {"containers": [{"name": "c", "image": "example.com/i:1", **({"env": env} if env else {})}]}
    template = {"metadata": {"labels": {"app": "a"}}, "spec": pod}
    spec = {"selector": {"matchLabels": {"app": "a"}}, "template": template}
    yield item("apps/v1", "Deployment", "a", "own", spec=spec)
    claim = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    yield item("v1", "PersistentVolumeClaim", "data", rng.choice(["own", "store"]), spec=claim)
    if minor < 19:
        version = rng.choice(["extensions/v1beta1", "networking.k8s.io/v1beta1"])
        yield item(version, "Ingress", "a", "own", spec={"backend": {"serviceName": "a", "servicePort": 80}})


def _random_config(rng, plane, path):
    objects = [each for each in _objects(rng, plane.minor) if rng.random() < 0.65]
    if rng.random() < 0.6:
        widget = item(f"example.com/{rng.choice(['v1', 'v2'])}", "Widget", rng.choice("ab"), "own")
        objects += [definition("widgets", "Widget"), widget | {"spec": {rng.choice("xy"): 1}}]
    addons = {"kube-proxy": {}} if rng.random() < 0.4 else {}
    for each in objects:
        addons.setdefault(rng.choice(["one", "two"]), {"objects": []})["objects"].append(each)
    pools = {name: {"fake": True, "count": rng.choice([1, 2, 14])} for name in rng.sample(["sim", "big"], 1)}
    return write_config(path, plane, addons, nodePools={"workers": {}, **pools})


def _chosen(each):
    """What the walk varies, read without the product's own comparison."""
    spec = each.get("spec", {})
    pod = spec.get("template", {}).get("spec", {})
    return (
        each["metadata"].get("labels", {}).get(ADDON),
        each.get("data") or {},
        spec if each["kind"] == "Widget" else [port["port"] for port in spec.get("ports", [])],
        [sorted((v["name"], v.get("value")) for v in c.get("env", [])) for c in pod.get("containers", [])],
    )


def walk(plane, folder, seed, ways):
    rng, apply = random.Random(seed), Applier(plane, folder)
    _settle_strangers(plane, apply, folder)
    strangers, uids, kills = read(plane), {}, 0
    ways = ways * int(os.environ.get("APPLY_WALK_ROUNDS", "1"))
    for step, way in enumerate(["apply", *rng.sample(ways, len(ways)), "apply"]):
        config = _random_config(rng, plane, folder / f"{step}.json")
        rendered = json.loads(genmanifests("render", config, "--format", "json"))
        wanted, said = {key_of(each): each for each in rendered["items"]}, ""
        if way == "pipe":  # it fails for a resource whose CRD is new, and goes on with the rest
            plane.kubectl("apply", "-f", "-", input=json.dumps(rendered), check=False)
        elif way == "kill":
            kills += apply.killed(config, "--yes", "--prune", after_writes=rng.randint(1, 5))
        else:
            said = apply(config, "--yes", "--prune")
        now, told = read(plane), f"step {step}, {way}\n{said}"

        assert not [key for key, each in strangers.items() if now.get(key) != each], told
        uids = {key: uid for key, uid in uids.items() if key in wanted or key[0] in KEPT}
        assert {key: now[key]["metadata"]["uid"] for key in uids if key in now} == uids, told
        ours = {key: each for key, each in now.items() if key not in strangers}
        assert not [key for key in ours if key[0] in KEPT and "deletionTimestamp" in now[key]["metadata"]]
        uids = {key: each["metadata"]["uid"] for key, each in ours.items()}
        if way == "apply":
            left = {key: _chosen(each) for key, each in ours.items() if key in wanted or key[0] not in KEPT}
            due = {key: _chosen(each) for key, each in wanted.items()}
            wrong = {
                key: (left.get(key), due.get(key)) for key in left | due if left.get(key) != due.get(key)
            }
            assert not wrong, f"{wrong}\n{told}"
            apply(config, "--dry-run")
    assert kills
