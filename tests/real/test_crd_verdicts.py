"""The verdicts that the fast tests expect for CRDs are a real server's."""

from tests.checks.crd_cases import CASES
from tools.differential.server import Judge


def test_the_server_gives_the_expected_verdicts(start_control_plane):
    judge = Judge(start_control_plane(34))
    verdicts = [(body, error, judge.verdict(body)) for body, error in CASES]
    assert [each for each in verdicts if each[2].outcome != ("refused" if each[1] else "accepted")] == []
