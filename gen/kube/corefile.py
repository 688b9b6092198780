"""A Corefile, read as CoreDNS reads it. No Python library does."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

# Go's white space: Python's, without the four separator controls. A quote counts only at a word's start.
_TOKEN = re.compile(r'#[^\n]*|"((?:\\.|[^"\\])*)"?|(?:[^\s#]|[\x1c-\x1f]|\r(?=\S))+', re.DOTALL)
_VARIABLE = re.compile(r"\{[$%]|__[A-Z]|\$[{(]?[A-Z_]")
_DEEPEST = 50
_MOST_IMPORTED = 100_000  # words


class Token(NamedTuple):
    """A word without its quotes. Lines and columns count from 1."""

    text: str
    line: int
    column: int
    starts_line: bool
    line_offset: int  # where in the text its line starts

    @property
    def is_variable(self) -> bool:
        """Whether a part of this is filled in later: by CoreDNS, by node-cache or by an installer."""
        return bool(_VARIABLE.search(self.text))


class Directive(NamedTuple):
    """A plugin, or an option in a plugin's block."""

    name: Token
    arguments: list[Token]
    block: list[Directive]
    words: list[Token]  # all of it, with its name and its braces


class Server(NamedTuple):
    keys: list[Token]
    directives: list[Directive]

    def plugins(self, *names: str) -> list[Directive]:
        return [each for each in self.directives if each.name.text in names]


class CorefileError(ValueError):
    def __init__(self, message: str, token: Token) -> None:
        super().__init__(message)
        self.token = token


class Corefile(NamedTuple):
    servers: list[Server]  # with the snippets that they import written out
    imports: list[Token]  # of files, whose content we do not know
    overlooked: CorefileError | None  # a brace without a partner, where CoreDNS's parser lets it pass

    def plugins(self, *names: str) -> list[Directive]:
        return [each for server in self.servers for each in server.plugins(*names)]


class Zone(NamedTuple):
    """What a server block's key stands for."""

    scheme: str
    name: str  # as zone_name gives it
    port: str


def zone_name(text: str) -> str:
    """In lower case and without the final dot, so the root is empty."""
    return text.lower().rstrip(".")


def is_within(name: str, zone: str) -> bool:
    return not zone or f".{name}".endswith(f".{zone}")


def parse_zone(key: str, dns_port: str = "53") -> Zone:
    scheme, _, rest = key.rpartition("://")
    name, colon, port = rest.rpartition(":")
    if not colon or not port.isdigit():
        name, port = rest, {"tls": "853", "quic": "853", "grpc": "443", "https": "443"}.get(scheme, dns_port)
    return Zone(scheme or "dns", zone_name(name), port)


def tokens(text: str) -> Iterator[Token]:
    text = text.removeprefix("\ufeff")
    line, line_start, counted, last_end = 1, 0, 0, -1
    for match in _TOKEN.finditer(text):
        if match[0].startswith("#"):
            continue
        start = match.start()
        if breaks := text.count("\n", counted, start):
            line, line_start = line + breaks, text.rfind("\n", counted, start) + 1
        word = match[0].replace("\r", "") if match[1] is None else match[1].replace('\\"', '"')
        starts_line = last_end < 0 or "\n" in text[last_end:start]
        yield Token(word, line, start - line_start + 1, starts_line, line_start)
        counted, last_end = start, match.end()


@lru_cache(maxsize=4)  # several checks read each, and none changes it
def parse_corefile(text: str) -> Corefile:
    """Raises CorefileError. Which plugins exist, and what they take, is not the parser's business."""
    return _Parser(text).corefile()


def _unbalanced(brace: Token) -> CorefileError:
    fault = "is never closed" if brace.text == "{" else "closes nothing"
    message = f"the Corefile's braces do not balance: the {brace.text} on its line {brace.line} {fault}"
    return CorefileError(message, brace)


