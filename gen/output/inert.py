"""Text that a CI runner shows and does not obey, whatever a file's name or content put into it.

GitHub's runner takes `::name::` at the start of a line, after any blanks, and `##[name]` anywhere in one.
Azure's takes `##vso[name]`. Both read standard output and standard error.
"""

import re

from gen.files.text import typed_text

_CONTROL = "[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]"
_ANYWHERE = r"(?i)(?<=#)#(?=(?:vso)?\[)"
_AT_THE_START = r"(?m)(?:^|(?<=\r))([^\S\r\n]*):(?=:(?![\d/\s]|ffff:))"  # but for an IPv6 address


def inert_lines(text: str) -> str:
    return re.sub(_AT_THE_START, "\\1\ufffd", re.sub(_ANYWHERE, "\ufffd", text))


def inert_line(text: str) -> str:
    """One line, with nothing that a terminal would obey either."""
    if text.isascii() and text.isprintable():  # the patterns below are slow to compile
        return inert_lines(text)
    typed = typed_text(re.sub("[\ud800-\udc7f\udd00-\udfff]", "\ufffd", text))
    return inert_lines(re.sub(_CONTROL, "\ufffd", typed))


def inert_json(text: str) -> str:
    """The same data. No line of JSON starts with a colon."""
    return re.sub(_ANYWHERE, r"\\u0023", text)
