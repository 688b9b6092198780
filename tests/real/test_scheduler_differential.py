"""A slice of `make differential`: `placement` counts what the real kube-scheduler binds."""

from tools.differential.scheduler import compare_scheduler


def test_we_count_what_it_binds_and_never_say_no_to_what_it_places():
    tally = compare_scheduler(count=24, seed=1)

    assert tally.passed, str(tally)
    assert tally.counts["pods bound"], str(tally)
    assert tally.counts["all placed"], str(tally)
    assert tally.counts["no"], str(tally)
