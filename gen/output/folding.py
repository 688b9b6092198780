"""Floods of like warnings, cut down to what a person reads. Errors are never folded."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from gen.diagnostics import Diagnostic, Note, counted

NO_SCHEMA = "no-schema"
_LEAST_FOLDED = 4
_PLACES_NAMED = 3
_MOST_OF_A_RULE = 10


def by_kind(diagnostics: Sequence[Diagnostic]) -> list[Diagnostic]:
    """With one warning for each kind that has no schema, at its first object."""
    counts = Counter(found.message for found in diagnostics if found.rule.id == NO_SCHEMA)
    result = []
    for found in diagnostics:
        if found.rule.id != NO_SCHEMA:
            result.append(found)
        elif count := counts.pop(found.message, 0):
            message = f"{found.message} ({counted(count, 'object')})"
            result.append(found._replace(message=message, subject="", path="", notes=()))
    return result


def folded(diagnostics: Sequence[Diagnostic]) -> tuple[list[Diagnostic], Counter[str]]:
    """What to show, and how many more warnings each rule has."""
    diagnostics = by_kind(diagnostics)
    alike: dict[tuple[str, str], list[Diagnostic]] = defaultdict(list)
    for found in diagnostics:
        if not found.is_error:
            alike[found.rule.id, found.message].append(found)
    result: list[Diagnostic] = []
    shown: Counter[str] = Counter()
    left_out: Counter[str] = Counter()
    for found in diagnostics:
        rule = found.rule.id
        if found.is_error or rule == NO_SCHEMA:
            result.append(found)
            continue
        group = alike[rule, found.message]
        if len(group) < _LEAST_FOLDED:
            group = [found]
        if found is not group[0]:
            continue
        shown[rule] += 1
        if shown[rule] > _MOST_OF_A_RULE:
            left_out[rule] += len(group)
        else:
            result.append(_standing_for(found, group[1:]))
    return result, left_out


def _standing_for(first: Diagnostic, others: Sequence[Diagnostic]) -> Diagnostic:
    if not others:
        return first
    places = [str(each.origin or each.subject) for each in others[:_PLACES_NAMED]]
    rest = ", ..." if len(others) > len(places) else ""
    note = Note(None, f"and {len(others):,} more like it: {', '.join(places)}{rest}")
    return first._replace(notes=(*first.notes, note))
