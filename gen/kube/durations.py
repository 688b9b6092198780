"""Go's durations."""

import re

_SECONDS = {"ns": 1e-9, "us": 1e-6, "\u00b5s": 1e-6, "\u03bcs": 1e-6, "ms": 1e-3, "s": 1, "m": 60, "h": 3600}
_PART = re.compile(rf"([0-9]+(?:\.[0-9]*)?|\.[0-9]+)({'|'.join(_SECONDS)})")
_DURATION = re.compile(rf"[+-]?(?:0|(?:{_PART.pattern})+)")
_LONGEST = 2**63 / 1e9


def parse_duration(text: str) -> float:
    """The seconds in a duration such as `1h30m`."""
    if not _DURATION.fullmatch(text):
        raise ValueError("write a number and a unit, like 30s, 5m or 1h30m; there is no unit for days")
    seconds = sum(float(amount) * _SECONDS[unit] for amount, unit in _PART.findall(text))
    if seconds >= _LONGEST:
        raise ValueError("292 years is the most")
    return -seconds if text.startswith("-") else seconds
