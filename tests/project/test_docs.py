"""The README and docs/ say what the program does."""

import ast
import importlib
import json
import re
import shlex
import shutil
import textwrap
from collections import Counter
from pathlib import Path

import click
import pytest

import gen
from gen.addons.library import Library
from gen.cli import main
from gen.diagnostics import Rule
from gen.pipeline.waivers import all_rules
from gen.schema.catalog import newest_version, oldest_version, own_schema
from gen.schema.formats import FORMATS
from gen.sources.jinja.filters import FILTERS, TESTS
from tools.docs import pages

ROOT = Path(__file__).parents[2]
PAGES = ["README.md", *sorted(path.relative_to(ROOT).as_posix() for path in ROOT.glob("docs/**/*.md"))]
ADDON_GUIDE = "docs/writing-an-addon.md"
FENCED = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page):
    """Each fenced block's language and text."""
    return [(found[2], textwrap.dedent(found[3])) for found in FENCED.finditer(text_of(page))]


def addon_files():
    """The files of the guide's addon. Each is the block below a paragraph that starts with its path."""
    found = re.findall(r"^`(addons/\S+)` .*\n\n```\w+\n((?s:.*?))^```$", text_of(ADDON_GUIDE), re.MULTILINE)
    return dict(found)


def code_words(page):
    return set(re.findall(r"[\w-]+", " ".join(FENCED.sub("", text_of(page)).split("`")[1::2])))


def configs():
    """A yaml block is a config if it has one of a config's own keys at its top. An addon has `checks` too."""
    keys = "|".join(own_schema("config")["properties"].keys() - {"apiVersion"})
    for page in PAGES:
        texts = (text for language, text in blocks(page) if language == "yaml")
        for number, text in enumerate(texts, 1):
            if re.search(f"^({keys}):", text, re.MULTILINE) and not text.startswith("# addon.yaml"):
                yield pytest.param(text, id=f"{page}-{number}")


@pytest.mark.parametrize(("name", "text"), pages().items(), ids=list(pages()))
def test_a_generated_page_is_fresh(name, text):
    assert text_of(f"docs/{name}") == text, "run `make docs`"


@pytest.mark.parametrize("text", list(configs()))
def test_a_config_renders_without_a_warning(gm, monkeypatch, text):
    for kind, name in re.findall(r"\{\$(env|file): ([^}]+)\}", text):
        monkeypatch.setenv(name, "c2VjcmV0") if kind == "env" else gm.write(name, "c2VjcmV0")
    shutil.copytree(ROOT / "examples/addons", "addons")
    shutil.copytree(ROOT / "tests/project/vendor", "vendor")
    for name, content in addon_files().items():
        gm.write(name, content)
    for chart in re.findall(r"\bchart: ([\w./-]+)", text):  # tests/real has the real Helm
        gm.write(chart, "")
        gm.write("bin/helm", "#!/bin/sh\ncat >/dev/null").chmod(0o755)
        monkeypatch.setenv("PATH", str(Path("bin").absolute()), prepend=":")
    config = gm.write("config.yaml", text) if "apiVersion: genmanifests" in text else gm.config(text)
    code, _, err = gm("render", config, "--strict")
    assert code == 0, err


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", text_of(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    """Each relative link's file and anchor."""
    prose = re.sub(r"`[^`]*`", "", FENCED.sub("", text_of(page)))
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        yield ((ROOT / page).parent / path if path else ROOT / page).resolve(), anchor


@pytest.mark.parametrize("page", PAGES)
def test_relative_links_and_their_anchors_resolve(page):
    broken = [
        (path, anchor)
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


def test_every_page_is_linked_from_another():
    linked = {path for page in PAGES for path, _ in links(page) if path != (ROOT / page).resolve()}
    assert [page for page in PAGES[1:] if (ROOT / page).resolve() not in linked] == []


def transcripts(page):
    """The arguments of each `$ genmanifests` line in a console block, and what is shown below it."""
    for language, text in blocks(page):
        for step in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:] if language == "console" else ():
            command, shown = re.split(r"(?<!\\)\n", step, maxsplit=1)
            program, *args = shlex.split(command.replace("\\\n", " "))
            if program.endswith("genmanifests") and args[0] != "apply":  # tests/real gives that a cluster
                yield args, shown


