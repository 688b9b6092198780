"""URLs as Go's `url.ParseRequestURI` reads them."""

import re
from typing import NamedTuple

_HOST = re.compile(r"""(?:\[([^\]]*)\]|([^ #/?@\\^`{|}]*?))(?::([0-9]*))?""")


class Url(NamedTuple):
    scheme: str
    host: str = ""  # with its port
    hostname: str = ""
    port: str = ""
    path: str = ""
    query: str = ""


def parse_request_uri(text: str) -> Url:
    if re.search(r"[\x00-\x1f\x7f]", text):
        raise ValueError("it holds a control character")
    found = re.match(r"([A-Za-z][A-Za-z0-9+.-]*):", text)
    scheme = found[1].lower() if found else ""
    path, _, query = text[found.end() if found else 0 :].partition("?")
    if not path.startswith("/"):
        if scheme or text == "*":
            return Url(scheme, query=query)
        raise ValueError("write it like https://example.com/path or /path")
    if re.search("%(?![0-9A-Fa-f]{2})", path):
        raise ValueError("a % must be followed by two hexadecimal digits")
    if not (scheme and path.startswith("//")):
        return Url(scheme, path=path, query=query)
    authority, slash, path = path[2:].partition("/")
    host = authority.rpartition("@")[2]
    parts = _HOST.fullmatch(host)
    if not parts or (parts[3] is None and ":" in (parts[2] or "")) or (parts[2] or "").startswith("["):
        raise ValueError("its host or port is not valid")
    return Url(scheme, host, parts[1] or parts[2] or "", parts[3] or "", slash + path, query)
