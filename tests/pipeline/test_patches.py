import pytest

PROXY = "addons: {kube-proxy: }\npatches:\n  - target: {kind: DaemonSet, name: kube-proxy}\n    "
POD = PROXY + "merge: {spec: {template: {spec: %s}}}"
CONTAINER = "/spec/template/spec/containers/0"


def pod(objects):
    return objects["DaemonSet/kube-proxy"]["spec"]["template"]


def test_lists_merge_by_their_key_and_scalars_are_typed_by_the_target_s_schema(gm):
    patch = "{containers: [{name: kube-proxy, env: [{name: V, value: 1.30}]}], priority: '7', hostPID: yes}"
    spec = pod(gm.objects(POD % patch))["spec"]
    assert [variable.get("value", variable["name"]) for variable in spec["containers"][0]["env"]] == [
        "1.30",
        "NODE_NAME",
    ]
    assert (spec["priority"], spec["hostPID"]) == (7, True)


def test_json_operations(gm):
    operations = f"""json:
      - {{op: test, path: /spec/template/spec/hostNetwork, value: true}}
      - {{op: add, path: {CONTAINER}/command/-, value: --v=2}}
      - {{op: remove, path: {CONTAINER}/command/1}}
      - {{op: replace, path: {CONTAINER}/command/0, value: 0123}}
      - {{op: copy, from: /metadata/labels/k8s-app, path: /metadata/labels/a.io~1b}}
      - {{op: move, from: {CONTAINER}/command, path: {CONTAINER}/args}}
    """
    objects = gm.objects(PROXY + operations)
    [container] = pod(objects)["spec"]["containers"]
    assert container["args"] == ["0123", "--hostname-override=$(NODE_NAME)", "--v=2"]
    assert "command" not in container
    assert objects["DaemonSet/kube-proxy"]["metadata"]["labels"]["a.io/b"] == "kube-proxy"


@pytest.mark.parametrize(
    ("text", "rule", "typed", "says"),
    [
        (POD % "{dnsPolicy: Nope}", "invalid-value", "Nope", "ClusterFirst"),
        (POD % "{hostnetwork: true}", "unknown-field", "hostnetwork", '"hostNetwork"'),
        (POD % "{containers: [{image: x}]}", "required-field", "{image", 'matched by "name"'),
        (POD % "{volumes: [{name: lib-modules, $patch: delete}]}", "invalid-value", "spec", "lib-modules"),
        (POD % "{volumes: [{name: lib, $patch: delete}]}", "idle-directive", "delete", "does nothing"),
        (POD % "{volumes: [{name: lib, $patch: remove}]}", "invalid-value", "remove", "delete and replace"),
        (POD % "{tolerations: [{key: a, $patch: delete}]}", "invalid-value", "{key", "no merge key"),
        (
            "nodePools: {a: }\n" + POD % "{tolerations: []}",
            "pool-without-kube-proxy",
            "tolerations",
            "not-ready",
        ),
        (
            PROXY + "json: [{op: remove, path: /spec/selector}]",
            "required-field",
            "/spec/selector",
            "selector",
        ),
        (
            PROXY + "json: [{op: add, path: /spec/replicas, value: 1}]",
            "unknown-field",
            "/spec/replicas",
            "replicas",
        ),
        (
            PROXY + "json: [{op: replace, path: /spec/tmplate, value: 1}]",
            "patch-failed",
            "/spec/tm",
            '"template"',
        ),
        (PROXY + f"json: [{{op: remove, path: {CONTAINER}/env/1}}]", "patch-failed", "/spec", "a list of 1"),
        (PROXY + "json: [{op: add, path: /metadata/labels/a.io/b, value: c}]", "patch-failed", "/meta", "~1"),
        (PROXY + "json: [{op: test, path: /kind, value: Pod}]", "patch-failed", "Pod", '"DaemonSet"'),
        (PROXY + "json: [{op: add, path: /a}]", "required-field", "{op", '"value"'),
        (PROXY + "json: [{op: remove, path: spec}]", "invalid-value", "spec}", "JSON Pointer"),
        (
            PROXY + "json: [" + "{op: copy, from: /spec, path: /spec/a}, " * 200 + "]",
            "limit-exceeded",
            "/spec/a",
            "100",
        ),
        (
            POD % "{containers: [{name: kubeproxy, image: a}]}",
            "similar-container",
            "kubeproxy",
            '"kube-proxy"',
        ),
        (
            PROXY.replace("DaemonSet", "ConfigMap") + "merge: {data: {config.conf: 'mode: ipvs'}}",
            "lost-document",
            "'mode",
            "whole",
        ),
        (PROXY, "conflicting-fields", "target", "exactly one"),
    ],
)
def test_an_error_points_into_the_patch(gm, text, rule, typed, says):
    found = gm.finding(text)
    assert found["rule"] == rule
    assert found["typed"].startswith(typed)
    assert found["path"].startswith("patches[0]")
    assert says in f"{found['message']} {found['hint']}"


