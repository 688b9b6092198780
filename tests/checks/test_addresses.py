"""IP addresses and CIDRs in every field that has them. tests/real/test_addresses.py asks a server."""

import pytest

from gen.checks.objects.dispatch import check_objects
from gen.kube.manifest import Manifest
from gen.kube.versions import Version
from tests.checks import address_cases as cases


def found(body, minor):
    return list(check_objects([Manifest(body)], Version(1, minor)))


def rules(body, minor):
    return [each.rule.id for each in found(body, minor)]


@pytest.mark.parametrize("body", cases.AMBIGUOUS)
def test_an_ambiguous_address_is_refused_from_1_36(body):
    assert (rules(body, 35), rules(body, 36)) == ([], ["ambiguous-address"])


@pytest.mark.parametrize("body", cases.PLAIN)
def test_a_plain_address_passes(body):
    assert rules(body, 36) == []


@pytest.mark.parametrize("body", cases.INVALID)
def test_a_wrong_address_is_refused_in_any_minor(body):
    assert rules(body, 25) == rules(body, 36) == ["invalid-value"]


def test_host_bits_get_both_readings_as_a_hint():
    (problem,) = found(cases.CIDR_FIELDS["ingress"]("10.1.0.7/24"), 36)
    assert problem.hint == "write 10.1.0.0/24 for the subnet, or 10.1.0.7/32 for the one address"


def test_a_service_cidr_is_canonical():
    assert [rules(body, 34) for body in cases.SERVICE_CIDRS] == [[], ["invalid-value"]] * 2


def test_1_33_allows_a_sleep_of_zero_and_wants_canonical_slices():
    assert [rules(body, 32) for body in cases.CHANGED_IN_1_33] == [["out-of-range"], []]
    assert [rules(body, 33) for body in cases.CHANGED_IN_1_33] == [[], ["invalid-value"]]
