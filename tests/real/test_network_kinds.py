"""The cases for the networking kinds and their neighbours say what a server says."""

from tests.checks.network_kind_cases import CASES
from tools.differential.server import Judge


def test_the_server_refuses_just_the_cases_with_findings(start_control_plane):
    judge = Judge(start_control_plane(34))
    verdicts = [(body, expected, judge.verdict(body)) for body, expected in CASES]
    assert [each for each in verdicts if each[2].outcome != ("refused" if each[1] else "accepted")] == []
