"""The string formats that an API server checks in custom resources. Most are looser than their RFCs."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from gen.kube import names
from gen.kube.durations import parse_duration
from gen.kube.networks import is_ip, parse_api_cidr, parse_api_ip
from gen.kube.urls import parse_request_uri

_UNITS = {
    "ns|nano.*": 1e-9,
    "us|\u00b5s|micro.*": 1e-6,
    "ms|milli.*": 1e-3,
    "s|sec.*": 1,
    "m|min.*": 60,
    "hr?|hour.*": 3600,
    "d|day.*": 86_400,
    "wk?|week.*": 604_800,
}
_ATOM = r"""[^\x00-\x20\x7f()<>\[\]:;@\\,".]+"""
_ADDRESS = rf"""(?:{_ATOM}(?:\.{_ATOM})*|"(?:\\.|[^"\\])+")@ *(?:{_ATOM}(?:\.{_ATOM})*|\[[^\]]+\])"""
_BYTE = r"\s*(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)\s*"
_CARD = r"4\d{12}(\d{3})?|(5[1-5]|2[2-7])\d{14}|6(011|[57]\d\d)\d{12}|3[47]\d{13}|3(0[0-5]|[68]\d)\d{11}"


class CrdFormat(NamedTuple):
    noun: str
    test: Callable[[str], object]  # false or a ValueError for a text that does not fit
    since: int = 0  # a server takes up a new format one minor after it learns it

    def accepts(self, text: str) -> bool:
        try:
            return bool(self.test(text))
        except ValueError:
            return False


def parse_long_duration(text: str) -> float:
    """The seconds in one of Go's durations, or in words such as `3 days`. Other words are passed over."""
    with suppress(ValueError):
        return parse_duration(text)
    parts = [
        int(amount) * seconds
        for amount, word in re.findall(r"(?<![0-9])([0-9]{1,19})\s*([A-Za-z\u00b5]+)", text)
        for unit, seconds in _UNITS.items()
        if re.fullmatch(unit, word.lower())
    ]
    if not parts:
        raise ValueError("it has no number with a unit")
    return sum(parts)


def _like(pattern: str) -> Callable[[str], object]:
    return lambda text: re.fullmatch(pattern, text, re.ASCII | re.IGNORECASE)


def _uuid(version: str = "[0-9a-f]", variant: str = "[0-9a-f]") -> Callable[[str], object]:
    return _like(
        "-?".join(("H{8}", "H{4}", version + "H{3}", variant + "H{3}", "H{12}")).replace("H", "[0-9a-f]")
    )


def _date(text: str) -> object:
    # The calendar repeats after 400 years, and Python has no year 0.
    found = re.fullmatch(r"(\d{4})-(\d\d)-(\d\d)", text, re.ASCII)
    return found and date(int(found[1]) or 400, int(found[2]), int(found[3]))


def _date_time(text: str) -> object:
    day, time, *_ = text.lower().split("t")
    return _date(day) and _like(r"([01]\d|2[0-3]):[0-5]\d:[0-5]\d(.\d+)?(z|[+-]\d\d:\d\d)")(time)


def _hostname(text: str) -> object:
    """Letters and symbols of any script count as letters."""
    shape = "".join(
        "a" if unicodedata.category(each)[0] in "LS" or each in "0123456789" else each for each in text[:256]
    )
    sizes_fit = len(text.encode()) <= 255 and all(len(each.encode()) <= 63 for each in text.split("."))
    _, dot, top = text.rpartition(".")
    return sizes_fit and re.fullmatch(r"a-?a*|(a([a-]*a)?\.)+aa+", shape) and (not dot or top.isalpha())


def _email(text: str) -> object:
    """An address may have a name, a comment or a group around it."""
    return re.fullmatch(
        rf"(?:[^<@]*<{_ADDRESS}>|(?:[^:@]*:)?\s*{_ADDRESS})\s*(?:\(.*\))?;?", text.strip(" \t")
    )


def _mac(text: str) -> object:
    groups = re.fullmatch(
        r"(?i)[0-9a-f]{2}([:-])[0-9a-f]{2}(\1[0-9a-f]{2})*|[0-9a-f]{4}(\.?[0-9a-f]{4})+", text
    )
    return groups and len(re.sub("[:.-]", "", text)) in (12, 16, 40)


def _isbn10(text: str) -> object:
    digits = re.sub(r"[\s-]", "", text)
    weighted = (place * "0123456789X".index(digit) for place, digit in enumerate(digits, 1))
    return re.fullmatch("[0-9]{9}[0-9X]", digits) and sum(weighted) % 11 == 0


def _isbn13(text: str) -> object:
    digits = re.sub(r"[\s-]", "", text)
    weighted = (int(digit) * (3 if place % 2 else 1) for place, digit in enumerate(digits))
    return re.fullmatch("[0-9]{13}", digits) and sum(weighted) % 10 == 0


def _credit_card(text: str) -> object:
    digits = re.sub("[^0-9]", "", text)
    luhn = (sum(divmod(int(digit) * (1 + place % 2), 10)) for place, digit in enumerate(reversed(digits)))
    return re.fullmatch(_CARD + r"|(2131|1800|35\d{3})\d{11}", digits) and sum(luhn) % 10 == 0


_FORMATS = {
    "bsonobjectid": CrdFormat("a BSON object ID", _like("[0-9a-f]{24}")),
    "byte": CrdFormat("base64", _like("(?=.)([a-z0-9+/]{4})*([a-z0-9+/]{2}==|[a-z0-9+/]{3}=)?")),
    "cidr": CrdFormat("a CIDR like 10.0.0.0/16", parse_api_cidr),
    "creditcard": CrdFormat("a credit card's number", _credit_card),
    "date": CrdFormat("a date like 2026-01-31", _date),
    "datetime": CrdFormat("a time like 2026-01-31T12:00:00Z", _date_time),
    "duration": CrdFormat("a duration like 90s", lambda text: parse_long_duration(text) is not None),
    "email": CrdFormat("an email address", _email),
    "hexcolor": CrdFormat("a color like #00ff00", _like("#?([0-9a-f]{3}){1,2}")),
    "hostname": CrdFormat("a host name", _hostname),
    "ipv4": CrdFormat("an IPv4 address", lambda text: "." in text and parse_api_ip(text)),
    "ipv6": CrdFormat("an IPv6 address", lambda text: ":" in text and is_ip(text)),
    "isbn": CrdFormat("an ISBN", lambda text: _isbn10(text) or _isbn13(text)),
    "isbn10": CrdFormat("an ISBN of 10 digits", _isbn10),
    "isbn13": CrdFormat("an ISBN of 13 digits", _isbn13),
    "k8slongname": CrdFormat("a DNS name", lambda text: not names.dns_subdomain_problem(text), 35),
    "k8sshortname": CrdFormat("a DNS label", lambda text: not names.dns_label_problem(text), 35),
    "mac": CrdFormat("a MAC address", _mac),
    "rgbcolor": CrdFormat("a color like rgb(0,255,0)", _like(rf"(?-i:rgb)\({_BYTE},{_BYTE},{_BYTE}\)")),
    "ssn": CrdFormat("a social security number", _like(r"\d{3}[- ]\d\d[- ]\d{4}")),
    "uri": CrdFormat("a URL or an absolute path", parse_request_uri),
    "uuid": CrdFormat("a UUID", _uuid()),
    "uuid3": CrdFormat("a UUID of version 3", _uuid("3")),
    "uuid4": CrdFormat("a UUID of version 4", _uuid("4", "[89ab]")),
    "uuid5": CrdFormat("a UUID of version 5", _uuid("5", "[89ab]")),
}


def crd_format(name: str) -> CrdFormat | None:
    """The server ignores dashes in a format's name, and a format that it does not know."""
    return _FORMATS.get(name.replace("-", ""))
