"""The records of flags and gates are what the programs say."""

from tests.real.conftest import NEWEST
from tools.pack_schemas import inputs
from tools.pack_schemas.programs import record


def test_the_newest_record_can_be_made_again():
    assert record(NEWEST) == inputs.programs()[NEWEST]