@pytest.mark.parametrize(("args", "shown"), [each for page in PAGES for each in transcripts(page)])
def test_a_transcript_is_what_the_command_prints(gm, monkeypatch, args, shown):
    monkeypatch.chdir(ROOT)
    _, out, err = gm(*args)
    assert shown in (out, err, out + err)


def test_the_readme_shows_a_diagnostic_in_a_transcript():
    assert any("error[" in shown for _, shown in transcripts("README.md"))


@pytest.mark.parametrize(
    "command",
    [main.get_command(None, name) for name in main.list_commands(None)],
    ids=main.list_commands(None),
)
def test_each_command_is_listed_with_its_options(command):
    rows = [line for line in text_of("docs/commands.md").splitlines() if line.startswith("| `")]
    (own,) = (row for row in rows if re.match(rf"\| `{command.name}[ `]", row))
    shared = " ".join(row for row in rows if row.startswith("| `--"))
    options = {max(each.opts, key=len) for each in command.params if isinstance(each, click.Option)}
    assert options <= set(re.findall(r"--[\w-]+", own + shared))


def test_all_that_an_addon_can_use_is_named_in_the_guide():
    renderer = ast.parse(text_of("gen/sources/jinja/render.py"))
    (functions,) = (
        [each.attr for each in node.value.elts]
        for node in ast.walk(renderer)
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "functions"
    )
    names = {*functions, *FILTERS, *TESTS, *FORMATS, *own_schema("addon")["properties"]}
    assert names - code_words(ADDON_GUIDE) - code_words("docs/addon-tables.md") == set()


def test_the_addon_of_the_guide_works_as_it_is_shown(gm):
    for name, content in addon_files().items():
        gm.write(name, content)
    (config,) = (text for _, text in blocks(ADDON_GUIDE) if "addonPaths:" in text)
    commands, script = (text for language, text in blocks(ADDON_GUIDE) if language == "sh")
    gm.write("config.yaml", config)

    for command in commands.splitlines():
        code, _, err = gm(*shlex.split(command, comments=True)[1:])
        assert code == 0, err
    (daemon_set,) = json.loads(gm("render", "config.yaml", "--format", "json").out)["items"]
    assert daemon_set["spec"]["template"]["spec"] == {
        "containers": [
            {
                "name": "agent",
                "image": "example.com/agent:1.0",
                "args": ["--server=https://monitor.example.com/?site=a&rack=7", "--pool=workers"],
                "env": [{"name": "INTERVAL", "value": "30"}],
            }
        ]
    }
    gm("render", "config.yaml", "--out", "tree")
    assert Path("tree/nodes/workers/opt/bin/register-node").read_text() == script


def test_the_python_api_is_named_on_its_page():
    assert set(gen.__all__) <= code_words("docs/python-api.md")


def test_the_known_minors_are_those_on_the_compatibility_page():
    assert f"{oldest_version().series} to {newest_version().series}" in text_of("docs/compatibility.md")


def defined_rules():
    """The Rule constants of all modules. One that several import counts once."""
    paths = (path.relative_to(ROOT) for path in ROOT.glob("gen/**/*.py") if path.stem != "__main__")
    names = (".".join(path.with_suffix("").parts).removesuffix(".__init__") for path in paths)
    values = (value for name in names for value in vars(importlib.import_module(name)).values())
    return list({id(value): value for value in values if isinstance(value, Rule)}.values())


def test_every_rule_is_in_the_rulebook():
    assert set(defined_rules()) == set(all_rules(()).values())


def test_no_two_rules_share_an_id():
    of_addons = [rule for addon in Library().find().values() for rule in addon.rules.values()]
    counts = Counter(rule.id for rule in defined_rules() + of_addons)
    assert [rule_id for rule_id, count in counts.items() if count > 1] == []
