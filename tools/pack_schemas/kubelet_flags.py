"""Reads the kubelet's flags from its help text, and works out the minors that may have each."""

import re
from collections.abc import Mapping

from tools.pack_schemas.ranges import Schema, Span, version

# One space leads to the type; two or more lead to the description, and then the flag is a boolean.
_FLAG = re.compile(r"^ {2}(?:-\w, | {4})--([\w-]+)(?: (\S[^\s\[]*))?", re.MULTILINE)


def parse_help(text: str) -> dict[str, str]:
    # The kubelet takes underscores for dashes, and old ones print klog's flags with them.
    return {name.replace("_", "-"): kind or "bool" for name, kind in sorted(_FLAG.findall(text))}


def pack_flags(seen: Mapping[int, Mapping[str, str]], oldest: int, types: Mapping[str, str]) -> Schema:
    """Each range runs up to the nearest kubelets without the flag, so a real flag is never unknown."""
    span = Span(oldest, max(seen))
    flags = {}
    for name in sorted({name for flags in seen.values() for name in flags}):
        having = [minor for minor in sorted(seen) if name in seen[minor]]
        first = max((minor + 1 for minor in seen if minor < having[0]), default=span.oldest)
        last = min((minor - 1 for minor in seen if minor > having[-1]), default=span.newest)
        # Where a description has a word in backquotes, the help prints that word in place of the type.
        flags[name] = {"type": types.get(name, seen[having[-1]][name])} | span.bounds(first, last)
    return {"newest": version(span.newest), "flags": flags}
