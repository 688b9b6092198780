"""The outline of a Go `text/template`: its actions close and its blocks balance.

Pipelines and function names are left to Go, so nothing that its parser takes is refused here.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_OPENING = r"\{\{(?:-[ \t\r\n])?"
_COMMENT_CLOSING = r"(?:[ \t\r\n]-)?\}\}"
_ACTION_MARK = r"""\}\}|["'`]"""
_LITERALS = {
    '"': ("string", r'"(?:[^"\\\n]|\\.)*+"'),
    "'": ("character constant", r"'(?:[^'\\\n]|\\.)*+'"),
    "`": ("raw string", r"`[^`]*+`"),
}
_BRANCHING = ("if", "range", "with")


@dataclass
class _Block:
    keyword: str
    start: int
    had_last_branch: bool = False


def check_go_template(text: str) -> None:
    """Raises ValueError at the first fault."""
    blocks: list[_Block] = []
    for start, words in _actions(text):
        keyword = words[0] if words else ""
        if keyword == "define" and blocks:
            raise _fault(text, start, f"{{{{ define }}}} cannot stand inside {{{{ {blocks[-1].keyword} }}}}")
        if keyword in (*_BRANCHING, "define", "block"):
            blocks.append(_Block(keyword, start))
        elif keyword == "end":
            if not blocks:
                raise _fault(text, start, "{{ end }} has nothing to end")
            blocks.pop()
        elif keyword == "else":
            if not blocks or blocks[-1].keyword not in _BRANCHING:
                raise _fault(text, start, "{{ else }} belongs to no if, range or with")
            if blocks[-1].had_last_branch:
                raise _fault(text, start, "{{ else }} follows another {{ else }}")
            blocks[-1].had_last_branch = words[1:] not in (["if"], ["with"])
    if blocks:
        raise _fault(text, blocks[-1].start, f"{{{{ {blocks[-1].keyword} }}}} has no {{{{ end }}}}")


def _actions(text: str) -> Iterator[tuple[int, list[str]]]:
    """Where each action starts, and up to two bare words that it starts with."""
    position = 0
    while opening := re.compile(_OPENING).search(text, position):
        start, inside = opening.span()
        if text.startswith("/*", inside):
            position = _comment_end(text, start, inside)
            continue
        position = _action_end(text, start, inside)
        words = re.compile(r"\s*(\w*)\s*(\w*)").match(text, inside, position)
        yield start, list(filter(None, words.groups())) if words else []


def _comment_end(text: str, start: int, inside: int) -> int:
    end = text.find("*/", inside + 2)
    if end < 0:
        raise _fault(text, start, "a comment is not closed by */")
    if not (closing := re.compile(_COMMENT_CLOSING).match(text, end + 2)):
        raise _fault(text, end, 'a comment must end in "*/}}" or "*/ -}}"')
    return closing.end()


def _action_end(text: str, start: int, position: int) -> int:
    while mark := re.compile(_ACTION_MARK).search(text, position):
        if mark[0] == "}}":
            return mark.end()
        noun, pattern = _LITERALS[mark[0]]
        if not (literal := re.compile(pattern).match(text, mark.start())):
            raise _fault(text, mark.start(), f"a {noun} is not closed")
        position = literal.end()
    raise _fault(text, start, "{{ is not closed by }}")


def _fault(text: str, position: int, message: str) -> ValueError:
    line = text.count("\n", 0, position) + 1
    return ValueError(f"in its line {line}, {message}")
