import difflib
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gen.values.sequences import Matcher, hunks

LINES = st.lists(st.sampled_from("abcde"), max_size=20)


@given(LINES, LINES)
def test_short_texts_get_difflib_s_hunks(old, new):
    assert list(hunks(old, new, 2)) == list(difflib.unified_diff(old, new, n=2, lineterm=""))[2:]


@pytest.mark.parametrize("different_lines", [2, 50, 100_000])
@pytest.mark.parametrize("seed", range(5))
def test_the_steps_for_long_texts_lead_from_old_to_new(different_lines, seed):
    chance = random.Random(seed)
    old = [str(chance.randrange(different_lines)) for _ in range(2000)]
    new = list(old)
    for _ in range(40):
        at, source = chance.randrange(len(new)), chance.randrange(len(new))
        new[at : at + chance.randrange(4)] = new[source : source + chance.randrange(4)]
    steps = Matcher(old, new).get_opcodes()
    assert [line for _, i, j, _, _ in steps for line in old[i:j]] == old
    assert [line for tag, i, j, k, m in steps for line in (old[i:j] if tag == "equal" else new[k:m])] == new
    if different_lines > len(old):
        assert sum(j - i for tag, i, j, _, _ in steps if tag != "equal") <= 40 * 3


@pytest.mark.parametrize("name", ["name: n{}", "the same"])
def test_a_new_line_in_each_of_many_objects_is_all_that_is_shown(name):
    old = [line for n in range(3000) for line in ("---", name.format(n), "labels:", "a: b")]
    new = [line for n in range(3000) for line in ("---", name.format(n), "labels:", "new: x", "a: b")]
    assert [line for line in hunks(old, new, 0) if line[0] != "@"] == ["+new: x"] * 3000