@pytest.mark.parametrize(
    "target",
    [
        "kind: DaemonSet, name: kube-prox",
        "kind: Deployment, name: kube-proxy",
        "kind: DaemonSet, namespace: a",
    ],
)
def test_a_patch_that_matches_nothing_names_the_nearest_object(gm, target):
    patch = "addons: {kube-proxy: , coredns: }\npatches: [{target: {%s}, merge: {}%s}]"
    assert (
        gm.finding(patch % (target, ""))["hint"] == "the nearest object is DaemonSet kube-system/kube-proxy"
    )
    assert gm.findings(patch % (target, ", optional: true")) == []


def test_the_checksum_sees_the_patched_configuration(gm):
    plain = "addons: {kube-proxy: }\n"
    patched = plain + "patches: [{target: {kind: ConfigMap}, merge: {data: {extra: text}}}]"
    assert (
        pod(gm.objects(plain))["metadata"]["annotations"]
        != pod(gm.objects(patched))["metadata"]["annotations"]
    )


def test_a_document_in_a_patch_is_checked_at_its_line(gm):
    found = gm.finding("""
        addons: {kube-proxy: }
        patches:
          - target: {kind: ConfigMap}
            merge:
              data:
                config.conf: |
                  apiVersion: kubeproxy.config.k8s.io/v1alpha1
                  kind: KubeProxyConfiguration
                  mode: nftable
    """)
    assert found["typed"] == "nftable"


def test_a_patch_can_remove_an_object_and_pick_nodes_by_pattern(gm):
    objects = gm.objects("""
        nodePools: {a: {fake: true}, b: {fake: true}}
        addons: {fake-nodes: {namespace: theirs}}
        patches:
          - {target: {kind: Namespace}, merge: {$patch: delete}}
          - {target: {kind: Node, name: a-*}, merge: {spec: {unschedulable: true}}}
    """)
    assert "Namespace/theirs" not in objects
    assert ["unschedulable" in objects[f"Node/{name}"]["spec"] for name in ("a-0", "b-0")] == [True, False]


def test_a_patched_image_is_mirrored(gm):
    text = (
        "cluster:\n  imageMirrors: {docker.io: m.io/hub}\n"
        + POD % "{containers: [{name: kube-proxy, image: 'proxy:1'}]}"
    )
    assert pod(gm.objects(text))["spec"]["containers"][0]["image"] == "m.io/hub/library/proxy:1"


def test_what_is_added_after_the_patches_hides_no_mistake_in_them(gm):
    found = gm.finding("nodePools: {a: {fake: true}}\n" + POD % "{affinity: none}")
    assert (found["rule"], found["typed"]) == ("wrong-type", "none}}}}")


def test_a_patched_job_gets_a_new_name(gm):
    job = "addons: {descheduler: {kind: Job}}\n"
    patch = (
        "patches: [{target: {kind: Job, name: descheduler}, merge: {spec: {template: {spec: {hostname: "
        "a}}}}}]"
    )
    assert (
        len({name for text in (job, job + patch) for name in gm.objects(text) if name.startswith("Job/")})
        == 2
    )
