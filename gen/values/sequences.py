"""What differs between two sequences of texts, in time that grows with their length.

difflib alone searches all that is left for each run of equal lines. With one change in each of many
objects, that takes time in the square of the objects or worse. So it only gets short stretches here.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import Match, SequenceMatcher
from itertools import pairwise

_MOST_PAIRS = 200 * 200  # of lines, for difflib
_ROUNDS = 4  # of splitting; what is still long after that counts as replaced whole


class Matcher(SequenceMatcher[str]):
    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        super().__init__()
        self._old, self._new = old, new

    def get_matching_blocks(self) -> list[Match]:
        runs: list[list[int]] = []
        for i, j in _equal(self._old, self._new, _ROUNDS):
            if runs and runs[-1][0] + runs[-1][2] == i and runs[-1][1] + runs[-1][2] == j:
                runs[-1][2] += 1
            else:
                runs.append([i, j, 1])
        return [*map(Match._make, runs), Match(len(self._old), len(self._new), 0)]


def hunks(old: Sequence[str], new: Sequence[str], context: int, line_end: str = "") -> Iterator[str]:
    """A unified diff without the two lines that name the files. `line_end` ends each hunk's heading."""
    for group in Matcher(old, new).get_grouped_opcodes(context):
        (_, start, _, new_start, _), (_, _, end, _, new_end) = group[0], group[-1]
        yield f"@@ -{_range(start, end)} +{_range(new_start, new_end)} @@{line_end}"
        for tag, start, end, new_start, new_end in group:
            yield from (f"{' ' if tag == 'equal' else '-'}{line}" for line in old[start:end])
            yield from (f"+{line}" for line in new[new_start:new_end] if tag != "equal")


def _range(start: int, end: int) -> str:
    return str(end) if end - start == 1 else f"{start + (end > start)},{end - start}"


def _equal(old: Sequence[str], new: Sequence[str], rounds: int) -> Iterator[tuple[int, int]]:
    """The positions of the lines that stay, in order."""
    if not (old and new):
        return
    if len(old) * len(new) <= _MOST_PAIRS:
        for i, j, size in SequenceMatcher(None, old, new).get_matching_blocks():
            yield from zip(range(i, i + size), range(j, j + size), strict=True)
    elif rounds and (fixed := _common_ends(old, new) or _anchors(old, new)):
        for (i, j), (next_i, next_j) in pairwise([(-1, -1), *fixed, (len(old), len(new))]):
            between = _equal(old[i + 1 : next_i], new[j + 1 : next_j], rounds - 1)
            yield from ((i + 1 + x, j + 1 + y) for x, y in between)
            if next_i < len(old):
                yield next_i, next_j


def _common_ends(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    most = min(len(old), len(new))
    head = next((n for n in range(most) if old[n] != new[n]), most)
    tail = next((n for n in range(most - head) if old[-1 - n] != new[-1 - n]), most - head)
    return [*((n, n) for n in range(head)), *((len(old) - n, len(new) - n) for n in range(tail, 0, -1))]


def _anchors(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """As in patience diff: the longest run in one order, of the lines that each side has once.

    Where there are none, the first of each line goes with its first, the second with its second, and so on.
    """
    places: dict[str, list[int]] = {}
    for j in reversed(range(len(new))):
        places.setdefault(new[j], []).append(j)
    counts = Counter(old)
    pairs = [
        (i, places[line][0]) for i, line in enumerate(old) if counts[line] == len(places.get(line, ())) == 1
    ]
    pairs = pairs or [(i, places[line].pop()) for i, line in enumerate(old) if places.get(line)]

    ends: list[int] = []  # for each length, the least j at which a run of that length ends
    lengths = []
    for _, j in pairs:
        lengths.append(length := bisect_left(ends, j))
        ends[length : length + 1] = [j]
    run: list[tuple[int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(ends) - 1 - len(run):
            run.append(pair)
    return run[::-1]
