"""Reads unit files, by systemd.syntax(7) and the command lines of systemd.service(5).

configparser and shlex cannot stand in: they know no repeated key, no comment inside a continued line and no
C escape.
"""

import os
import re
from collections.abc import Iterator

_SPACE = " \t\r\n"
_LETTERS = dict(zip("abfnrstv\\\"'", "\a\b\f\n\r \t\v\\\"'", strict=True))
_ESCAPE = re.compile(
    r"\\(x[0-9a-fA-F]{2}|[0-3][0-7]{2}|u[0-9a-fA-F]{4}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4}|.?)"
)


def start_arguments(*units: str) -> list[str]:
    """The arguments that a unit and its drop-ins give a service's program.

    The environment is unknown, so a word that is a `$VARIABLE` or holds a `${VARIABLE}` is left out.
    """
    commands = [value for unit in units for *key, value in _settings(unit) if key == ["Service", "ExecStart"]]
    words = _words(commands[-1])[1:] if commands else []
    return [word.replace("%%", "%").replace("$$", "$") for word in words if not _has_variable(word)]


def _has_variable(word: str) -> bool:
    bare = word.replace("$$", " ")
    return bare.startswith("$") or "${" in bare


def _settings(unit: str) -> Iterator[tuple[str, str, str]]:
    """Each assignment's section, key and value."""
    section = ""
    for line in _lines(unit):
        key, equals, value = line.partition("=")
        if line.startswith("["):
            section = line[1:].removesuffix("]")
        elif equals:
            yield section, key.strip(_SPACE), value.strip(_SPACE)


def _lines(unit: str) -> Iterator[str]:
    """Without comments, and with continued lines joined."""
    parts: list[str] = []
    for line in (*unit.removeprefix("\ufeff").replace("\r\n", "\n").split("\n"), ""):
        if line.lstrip(_SPACE).startswith(("#", ";")):
            continue
        if (len(line) - len(line.rstrip("\\"))) % 2:
            parts.append(line[:-1])
        else:
            yield " ".join([*parts, line]).strip(_SPACE)
            parts = []


def _words(command: str) -> list[str]:
    """None of them if a quote is left open, as systemd then refuses the line."""
    words: list[bytearray] = []
    quote, in_word, at = "", False, 0
    while at < len(command):
        character, escape = command[at], _ESCAPE.match(command, at)
        at = escape.end() if escape else at + 1
        if character in _SPACE and not quote:
            in_word = False
            continue
        if not in_word:
            words.append(bytearray())
            in_word = True
        if character == quote or (not quote and character in "\"'"):
            quote = "" if quote else character
        else:
            words[-1] += _unescaped(escape[1]) if escape else character.encode(errors="replace")
    return [] if quote else [os.fsdecode(bytes(word)) for word in words]


def _unescaped(escape: str) -> bytes:
    if len(escape) <= 1:
        return _LETTERS.get(escape, f"\\{escape}").encode(errors="replace")
    if escape[0] in "uU":
        return chr(int(escape[1:], 16)).encode(errors="replace")
    return bytes([int(escape[1:], 16) if escape[0] == "x" else int(escape, 8)])
