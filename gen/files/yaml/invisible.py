"""Characters that look like a space or like nothing, and that YAML takes for letters. Pasting brings them."""

import re
import unicodedata

INVISIBLE = "[\u00a0\u00ad\u1680\u180e\u2000-\u200f\u202a-\u202f\u205f-\u2064\u2066-\u2069\u3000\ufeff]"
RETYPE = "remove it, or type the space again"


def invisible_in(text: str) -> str:
    """The first such character as a message names it, or nothing."""
    found = re.search(INVISIBLE, text)
    return f"U+{ord(found[0]):04X} ({unicodedata.name(found[0]).lower()})" if found else ""
