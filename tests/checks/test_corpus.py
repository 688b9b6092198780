"""Objects with one mistake or none, against the verdicts that a real 1.34.3 API server gave them."""

import csv
import re
from pathlib import Path

import pytest

CORPUS = Path(__file__).parent.parent / "corpus" / "manifests"
VERDICTS = list(csv.DictReader((CORPUS / "verdicts.tsv").read_text().splitlines(), delimiter="\t"))

# Where the server names no field, or one that the manifest does not have.
OWN_PATHS = {
    "m-cm-binarydata-plain": "binaryData",
    "m-cm-kind-case": "kind",
    "m-cr-name-slash": "metadata.name",
    "m-cron-batch-v1beta1": "apiVersion",
    "m-deploy-quantity-mb": "spec.template.spec.containers.resources",
    "m-node-duplicate-taints": "spec.taints[1]",
    "m-node-taint-key-with-value": "spec.taints[0].key",
    "m-node-taint-no-effect": "spec.taints[0].effect",
    "m-sa-no-name": "metadata.name",
    "m-svc-clusterip-octet": "spec.clusterIP",
}


def cases(intent, server):
    rows = [row for row in VERDICTS if (row["intent"], row["server"]) == (intent, server)]
    return pytest.mark.parametrize("row", rows, ids=[row["name"] for row in rows])


def paths(gm, row, severity):
    found = gm.diagnostics("validate", "--kubernetes-version", "v1.34.3", CORPUS / f"{row['name']}.yaml")
    return [each["path"] for each in found if each["severity"] == severity]


def is_within(path, field):
    """The server leaves some indexes out, and writes a map's key either way."""
    steps = map(re.escape, re.findall(r"[^.\[\]]+", field))
    return re.match(r"(?:\[\d+\])?[.\[\]]+".join(steps) + r"(?![\w-])", path) is not None


@cases("mistake", "rejected")
def test_what_the_server_rejects_is_an_error_at_its_field(gm, row):
    fields = OWN_PATHS.get(row["name"], row["field"]).split(",")
    errors = paths(gm, row, "error")
    assert any(is_within(path, field) for path in errors for field in fields), errors


@cases("mistake", "accepted")
def test_a_mistake_that_the_server_accepts_is_a_warning(gm, row):
    assert paths(gm, row, "warning")
    assert not paths(gm, row, "error")


@cases("valid", "accepted")
def test_a_valid_object_is_no_error(gm, row):
    assert not paths(gm, row, "error")


def test_every_object_has_a_verdict():
    assert {row["name"] for row in VERDICTS} == {path.stem for path in CORPUS.glob("*.yaml")}
