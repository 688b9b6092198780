import pickle

import pytest

import gen


def test_render_gives_plain_objects_and_what_the_command_prints(gm, project):
    result = gen.render(project / "config.yaml", overrides=["cluster.name=other"], kubernetes_version="1.34")
    assert result.name == "other"
    assert result.yaml == gm("render", project / "config.yaml", "--kubernetes-version", "1.34").out
    assert type(result.objects[0]["metadata"]["name"]) is str
    assert (
        "maxPods: 64"
        in result.node_files["accelerated"]["/etc/kubernetes/kubelet.conf.d/20-genmanifests.conf"]
    )
    assert [warning.rule for warning in result.warnings] == ["no-patch-version"]


def test_changing_one_object_changes_no_other(project):
    first, second = [each for each in gen.render(project / "config.yaml").objects if each["kind"] == "Node"][
        :2
    ]
    first["spec"]["taints"].clear()
    assert second["spec"]["taints"]


def test_render_raises_with_the_diagnostics(gm):
    config = gm.config("nodePools: {a: {count: x}}")
    with pytest.raises(gen.Error) as raised:
        gen.render(config)
    [found] = pickle.loads(pickle.dumps(raised.value)).diagnostics
    assert (found.rule, found.file, found.line, found.column) == ("wrong-type", "config.yaml", 5, 24)
    assert f"{raised.value}\n" == gm("render", config).err


def test_validate_returns_and_never_raises(gm, project):
    assert gen.validate(project / "out", kubernetes_version="v1.34.3") == []
    assert [found.rule for found in gen.validate(["gone.yaml"])] == ["unreadable-file"]
    assert [found.rule for found in gen.validate([], kubernetes_version="x")] == ["invalid-value"]
