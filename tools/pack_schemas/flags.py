"""Reads a program's flags from its help text, and works out the minors that may have each."""

import re
from collections.abc import Mapping

from tools.pack_schemas.inputs import PackError
from tools.pack_schemas.ranges import Schema, Span, version

# One space leads to the type; two or more lead to the description, and then the flag is a boolean.
_FLAG = re.compile(r"^ {2}(?:-\w, | {4})--([\w-]+)(?: (\S[^\s\[]*))?", re.MULTILINE)


def parse_help(text: str) -> dict[str, str]:
    # The programs take underscores for dashes, and old ones print klog's flags with them.
    return {name.replace("_", "-"): kind or "bool" for name, kind in sorted(_FLAG.findall(text))}


def pack_flags(
    seen: Mapping[int, Mapping[str, str]],
    span: Span,
    types: Mapping[str, str],
    read: Mapping[str, Schema],
    listed_in: int = 0,
) -> Schema:
    """Each range runs up to the nearest builds without the flag, so a real flag is never unknown.

    `read` narrows that where no build exists, with the `first` or `last` minor that a changelog gives,
    and the `type` of a flag that no build has. `newest` is the last minor whose list is known to be whole:
    that of the newest build, or `listed_in`, whose reference page has been compared.
    """
    flags = {}
    for name in sorted({name for flags in seen.values() for name in flags} | read.keys()):
        having = [minor for minor in sorted(seen) if name in seen[minor]]
        known = {"first": span.oldest, "last": span.newest}
        if having:
            known["first"] = max((minor + 1 for minor in seen if minor < having[0]), default=span.oldest)
            known["last"] = min((minor - 1 for minor in seen if minor > having[-1]), default=span.newest)
        entry: Schema = {"type": seen[having[-1]][name] if having else None} | known | read.get(name, {})
        if having and not entry["first"] <= having[0] <= having[-1] <= entry["last"]:
            raise PackError(f"flag-changes.json contradicts a real build on --{name}")
        # Where a description has a word in backquotes, the help prints that word in place of the type.
        flags[name] = {"type": types.get(name, entry["type"])} | span.bounds(entry["first"], entry["last"])
    return {"newest": version(max(*seen, listed_in)), "flags": flags}