class _Parser:
    def __init__(self, text: str) -> None:
        self._ahead = list(tokens(text))[::-1]
        self._ends_in_brace = bool(self._ahead) and self._ahead[0].text == "}"
        self._snippets: dict[str, list[Token]] = {}
        self._imports: list[Token] = []
        self._imported = 0
        self._read: list[Token] = []
        self._overlooked: CorefileError | None = None

    def corefile(self) -> Corefile:
        servers = []
        while self._ahead:
            if self._import():
                continue
            keys = self._keys()
            brace = self._take("{")
            if brace and len(keys) == 1 and re.fullmatch(r"\(.*\)", keys[0].text):
                self._snippet(keys[0], brace)
                continue
            directives = self._block(brace, 0)  # a file's only server needs no braces
            if keys and (brace or directives):
                servers.append(Server(keys, directives))
        return Corefile(servers, self._imports, self._overlooked)

    def _take(self, text: str) -> Token | None:
        return self._next() if self._ahead and self._ahead[-1].text == text else None

    def _next(self) -> Token:
        self._read.append(self._ahead.pop())
        return self._read[-1]

    def _line_goes_on(self) -> bool:
        return bool(self._ahead) and not self._ahead[-1].starts_line

    def _keys(self) -> list[Token]:
        keys: list[Token] = []
        comma = None
        while self._ahead and self._ahead[-1].text != "{" and (not keys or comma or self._line_goes_on()):
            key = self._ahead.pop()
            if key.text == "}":  # CoreDNS takes it for a zone
                self._overlooked = self._overlooked or _unbalanced(key)
            comma = key if key.text.endswith(",") else None
            keys.append(key._replace(text=key.text.removesuffix(",")))
        if comma:
            raise CorefileError(f"no zone follows the comma on the Corefile's line {comma.line}", comma)
        return keys

    def _snippet(self, key: Token, brace: Token) -> None:
        if key.text[1:-1] in self._snippets:
            raise CorefileError(f"the snippet on the Corefile's line {key.line} is defined already", key)
        body, depth = [], 1
        while depth:
            if not self._ahead:
                raise _unbalanced(brace)
            body.append(self._ahead.pop())
            depth += {"{": 1, "}": -1}.get(body[-1].text, 0)
        self._snippets[key.text[1:-1]] = body[:-1]

    def _import(self) -> bool:
        """Takes an import if one is next, and puts a snippet's words in its place."""
        word = self._take("import")
        if word is None:
            return False
        self._read.pop()
        name = self._ahead.pop() if self._line_goes_on() else None
        if name is None or self._line_goes_on():
            raise CorefileError(f"the import on the Corefile's line {word.line} takes one argument", word)
        if name.text not in self._snippets:
            self._imports.append(name)
        elif body := self._snippets[name.text]:
            self._imported += len(body)
            if self._imported > _MOST_IMPORTED:
                message = f"the import on the Corefile's line {word.line} never ends"
                raise CorefileError(f"{message}, or passes the limit of {_MOST_IMPORTED:,} words", word)
            self._ahead += [*body[:0:-1], body[0]._replace(starts_line=True)]
        return True

    def _block(self, brace: Token | None, depth: int) -> list[Directive]:
        if brace and depth > _DEEPEST:
            message = f"the block on the Corefile's line {brace.line} is nested too deeply"
            raise CorefileError(f"{message}: the limit is {_DEEPEST} levels", brace)
        directives: list[Directive] = []
        while self._ahead:
            if closing := self._take("}"):
                if not brace:
                    self._overlooked = self._overlooked or _unbalanced(closing)
                return directives
            if not self._import():
                directives.append(self._directive(depth))
        if brace:
            # At the end of the file, CoreDNS lets a plugin's closing brace close the server too.
            if depth or not directives or not self._ends_in_brace:
                raise _unbalanced(brace)
            self._overlooked = self._overlooked or _unbalanced(brace)
        return directives

    def _directive(self, depth: int) -> Directive:
        if depth and (brace := self._take("{")):
            return Directive(brace, [], self._block(brace, depth + 1), [])
        start = len(self._read)
        directive = Directive(self._next(), [], [], [])
        while True:
            if brace := self._take("{"):  # even on the next line
                directive.block.extend(self._block(brace, depth + 1))
            elif not self._line_goes_on() or (depth and self._ahead[-1].text == "}"):
                return directive._replace(words=self._read[start:])
            elif closing := self._take("}"):
                message = f"the }} on the Corefile's line {closing.line} needs a line of its own"
                raise CorefileError(message, closing)
            else:
                directive.arguments.append(self._next())
