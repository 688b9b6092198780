import subprocess

import pytest

POOL = "nodePools: {a: {extendedResources: {a.io/b: 2, a.io/c: 1Gi}, extendedResourcesVia: status}, b: }"


def test_status_gives_a_daemon_set_and_no_flag(gm):
    objects = gm.objects(POOL, "--strict")
    assert [name for name in objects if name.startswith("DaemonSet")] == ["DaemonSet/extended-resources-a"]
    [container] = objects["DaemonSet/extended-resources-a"]["spec"]["template"]["spec"]["containers"]
    assert {"name": "RESOURCES", "value": "a.io/b=2 a.io/c=1Gi"} in container["env"]
    assert "--extended-resources" not in "".join(gm.node_files(POOL, "a").values())


def test_the_script_is_shipped_as_written(gm, project):
    script = (project / "templates/extended-resources/advertise.sh").read_text()
    assert gm.objects(POOL)["ConfigMap/extended-resources"]["data"]["advertise.sh"] == script


def test_the_script_stops_cleanly_when_told_to_during_its_first_request(project, tmp_path):
    (tmp_path / "token").touch()
    names = ["KUBERNETES_SERVICE_HOST", "KUBERNETES_SERVICE_PORT", "NODE_NAME", "RESOURCES"]
    variables = dict.fromkeys(names, "") | {"ACCOUNT_DIR": tmp_path, "STATE_DIR": tmp_path}
    with_fake_curl = 'curl() { kill -TERM $$; }; . "$0"'
    script = project / "templates/extended-resources/advertise.sh"
    assert subprocess.run(["/bin/sh", "-c", with_fake_curl, script], env=variables).returncode == 0


@pytest.mark.parametrize(("version", "confined"), [("v1.16.3", False), ("v1.29.4", False), ("v1.30.0", True)])
def test_the_admission_policy_comes_with_1_30(gm, version, confined):
    assert ("ValidatingAdmissionPolicy/extended-resources" in gm.objects(POOL, version=version)) is confined


def test_the_policys_rule_states_its_scope_so_that_a_second_apply_sends_nothing(gm):
    policy = gm.objects(POOL)["ValidatingAdmissionPolicy/extended-resources"]
    assert [rule["scope"] for rule in policy["spec"]["matchConstraints"]["resourceRules"]] == ["Cluster"]


def test_selectors_that_one_node_could_both_match_are_reported(gm):
    pools = """
        nodePools:
          a: {extendedResourcesVia: status, nodeSelector: {rack: r1}}
          b: {extendedResourcesVia: status, nodeSelector: %s}
    """
    assert gm.finding(pools % "{disk: ssd}")["rule"] == "overlapping-pools"
    assert gm.findings(pools % "{rack: r2}") == []


def test_a_selector_without_status_is_refused(gm):
    assert gm.finding("nodePools: {a: {nodeSelector: {rack: r1}}}")["rule"] == "ignored-setting"


def test_an_interval_under_a_second_is_refused(gm):
    found = gm.finding(POOL + "\naddons: {extended-resources: {interval: 900ms}}")
    assert (found["rule"], found["typed"]) == ("out-of-range", "900ms}}")
