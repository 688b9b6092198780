"""A Corefile's syntax."""

from collections.abc import Generator

from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import INVALID_VALUE
from gen.kube.corefile import Corefile, CorefileError, parse_corefile
from gen.values.field import Field

_BRACES = "a brace counts only with space around it"


def parsed(text: Field, *, is_read: bool, is_rendered: bool) -> Generator[Diagnostic, None, Corefile | None]:
    """The Corefile, unless its syntax has a fault."""
    try:
        corefile = parse_corefile(text.text)
    except CorefileError as error:
        yield text.report(INVALID_VALUE, str(error), _BRACES if error.token.text in "{}" else "")
        return None
    if corefile.overlooked:
        rule = INVALID_VALUE if is_rendered else INVALID_VALUE.as_warning()
        yield text.report(rule, str(corefile.overlooked), _BRACES)
    elif is_read and not corefile.servers and not corefile.imports:
        yield text.report(INVALID_VALUE, "this has no server block", "give the Corefile's text, not its path")
    return corefile
