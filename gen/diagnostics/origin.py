"""Places in the user's files."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple


class Source:
    """A text that we read, under the name by which the user knows it."""

    is_open = False  # a layer whose secrets are all references, so that any line may be quoted

    def __init__(self, name: str, text: str = "") -> None:
        self.name = name
        self.text = text
        self.secret_places: set[tuple[int, int]] = set()  # the line and column where each secret starts

    @cached_property
    def lines(self) -> list[str]:
        # The line breaks that YAML parsers count, which are fewer than str.splitlines knows.
        return re.split("[\n\x85\u2028\u2029]", self.text)

    def line(self, number: int) -> str:
        return self.lines[number - 1] if 0 < number <= len(self.lines) else ""

    def parts(self) -> Iterable[str]:
        """The text. A long one may come in parts, each of which starts a document or an item of a List."""
        return (self.text,)

    def has(self, pattern: str) -> bool:
        return any(re.search(pattern, part) for part in self.parts())


class Origin(NamedTuple):
    """Where something was typed. Lines and columns start at 1; line 0 stands for the whole source."""

    source: Source
    line: int = 0
    column: int = 1
    length: int = 1

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}" if self.line else self.source.name
