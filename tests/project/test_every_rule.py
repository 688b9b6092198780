"""The check that every rule and row fires in some test can fail, and hears from every worker."""

import subprocess
import sys

ROW = "the row checks[0] of templates/kube-proxy/addon.yaml fired in no test"
RULE = "the rule patched-kubelet fired in no test"
FIRES_ROW = "tests/addons/test_kube_proxy.py::test_it_needs_an_endpoint"
FIRES_RULE = "tests/addons/test_kubelet.py::test_the_flag_warns_until_the_pool_chooses"


def run(project, *args):
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "--every-rule", *args]
    return subprocess.run(command, cwd=project, capture_output=True, text=True)


def test_a_run_whose_tests_pass_fails_for_what_they_left_out(project):
    result = run(project, FIRES_RULE)
    assert (result.returncode, "1 passed" in result.stdout) == (1, True)
    assert ROW in result.stdout
    assert RULE not in result.stdout


def test_what_fires_in_any_worker_counts(project):
    result = run(project, "-n", "2", "--dist", "loadfile", FIRES_ROW, FIRES_RULE)
    assert (result.returncode, "2 passed" in result.stdout) == (1, True)
    assert "the rule overlapping-pools fired in no test" in result.stdout
    assert ROW not in result.stdout
    assert RULE not in result.stdout
