"""How an API server reaches a webhook. Its caBundle is not judged, since it is often injected later."""

import re
from collections.abc import Iterator

from gen.checks.vocabulary import Scope, exactly_one, fields, port, valid_name
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import INVALID_VALUE
from gen.kube.names import dns_subdomain_problem
from gen.values.field import Field

# As Go's url.Parse reads it: urllib drops control characters, and takes hosts that Go refuses.
_URL = re.compile(r"(?is)https://(?P<host>[^/?#]*)(?P<path>[^?#]*)\??(?P<query>[^#]*)#?(?P<fragment>.*)")
_HOST = re.compile(r"\[.*\](:[0-9]*)?|(?!\[)([^:]*|.*:[0-9]*)")


def _url_problem(url: str) -> str | None:
    parts = _URL.fullmatch(url)
    if not parts:
        return "must start with https://"
    host = parts["host"]
    if "@" in host:
        return "cannot hold a user or a password"
    if parts["query"] or parts["fragment"]:
        return "cannot have a query or a fragment"
    if not host or re.search(r"[ \\^`{|}]", host) or not _HOST.fullmatch(host):
        return "needs a valid host, and a number for any port"
    if re.search(r"[\x00-\x1f\x7f]|%(?![0-9a-fA-F]{2})", url):
        return 'cannot hold a control character or a bare "%"'
    return None


def _url(url: Field, _scope: Scope) -> Iterator[Diagnostic]:
    if problem := _url_problem(url.text):  # not quoted, as it may hold a password
        yield url.report(INVALID_VALUE, f"a webhook's URL {problem}")


def _path_problem(path: str) -> str | None:
    if path in ("", "/"):
        return None
    if not path.startswith("/"):
        return 'it must start with "/"'
    problems = filter(None, map(dns_subdomain_problem, path[1:].removesuffix("/").split("/")))
    return next((f"in a segment, {problem}" for problem in problems), None)


_service = fields({"path": valid_name(_path_problem, "path"), "port": port()}, needs=("name", "namespace"))
check_client_config = fields({"url": _url, "service": _service}, exactly_one(("url", "service")))
