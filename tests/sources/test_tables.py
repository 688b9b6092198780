"""The tables of addon.yaml, in a user's addon."""

import re
import shutil
import textwrap

import pytest

from gen.addons.library import Library
from gen.sources.jinja.sandbox import Sandbox
from gen.sources.jinja.table_mistakes import table_mistakes
from gen.sources.jinja.tables import Program

HEAD = """\
apiVersion: genmanifests/v1
kind: Addon
description: An agent.
workload: true
outputs: [{template: map.yaml.j2}]
options:
  properties:
    dryRun: {type: boolean}
    replicas: {type: integer, default: 2}
    tracing: {type: object, default: {}, properties: {endpoint: {type: string}}}
"""
RELEASES = """
releases:
  program: the agent
  byKubernetes: {1.30: v3.0.2, 1.25: v2.4.1}
  features: {new: {since: 3.0}, old: {before: 3.0}}
  options: {tracing.endpoint: {since: 3.0}, replicas: {since: 3.0}, dryRun: {before: 3.0}}
"""


def agent(gm, tables, options="", shown="1"):
    """Writes the addon, and gives a config's text."""
    gm.write("addons/agent/addon.yaml", HEAD + textwrap.dedent(tables))
    head = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, namespace: default}\n"
    gm.write("addons/agent/map.yaml.j2", head + "data:\n  a: {{ (" + shown + ") | tojson | string }}\n")
    pools = "nodePools: {a: {count: 1, labels: {x: long}}, b: {count: 3}}"
    return f"addonPaths: [addons]\n{pools}\naddons:\n  agent: {{{options}}}\n"


def shown(gm, text, **version):
    return gm.objects(text, **version)["ConfigMap/a"]["data"]["a"]


def test_templates_see_derived_values(gm):
    tables = """
        derived: {ports: {http: 80}, next: ports.http + options.replicas}
        derivedForPools: {large: pool.count > options.replicas}
    """
    text = agent(gm, tables, shown="[next, pools | map(attribute='large') | list]")
    assert shown(gm, text) == "[82, [false, true]]"


@pytest.mark.parametrize(
    ("version", "options", "expected"),
    [
        ("v1.29.0", "", '["v2.4.1", false, true]'),
        ("v1.30.0", "", '["v3.0.2", true, false]'),
        ("v1.30.0", "image: a.io/a:2.9.0", '["v2.9.0", false, true]'),
        ("v1.24.0", "", "[null, true, false]"),
    ],
)
def test_the_release_follows_the_image_or_the_minor(gm, version, options, expected):
    text = agent(gm, RELEASES, options, "[release.version, release.has.new, release.has.old]")
    assert shown(gm, text, version=version) == expected


def test_a_derived_value_can_be_the_release(gm):
    tables = RELEASES + "  running: mine\nderived: {mine: release.all | first, old: release.has.old}"
    assert shown(gm, agent(gm, tables, shown="old")) == "true"


@pytest.mark.parametrize(
    ("version", "options", "message"),
    [
        ("v1.29.0", "tracing: {endpoint: a}", "endpoint needs the agent 3.0 or newer, and this is v2.4.1"),
        ("v1.30.0", "dryRun: false", "dryRun needs the agent before 3.0, and this is v3.0.2"),
    ],
)
def test_an_option_that_the_release_lacks_is_refused_but_a_default_is_not(gm, version, options, message):
    found = gm.finding(agent(gm, RELEASES, options), version=version)
    assert (found["rule"], found["message"]) == ("needs-version", message)


@pytest.mark.parametrize(
    ("at", "typed"),
    [
        ("options.dryRun", "dryRun"),
        ("options['dryRun']", "dryRun"),
        ("options.tracing.endpoint", "{}"),
        ("options.replicas", "agent"),
        ("options.image or options.namespace", "mine"),
        ("pools[0].labels.x", "long"),
    ],
)
def test_a_row_blames_what_was_typed(gm, at, typed):
    tables = f"checks:\n- rule: invalid-value\n  message: a {{{{ options.replicas }}}}\n  at: {at}"
    found = gm.finding(agent(gm, tables, "namespace: mine, dryRun: true, tracing: {}"))
    assert found["message"] == "a 2"
    assert found["typed"].startswith(typed)


