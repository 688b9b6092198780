"""Nothing that docs/adding-a-minor.md names lags the newest minor."""

import re
from pathlib import Path

import pytest

from gen.schema.catalog import newest_version, oldest_version, version_data
from tests.matrix.cases import MINORS
from tools.pack_schemas import inputs
from tools.testbed.programs import KUBERNETES_RELEASES

ROOT = Path(__file__).parents[2]
GUIDE = (ROOT / "docs/adding-a-minor.md").read_text(encoding="utf-8")
NEWEST, NEWEST_BUILD = newest_version().series, max(KUBERNETES_RELEASES)


def rows(heading):
    section = GUIDE.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    return dict(re.findall(r"^\| `([^`]+)` \|.*\| (\S+) \|$", section, re.MULTILINE))


def test_the_data_reaches_the_newest_minor():
    assert version_data("feature-gates")["newest"] == NEWEST
    assert f"1.{inputs.read('flag-changes.json')['_about']['readThrough']}" == NEWEST
    assert NEWEST in inputs.read("component-config-fields.json")["_about"]["tags"]
    assert f'"{NEWEST}":' in (ROOT / "templates/coredns/addon.yaml").read_text(encoding="utf-8")


def test_every_build_is_recorded():
    assert inputs.programs().keys() == KUBERNETES_RELEASES.keys()
    assert max(inputs.observations()) == max(MINORS) == NEWEST_BUILD


def test_every_place_kept_by_hand_has_been_gone_through():
    assert set(rows("For every minor").values()) == {NEWEST}
    assert set(rows("For every minor with a build").values()) == {f"1.{NEWEST_BUILD}"}


def test_the_guide_names_every_release_table_and_only_what_exists():
    declarations = (ROOT / "templates").glob("*/addon.yaml")
    tables = {path for path in declarations if "byKubernetes:" in path.read_text(encoding="utf-8")}
    assert tables <= {ROOT / place for place in rows("For every minor")}
    named = re.findall(r"`((?:docs|gen|schemas|templates|tests|tools)/[^`]*)`", GUIDE)
    assert [place for place in named if not (ROOT / place).exists()] == []


@pytest.mark.parametrize("page", ["README.md", "docs/checks.md", "docs/compatibility.md"])
def test_the_docs_give_the_range_of_minors(page):
    assert f"{oldest_version().series} to {NEWEST}" in (ROOT / page).read_text(encoding="utf-8")
