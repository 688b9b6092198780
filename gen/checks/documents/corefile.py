"""A Corefile in a ConfigMap. Where we know its pod, programs/coredns.py checks all but the syntax."""

from collections.abc import Iterator

from gen.checks.corefile.plugins import Build, check_plugins
from gen.checks.corefile.routes import Served, check_routes
from gen.checks.corefile.syntax import parsed
from gen.checks.documents.discovery import COREFILE, Found
from gen.checks.programs.coredns import is_served_by
from gen.diagnostics import Diagnostic
from gen.values.field import Field


def _check(found: Found) -> Iterator[Diagnostic]:
    is_rendered = any(reader.addon for reader in found.readers)
    corefile = yield from parsed(found.field, is_read=bool(found.readers), is_rendered=is_rendered)
    if corefile and not corefile.overlooked and not any(map(is_served_by, found.readers)):
        yield from check_plugins(found.field, Build())
        if not found.readers:  # whose flags may set another port
            yield from check_routes(Served(corefile, found.field, Field(None), "53", "", "", True))


CHECKS = {COREFILE: _check}
