"""A text cut into documents, and each document's parser events."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from _ruamel_yaml import CParser  # type: ignore[import-not-found]
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.events import ScalarEvent

from gen.diagnostics import InputError, Origin, refusal
from gen.diagnostics.rules import YAML_SYNTAX
from gen.files import limits
from gen.files.yaml.invisible import RETYPE, invisible_in

_T = TypeVar("_T")
Locate = Callable[[int, int, int], Origin | None]  # line and column, both from 0, and length

_HEADROOM = 48 * limits.MIB
_COLON_PROBLEM = "unexpected ':'"
_MASK = "\uf8ff"
_SEPARATOR = re.compile(r"---(?<![^\n]---)(?=\s|\Z)")  # with ^ in front, a search takes ten times as long
_NO_CONTENT = re.compile(r"(?:[ \t]*+(?:#.*+)?+\n|%.*+\n)*+\s*+(?:#.*+)?+")
# These are compiled when a text needs them: a set of characters past Latin-1 takes up to a millisecond.
_UNPRINTABLE = "[\x00-\x08\x0b-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]"
_BREAK = "[\n\x85\u2028\u2029]"
_JSON_STREAM = r'\}\s*\{\s*"'


def split_documents(text: str) -> Iterator[tuple[int, str]]:
    """Each document's text and the line that it starts on. Like kubectl, we cut before we parse."""
    starts = _json_starts(text) or [0, *(match.start() for match in _SEPARATOR.finditer(text))]
    line = 0
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        part = text[start:end]
        if not _NO_CONTENT.fullmatch(part):
            yield line, part
        line += part.count("\n") if part.isascii() else len(re.findall(_BREAK, part))


def _json_starts(text: str) -> list[int]:
    """Where the objects start, if this is JSON objects one after another, as jq prints them."""
    if not re.match(r"\s*\{", text) or not re.search(_JSON_STREAM, text):
        return []
    starts, decoder, space = [0], json.JSONDecoder(), re.compile(r"\s*")
    try:
        while gap := space.match(text, starts[-1]):
            if gap.end() == len(text):
                return starts[:-1]
            starts.append(decoder.raw_decode(text, gap.end())[1])
    except (ValueError, RecursionError):
        pass
    return []


def parse(text: str, build: Callable[[Iterable[Any]], _T], locate: Locate) -> _T:
    """What `build` makes of one document's events."""
    if not text.replace("\n", "").isprintable() and (bad := re.search(_UNPRINTABLE, text)):
        line, column = text.count("\n", 0, bad.start()), bad.start() - text.rfind("\n", 0, bad.start()) - 1
        message = f"the control character U+{ord(bad[0]):04X} cannot stand in YAML"
        raise refusal(
            YAML_SYNTAX, message, locate(line, column, 1), "remove it, or escape it in double quotes"
        )
    try:
        return _build_quickly(text, build)
    except YAMLError as error:
        # The C parser refuses a few things that kubectl takes, such as JSON's surrogate pairs.
        # The pure one is too slow to be tried on a large text for any other fault.
        problem = getattr(error, "problem", "")
        if len(text) > limits.MIB // 4 and _COLON_PROBLEM not in problem and "Unicode" not in problem:
            raise _syntax_error(error, text, locate) from None
    try:
        return build(YAML(typ="safe", pure=True).parse(text))
    except (YAMLError, ValueError, OverflowError, AssertionError) as error:  # it lets bad escapes through raw
        raise _syntax_error(error, text, locate) from None


def quick_events(text: str) -> Iterator[Any]:
    return iter(CParser(text.encode()).get_event, None)


def probe_memory() -> None:
    """Raises MemoryError while there is room to handle it: with none, Python can hang."""
    bytes(_HEADROOM)


def _build_quickly(text: str, build: Callable[[Iterable[Any]], _T]) -> _T:
    try:
        return build(quick_events(text))
    except YAMLError as error:
        if _COLON_PROBLEM not in str(error) or _MASK in text or f"{ord(_MASK):x}" in text.lower():
            raise
    # It takes no colon inside a word in brackets, as in [a=b:NoSchedule]. So those pass it in disguise.
    masked = re.sub(r"""(?<=[^\s"'\]}]):(?=[^\s,\[\]{}])""", _MASK, text)
    return build(map(_unmasked, quick_events(masked)))


def _unmasked(event: Any) -> Any:
    if isinstance(event, ScalarEvent):
        event.value = event.value.replace(_MASK, ":")
    return event


def _syntax_error(error: Exception, text: str, locate: Locate) -> InputError:
    problem = getattr(error, "problem", None) or "an escape or a directive is not valid"
    context, mark = getattr(error, "context", None), getattr(error, "problem_mark", None)
    if context and ("quoted" in context or "simple key" in context) and "escape" not in problem:
        mark = getattr(error, "context_mark", mark)  # where the quote was opened, not where the text ends
    line, column = (mark.line, mark.column) if mark else (0, 0)
    lines = re.split(_BREAK, text, maxsplit=line + 1)
    typed = "".join(lines[line : line + 1])
    message, hint = f"{context}, {problem}" if context else problem, ""
    if "\t" in typed[: column + 1] or re.match(r" *\t", typed):
        message, hint, column = "a tab cannot indent or separate YAML", "use spaces", typed.index("\t")
    elif odd := invisible_in("\n".join(lines[max(0, line - 1) : line + 1])):
        message, hint = f"{odd} here or in the line above is no plain space", RETYPE
    elif typed.startswith("```"):
        message, hint = "this is a Markdown fence", "remove it"
    elif re.match(r"<{7} |={7}$|>{7} ", typed):
        message, hint = "this is a merge conflict marker", "resolve the conflict"
    elif "mapping values are not allowed" in problem:
        hint = 'check the indentation, and put a value that holds ": " in quotes'
    elif "alias" in message or "cannot start any token" in problem:
        hint = "put a value that starts with a sign such as *, @, % or ` in quotes"
    elif "block" in message:
        hint = "check the indentation of this line and of those above it"
    return refusal(YAML_SYNTAX, message, locate(line, column, 1), hint)
