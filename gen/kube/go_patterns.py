"""Regular expressions with the meaning that Go gives them. RE2 reads them, and not every system has it."""

import re
from functools import lru_cache
from typing import Any

# Go takes these, and RE2 does not: it knows fewer names of Unicode classes, and has a limit of memory.
_OUR_OWN_LIMITS = ("pattern too large", r"invalid character class range: \\[pP]")


@lru_cache(maxsize=4096)
def _compiled(pattern: str) -> Any:
    """RE2's pattern, or Go's reason to refuse it, or None."""
    try:
        import re2
    except ImportError:
        return None
    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern, options)
    except UnicodeError:
        return None
    except re2.error as error:
        reason = error.args[0].decode(errors="replace")
        return None if re.match("|".join(_OUR_OWN_LIMITS), reason) else reason


def go_pattern(pattern: str) -> Any:
    """A compiled pattern with the methods of `re`'s, or None if it is broken or cannot be run here."""
    compiled = _compiled(str(pattern))
    return None if isinstance(compiled, str) else compiled


def pattern_problem(pattern: str) -> str | None:
    """Why Go refuses a pattern. Without RE2 we know of no reason."""
    compiled = _compiled(str(pattern))
    return compiled if isinstance(compiled, str) else None
