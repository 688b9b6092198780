"""Model-written objects of the less common kinds, against the verdicts of a real 1.34 API server."""

import csv
from pathlib import Path

import pytest

CORPUS = Path(__file__).parent.parent / "corpus" / "kinds"
VERDICTS = list(
    csv.DictReader(
        (CORPUS / "verdicts.tsv").read_text(encoding="utf-8").splitlines(),
        delimiter="\t",
        quoting=csv.QUOTE_NONE,
    )
)


@pytest.mark.parametrize("row", VERDICTS, ids=[row["name"] for row in VERDICTS])
def test_an_object_is_an_error_if_the_server_rejects_it(gm, row):
    found = gm.diagnostics("validate", "--kubernetes-version", "v1.34.3", CORPUS / f"{row['name']}.yaml")
    errors = [each for each in found if each["severity"] == "error"]
    assert ("rejected" if errors else "accepted") == row["server"], errors or row["message"]


def test_every_object_has_a_verdict():
    assert {row["name"] for row in VERDICTS} == {path.stem for path in CORPUS.glob("*.yaml")}
