"""With --every-rule, a run fails if a built-in rule, or a row of a built-in addon's tables, fired in no test.

Only what fires in the test's own process counts, and only outside the folders that need real programs.
"""

import pytest

from gen.addons.library import Library
from gen.diagnostics import Diagnostic
from gen.pipeline.waivers import all_rules
from gen.sources.jinja.table_run import TableRun
from gen.sources.jinja.tables import Program

NOT_COUNTED = ("tests/real/", "tests/e2e/", "tests/matrix/")


def pytest_addoption(parser):
    parser.addoption("--every-rule", action="store_true", help="fail if a rule or a row fires in no test")


def pytest_configure(config):
    if config.getoption("every_rule"):
        config.pluginmanager.register(Tally())


def row_name(addon, row):
    return f"the row {row.path} of templates/{addon.name}/addon.yaml"


def expected():
    """Each name by its key. A rule's key holds its text, so that a test's own rule cannot stand in for it."""
    addons = Library().find().values()
    names = {rule.id + rule.text: f"the rule {rule.id}" for rule in all_rules(addons).values()}
    for addon in addons:
        options = [row for _, row in addon.tables["releases"]["options"].items()]
        names |= {
            row_name(addon, row): row_name(addon, row) for row in (*options, *Program(addon.tables).rows)
        }
    return names


class Tally:
    def __init__(self):
        self.fired = set()
        self.silent = []

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item):
        report = TableRun._report

        def counted(make):
            def made(*args, **kwargs):
                found = make(*args, **kwargs)
                self.fired.add(found.rule.id + found.rule.text)
                return found

            return made

        def reported(run, row, *args):
            if run._addon.built_in:
                self.fired.add(row_name(run._addon, row))
            report(run, row, *args)

        with pytest.MonkeyPatch.context() as patch:
            if not item.nodeid.startswith(NOT_COUNTED):
                patch.setattr(Diagnostic, "__new__", staticmethod(counted(Diagnostic.__new__)))
                patch.setattr(Diagnostic, "_replace", counted(Diagnostic._replace))
                patch.setattr(TableRun, "_report", reported)
            return (yield)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node):
        self.fired.update(getattr(node, "workeroutput", {}).get("fired", ()))

    def pytest_sessionfinish(self, session):
        if hasattr(session.config, "workeroutput"):
            session.config.workeroutput["fired"] = sorted(self.fired)
        elif session.exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
            self.silent = [name for key, name in expected().items() if key not in self.fired]
            if self.silent:
                session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter):
        if self.silent:
            terminalreporter.section("rules and rows that need a test", red=True)
        for name in self.silent:
            terminalreporter.line(f"FAILED: {name} fired in no test")
