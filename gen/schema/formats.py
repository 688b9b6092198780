"""The string formats that our schemas may name."""

import binascii
import re
from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from gen.diagnostics import Rule
from gen.diagnostics.rules import INVALID_NAME, INVALID_VALUE
from gen.kube import names
from gen.kube.durations import parse_duration
from gen.kube.images import parse_image, repository_problem
from gen.kube.networks import parse_cidr, parse_cidrs, parse_endpoint, parse_ip
from gen.kube.quantities import is_whole, parse_amount, parse_quantity
from gen.kube.selectors import parse_selector
from gen.kube.taints import parse_taint
from gen.kube.versions import parse_version


class Format(NamedTuple):
    noun: str
    problem: Callable[[str], str | None]
    rule: Rule = INVALID_VALUE

    def accepts(self, text: object) -> bool:
        return not isinstance(text, str) or self.problem(text) is None


def _go_template(text: str) -> None:
    from gen.kube.go_templates import check_go_template  # slow to import, and seldom needed

    check_go_template(text)


def _parsed_by(parse: Callable[[str], object]) -> Callable[[str], str | None]:
    def problem(text: str) -> str | None:
        try:
            parse(text)
        except ValueError as error:
            return str(error)
        return None

    return problem


def _whole_amount(text: str) -> None:
    if not is_whole(parse_amount(text)):
        raise ValueError("extended resources are counted in whole units")


def _base64(text: str) -> None:
    try:
        binascii.a2b_base64(re.sub("[\r\n]", "", text), strict_mode=True)
    except ValueError:
        raise ValueError("encode it with base64, or put plain text where the kind takes it") from None


def _date_time(text: str) -> None:
    if not re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d([.,]\d+)?(Z|[+-]\d\d:\d\d)", text, re.ASCII):
        raise ValueError("write it like 2026-01-31T12:00:00Z")
    datetime.fromisoformat(text)


def _absolute_path(text: str) -> str | None:
    return None if re.fullmatch(r"/[^\x00-\x1f]*", text) else 'it must start with "/" and stay on one line'


def _flag(text: str) -> str | None:
    if "\0" in text:
        return "no argument can hold a NUL"
    return (
        None if re.match(r"--?[A-Za-z0-9][\w.-]*(=|\Z)", text, re.ASCII) else "write --name or --name=value"
    )


def _flag_name(text: str) -> str | None:
    valid = re.fullmatch(r"(--)?[A-Za-z0-9][\w.-]*", text, re.ASCII)
    return None if valid else "write the flag's name alone, like max-pods"


FORMATS = {
    "absolute-path": Format("an absolute path", _absolute_path),
    "amount": Format("a quantity", _parsed_by(parse_amount)),
    "byte": Format("base64", _parsed_by(_base64)),
    "cidr": Format("a CIDR", _parsed_by(parse_cidr)),
    "cidrs": Format("a CIDR", _parsed_by(parse_cidrs)),
    "date-time": Format("a time", _parsed_by(_date_time)),
    "dns-label": Format("a valid name", names.dns_label_problem, INVALID_NAME),
    "dns-subdomain": Format("a valid DNS name", names.dns_subdomain_problem, INVALID_NAME),
    "duration": Format("a duration", _parsed_by(parse_duration)),
    "endpoint": Format("an endpoint", _parsed_by(parse_endpoint)),
    "extended-resource": Format("an extended resource name", names.extended_resource_problem, INVALID_NAME),
    "flag": Format("a flag", _flag),
    "flag-name": Format("a flag name", _flag_name),
    "go-template": Format("a Go template", _parsed_by(_go_template)),
    "image": Format("an image", _parsed_by(parse_image)),
    "ip": Format("an IP address", _parsed_by(parse_ip)),
    "label-key": Format("a valid key", names.label_key_problem, INVALID_NAME),
    "label-value": Format("a valid label value", names.label_value_problem, INVALID_NAME),
    "quantity": Format("a quantity", _parsed_by(lambda text: parse_quantity(text.strip(" ")))),
    "repository": Format("an image repository", repository_problem),
    "selector": Format("a label selector", _parsed_by(parse_selector)),
    "taint": Format("a taint", _parsed_by(parse_taint)),
    "version": Format("a version", _parsed_by(parse_version)),
    "whole-amount": Format("a whole quantity", _parsed_by(_whole_amount)),
}
QUANTITIES = frozenset({"amount", "quantity", "whole-amount"})
