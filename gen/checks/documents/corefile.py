"""A Corefile's syntax. What depends on the pod that reads it is in programs/coredns.py."""

from collections.abc import Iterator

from gen.checks.documents.discovery import COREFILE, Found
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import INVALID_VALUE
from gen.kube.corefile import CorefileError, parse_corefile

_BRACES = "a brace counts only with space around it"


def _check(found: Found) -> Iterator[Diagnostic]:
    try:
        corefile = parse_corefile(found.field.text)
    except CorefileError as error:
        yield found.field.report(INVALID_VALUE, str(error), _BRACES if error.token.text in "{}" else "")
        return
    is_rendered = any(reader.addon for reader in found.readers)
    if corefile.overlooked:
        rule = INVALID_VALUE if is_rendered else INVALID_VALUE.as_warning()
        yield found.field.report(rule, str(corefile.overlooked), _BRACES)
    elif found.readers and not corefile.servers and not corefile.imports:
        hint = "give the Corefile's text, not its path"
        yield found.field.report(INVALID_VALUE, "this has no server block", hint)


CHECKS = {COREFILE: _check}
