"""Phrases that many messages share."""

import json
from collections.abc import Iterable

from gen.diagnostics.secrecy import is_secret

_LONGEST_QUOTE = 80
_MOST_CHOICES = 16


def quote(value: object) -> str:
    """A value as a message shows it: on one line, and short."""
    if isinstance(value, dict):
        return "a mapping"
    if isinstance(value, list):
        return "a list"
    if is_secret(value):
        return "the value"
    if isinstance(value, str) and len(value) > _LONGEST_QUOTE:
        value = value[: _LONGEST_QUOTE - 3] + "..."
    # Escapes show what would be invisible, such as a no-break space.
    return json.dumps(value, ensure_ascii=not str(value).isprintable(), default=str)


def listed(words: Iterable[object], conjunction: str = "and") -> str:
    *first, last = [str(word) for word in words] or [""]
    return f"{', '.join(first)} {conjunction} {last}" if first else last


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def span(since: str | None, until: str | None) -> str:
    """A range of releases, either end of which may be open."""
    return " ".join(filter(None, [since and f"from {since}", until and f"up to {until}"]))


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.7) -> str | None:
    """The choice that `word` is most likely a slip for."""
    import difflib  # only a mistake needs it

    by_lower = {choice.lower(): choice for choice in choices}
    matches = difflib.get_close_matches(word[:200].lower(), by_lower, n=1, cutoff=cutoff)
    return by_lower[matches[0]] if matches else None


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    match = nearest(word, choices)
    if match is None:
        return ""
    cause = " Upper and lower case matter." if match.lower() == word.lower() else ""
    return f"did you mean {quote(match)}?{cause}"


def choices_hint(word: object, choices: Iterable[object]) -> str:
    """The likely meaning of `word`, and then all that it could have been."""
    names = [
        choice if isinstance(choice, str) else quote(choice) for choice in choices if choice not in ("", None)
    ]
    lines = [did_you_mean(str(word), names)]
    if 0 < len(names) <= _MOST_CHOICES and not (lines[0] and len(names) == 1):
        lines.append(
            f"the choices are {listed(names)}" if len(names) > 1 else f"the only choice is {names[0]}"
        )
    return "\n".join(filter(None, lines))
