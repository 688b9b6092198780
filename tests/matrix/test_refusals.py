"""An example that asks for more than a minor has is refused, with the reason."""

import json

import pytest

from tests.matrix.cases import REFUSED, Case
from tests.real.product import attempt


@pytest.mark.parametrize("refused", REFUSED, ids=str)
def test_we_print_the_reason_and_no_objects(refused: Case) -> None:
    result = attempt("render", *refused.arguments, "--diagnostics", "json")

    assert (result.returncode, result.stdout) == (2, b"")
    [error] = [each for each in json.loads(result.stderr) if each["severity"] == "error"]
    assert error["rule"] == refused.refusal.rule
    assert refused.refusal.reason in error["message"]