def test_only_the_first_case_fires_for_each_item(gm):
    tables = """
        checks:
          - for: [pool in pools, "n in range(pool.count)"]
            let: {twice: n * 2}
            when: twice < 4
            at: pool.name
            firstOf:
              - {when: twice, rule: out-of-range, message: "{{ pool.name }} {{ twice }}"}
              - {rule: invalid-value, message: "{{ pool.name }} else"}
    """
    assert [found["message"] for found in gm.findings(agent(gm, tables))] == ["a else", "b else", "b 2"]


def test_a_flag_gets_the_first_row_that_takes_it_in(gm):
    tables = """
        reservedFlags:
          - flags: {dry-run: dryRun}
          - {matching: "d.*", when: flag != "--d=ok", rule: ignored-setting, message: "not {{ name }}"}
    """
    found = gm.findings(agent(gm, tables, "extraArgs: [--dry_run=1, --d=1, --d=ok, --add=1]"))
    assert [(each["rule"], each["message"], each["hint"] or "") for each in found] == [
        ("conflicting-fields", "--dry-run has an option of its own", "set dryRun instead"),
        ("ignored-setting", "not d", ""),
    ]


NEVER = "checks:\n- when: 'false'\n  rule: invalid-value\n"


@pytest.mark.parametrize(
    ("tables", "typed", "words"),
    [
        ("checks:\n- {rule: invalid-value, message: a, wen: b}", "wen", "wen"),
        ("checks:\n- {rule: invalid-valu, message: a}", "invalid-valu", "no rule"),
        ("checks:\n- {rule: invalid-value}", "{rule", "needs a message"),
        (NEVER + "  firstOf: [{rule: invalid-value, message: a}]", "rule", "its own"),
        (NEVER + "  message: a {{ optons }}", "a {{", "no variable"),
        (NEVER + "  message: a {{ 1 | lenght }}", "a {{", "no filter"),
        (NEVER + "  message: a {{ b", "a {{", "not valid Jinja"),
        (NEVER + "  message: a\n  for: pools", "pools", "not valid Jinja"),
        ("derived:\n  a: 1 ~ 'b\n  c: 2 ~ 'd'", "1 ~", "not valid Jinja"),
        ("derived:\n  a: b + 1\n  b: 2", "b + 1", "no variable"),
        ("derived:\n  a: |\n    1 +\n    1\n  b: options.replica", "options.replica", "no key"),
        ("derived:\n  a: range(10 ** 9)", "range", "limit"),
        ("derived: {options: 1}", "options", "already"),
        ("derived: {a-b: 1}", "a-b", "letters"),
        ("derivedForPools: {count: 1}", "1", "already"),
        ("reservedFlags: [{matching: a(}]", "a(", "regular expression"),
        ("releases: {program: a, running: b}", "b", "no derived value"),
        ("releases: {program: a, options: {tracing.endpont: {since: 1.0}}}", "tracing", "no option"),
        ("releases: {program: a, byKubernetes: {1.30: latest}}", "latest", "latest"),
    ],
)
def test_a_mistake_in_a_table_is_reported_at_its_line(gm, tables, typed, words):
    found = gm.finding(agent(gm, tables))
    assert found["file"].endswith("addon.yaml")
    assert found["typed"].startswith(typed)
    assert words in found["message"]


def test_the_examples_of_the_page_are_free_of_mistakes(gm, project):
    page = (project / "docs/addon-tables.md").read_text()
    examples = re.findall(r"```yaml\n# addon.yaml\n(.*?)```", page, re.DOTALL)
    assert examples
    gm.write("addons/agent/settings.yaml.j2", "a: b")
    for example in examples:
        assert gm.findings(agent(gm, example)) == []


def test_built_in_tables_pass_the_checks_of_a_user_s_and_mean_the_same(project, tmp_path):
    shutil.copytree(project / "templates", tmp_path / "addons")
    built_in = Library().find()
    for name, addon in Library().find([str(tmp_path / "addons")]).items():
        given = [
            "cluster",
            "pools",
            "options",
            "vars",
            "addons",
            "file",
            "load",
            "read",
            "read_yaml",
            "_tables",
        ]
        given += ["release"] if addon.tables["releases"] else []
        assert table_mistakes(addon, Program(addon.tables), Sandbox(addon.folder), given) == []
        assert addon.tables.value == built_in[name].tables.value
