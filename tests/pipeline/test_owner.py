import json

import pytest

OURS = ("genmanifests/owner", "genmanifests/addon")


def rendered(gm, config, *args):
    code, out, err = gm("render", config, "--format", "json", *args)
    assert code == 0, err
    return json.loads(out)["items"]


@pytest.mark.parametrize("example", ["every-addon.yaml", "own-addon.yaml"])
def test_an_owner_adds_two_labels_to_each_object_and_changes_nothing_else(gm, project, example):
    config = project / "examples" / example
    owned = rendered(gm, config, "--set", "owner=team-a")
    for each in owned:
        labels = each["metadata"]["labels"]
        assert labels.pop("genmanifests/owner") == "team-a"
        assert labels.pop("genmanifests/addon")
        if not labels:
            del each["metadata"]["labels"]
    assert owned == rendered(gm, config)


def test_the_addon_label_names_the_addon_and_a_patch_cannot_change_either_label(gm):
    objects = gm.objects("""
        owner: 1.30
        addons:
          kube-proxy:
          descheduler: {namespace: tools}
        patches:
          - target: {kind: DaemonSet}
            merge: {metadata: {labels: {genmanifests/owner: other, genmanifests/addon: other}}}
        """)

    def labels(name):
        return [objects[name]["metadata"]["labels"][key] for key in OURS]

    assert labels("DaemonSet/kube-proxy") == ["1.30", "kube-proxy"]
    assert labels("Namespace/tools") == ["1.30", "00-namespaces"]


@pytest.mark.parametrize("typed", ['""', "two words", "a/b", "[a]"])
def test_an_owner_that_is_no_label_value_is_refused_at_its_line(gm, typed):
    found = gm.finding(f"owner: {typed}")
    assert (found["path"], found["line"]) == ("owner", 5)


def test_labels_of_the_wrong_type_are_not_papered_over(gm):
    found = gm.finding("""
        owner: platform
        addons: {kube-proxy: {}}
        patches:
          - target: {kind: DaemonSet}
            json: [{op: replace, path: /metadata/labels, value: [a]}]
        """)
    assert found["rule"] == "wrong-type"


def test_init_writes_an_owner(gm):
    config = gm.write("config.yaml", gm("init").out)
    assert {each["metadata"]["labels"]["genmanifests/owner"] for each in rendered(gm, config)} == {"platform"}
