"""The words of one rewrite rule, which has a grammar of its own."""

from gen.checks.corefile.refusal import Refused, absence
from gen.checks.corefile.values import count_groups, wanted
from gen.diagnostics import quote
from gen.kube.coredns_plugins import key_at
from gen.kube.corefile import Token
from gen.kube.versions import Version

_MATCHES = ("exact", "prefix", "suffix", "substring", "regex")
# The least and the most words after each field.
_FIELDS = {
    **dict.fromkeys(("name", "edns0", "cname 1.11.0-"), (2, 99)),
    **dict.fromkeys(("class", "type"), (2, 2)),
    "ttl": (2, 3),
    "rcode 1.11.2-": (3, 99),
}
_EDNS0_LENGTHS = {"local": 4, "nsid": 2, "subnet": 4}


def check_rewrite(start: Token, words: list[Token], release: Version) -> None:
    """Raises Refused."""
    if words and words[0].text.lower() in ("stop", "continue"):
        words = words[1:]
    field, rest = words[0].text.lower() if words else "", words[1:]
    if not (key := key_at(_FIELDS, field, release)):
        message = "rewrite needs a field such as name, type or ttl"
        raise Refused(start, message, absence(_FIELDS, field, release))
    if not _FIELDS[key][0] <= len(rest) <= _FIELDS[key][1]:
        raise Refused(start, f"rewrite {field} cannot take {len(rest)} argument(s)")
    match = rest[0].text.lower() if rest[2:] else "exact"
    if field in ("name", "ttl") and match not in _MATCHES:
        raise Refused(rest[0], f"rewrite matches by {', '.join(_MATCHES)}, not {quote(rest[0].text)}")
    if field == "name":
        _name(match, rest[1:] if rest[2:] else rest, release)
    elif field == "ttl":
        _expect(rest[-1], "TTLS" if release.since("1.9.4") else "0..2147483647", release)
        if match == "regex":
            _pattern(rest[1], "", release)
    elif field == "edns0":
        _edns0(rest, release)
    elif field in ("class", "type"):
        for word in rest:
            _expect(word._replace(text=word.text.upper()), field.upper(), release)


def _expect(word: Token, kind: str, release: Version) -> None:
    if expected := wanted(kind, word.text, release):
        raise Refused(word, f"rewrite takes {expected}, not {quote(word.text)}")


def _pattern(pattern: Token, replacement: str, release: Version) -> None:
    if wanted("PATTERN", pattern.text, release):
        raise Refused(pattern, f"{quote(pattern.text)} is not a regular expression")
    # CoreDNS counts the numbers that are used, whatever their size.
    if sum(f"{{{number}}}" in replacement for number in range(101)) > count_groups(pattern.text):
        message = f"{quote(replacement)} uses more groups than {quote(pattern.text)} has"
        raise Refused(pattern, message, "put parentheses around each part that a number stands for")


def _name(match: str, words: list[Token], release: Version) -> None:
    source, target, *answers = words
    if match == "regex":
        _pattern(source, target.text, release)
    elif match == "exact":  # the answer is rewritten back, with the target as its pattern
        _pattern(target._replace(text=target.text.removesuffix(".") + "."), source.text, release)
    if not answers:
        return
    if answers[0].text != "answer" or not answers[1:]:
        raise Refused(answers[0], "only an answer rule may follow the two names of a rewrite")
    if release.since("1.8.4"):
        _answers(answers, release)
    elif match == "regex" and len(answers) == 4 and answers[1].text.lower() == "name":
        _pattern(answers[2], answers[3].text, release)
    else:
        hint = "other answer rules came with CoreDNS 1.8.4"
        raise Refused(answers[0], 'only "answer name FROM TO" may follow, and only a regex rule', hint)


def _answers(words: list[Token], release: Version) -> None:
    ahead, kinds = words[::-1], set()
    while ahead:
        kind = ahead.pop()
        if kind.text == "answer" and ahead:
            kind = ahead.pop()
        _expect(kind, "auto|name|value", release)
        if kind.text != "auto":
            if len(ahead) < 2:
                raise Refused(kind, f"answer {kind.text} needs a pattern and its replacement")
            _pattern(ahead.pop(), ahead.pop().text, release)
        kinds.add(kind.text)
    if {"auto", "name"} <= kinds:
        raise Refused(words[0], "rewrite takes answer auto or answer name, not both")


def _edns0(words: list[Token], release: Version) -> None:
    option, action = (word._replace(text=word.text.lower()) for word in words[:2])
    _expect(option, "|".join(_EDNS0_LENGTHS), release)
    _expect(action, "append|replace|set" + "|unset" * release.since("1.12.3"), release)
    length = len(words) - (words[-1].text == "revert" and release.since("1.11.4"))
    if action.text != "unset" and length != _EDNS0_LENGTHS[option.text]:
        raise Refused(option, f"rewrite edns0 {option.text} cannot take {length - 1} argument(s)")
