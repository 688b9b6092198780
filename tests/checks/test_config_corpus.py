"""Model-written configs, each a layer over one base, with what the real programs make of them."""

import csv
import shutil
from pathlib import Path

import pytest

CORPUS = Path(__file__).parent.parent / "corpus" / "configs"
ROWS = list(csv.DictReader((CORPUS / "configs.tsv").read_text(encoding="utf-8").splitlines(), delimiter="\t"))
WORST = {"refuse": {"error"}, "flag": {"error", "warning"}, "accept": {"warning", None}}


def diagnostics(gm, settings):
    shutil.copy(CORPUS / "base.yaml", "base.yaml")
    config = gm.write("config.yaml", f"{{apiVersion: genmanifests/v1, extends: base.yaml, {settings}}}")
    return gm.diagnostics("render", config, "--out", "tree")


def test_the_base_gives_no_cause_for_a_verdict(gm):
    assert diagnostics(gm, "nodePools: {w: {}}, addons: {kube-proxy: {}, coredns: {}}") == []


@pytest.mark.parametrize("row", ROWS, ids=[row["name"] for row in ROWS])
def test_a_config_gets_its_verdict(gm, row):
    found = diagnostics(gm, row["config"])
    severities = {each["severity"] for each in found}
    worst = next((each for each in ("error", "warning") if each in severities), None)
    assert worst in WORST[row["expect"]], (row["evidence"], found)
    # A row that we cannot even read would be refused too.
    assert not {each["rule"] for each in found} & {"yaml-syntax", "wrong-type"}
