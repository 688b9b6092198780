"""Each row of the benchmark's growth table, at small sizes, by its count of calls."""

import cProfile
import os
from pathlib import Path

import pytest

from tools.bench.growing import WORKS
from tools.bench.plan import plan
from tools.testbed.programs import Unavailable, program

PROGRAMS = {"chart": "helm", "kustomization": "kustomize"}


@pytest.mark.parametrize("work", WORKS, ids=lambda work: work.name)
def test_each_further_item_takes_as_many_calls_as_the_last(gm, monkeypatch, work):
    for name in (name for word, name in PROGRAMS.items() if word in work.name):
        try:
            monkeypatch.setenv("PATH", str(program(name).parent), prepend=os.pathsep)
        except Unavailable as reason:
            pytest.skip(str(reason))
    monkeypatch.setattr("gen.commands.workers._usable_cores", lambda: 1)

    def calls(size):
        folder = Path(f"{size:06}").absolute()
        folder.mkdir()
        _, *arguments = work.command(folder, size)
        with cProfile.Profile() as profile:
            if arguments[0] == "-m":
                assert " changed" in plan(*arguments[2:])
            else:
                code, _, errors = gm(*arguments)
                assert code == work.exit_code, errors[:2000]
        return sum(each.callcount for each in profile.getstats())

    step = max(min(work.size // 10, 20), work.linear_from)
    calls(step // 2)  # imports, and reads the schemas
    one, two, four = (calls(step * times) for times in (1, 2, 4))
    assert (four - two) / 2 <= (two - one) * 1.05 + 100
