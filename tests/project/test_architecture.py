"""The rules of docs/architecture.md that import-linter cannot hold, read off the source of gen/."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

CLOCK = ("time", "datetime.datetime.now", "datetime.datetime.utcnow", "datetime.datetime.today")
CLOCK += ("datetime.date.today", "zoneinfo")
CHANCE = ("random", "secrets", "uuid", "os.urandom")
NETWORK = ("socket", "ssl", "http", "urllib.request", "ftplib", "smtplib", "xmlrpc", "asyncio")
PROGRAMS = ("subprocess", "os.system", "os.popen")
ENVIRONMENT = ("os.environ", "os.environb", "os.getenv", "os.getenvb", "getpass", "locale", "platform")
ENVIRONMENT += ("os.path.expanduser", "os.path.expandvars", "pathlib.Path.home")


def names_used(tree):
    """The dotted names that a module imports, anywhere in it, and the attributes that it takes of them."""
    bound, names = {}, set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), "a relative import would slip past these tests"
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                names.add(prefix + alias.name)
                bound[alias.asname or alias.name] = prefix + alias.name
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute):
            first, _, rest = ast.unparse(node).partition(".")
            if first in bound:
                names.add(f"{bound[first]}.{rest}")
    return names


@pytest.fixture(scope="module")
def uses():
    """Each module's name, with the names that it uses."""
    return {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): names_used(
            ast.parse(path.read_bytes())
        )
        for path in (ROOT / "gen").rglob("*.py")
    }


@pytest.fixture(scope="module")
def imports(uses):
    """Each module's name, with those of our modules that it uses."""

    def module_of(name):
        return name if name in uses else module_of(name.rpartition(".")[0])

    return {
        module: {module_of(name) for name in names if within(name, "gen")} - {module}
        for module, names in uses.items()
    }


def within(name, *packages):
    return any(name == package or name.startswith(f"{package}.") for package in packages)


def part_of(module):
    return [*module.split("."), "__init__"][1]


def users_of(uses, *packages):
    return {part_of(module) for module, names in uses.items() if any(within(n, *packages) for n in names)}


def test_names_are_found_under_aliases_and_inside_functions():
    source = "import os as system\ndef f():\n from datetime import date\n date.today(system.environ)"
    assert names_used(ast.parse(source)) == {"os", "os.environ", "datetime.date", "datetime.date.today"}


def test_imports_form_no_cycle(imports):
    assert set(TopologicalSorter(imports).static_order()) == set(imports)  # its CycleError names the cycle


@pytest.mark.parametrize("name", CLOCK + CHANCE + NETWORK)
def test_nothing_uses_the_clock_chance_or_the_network(uses, name):
    if name == "time":  # `apply` waits for a cluster, and renders nothing by the clock
        uses = {module: names for module, names in uses.items() if not within(module, "gen.commands.apply")}
    assert users_of(uses, name) == set()


def test_one_module_runs_other_programs(uses):
    assert {module for module, names in uses.items() if any(within(n, *PROGRAMS) for n in names)} == {
        "gen.files.programs"
    }


def test_only_the_command_line_reads_the_environment(uses):
    uses = {**uses, "gen.files.programs": set()}  # it hands the environment on
    uses["gen.config.secret_references"] = set()  # $env
    assert users_of(uses, *ENVIRONMENT) == {"cli"}
