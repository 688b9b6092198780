"""Reading a unit file's command."""

import random

import pytest

from gen.files.systemd import start_arguments
from gen.sources.jinja.filters import systemd

UNITS = {
    "[Service]\nExecStart=/bin/true --a=1 \t 'b c' --d=\"e f\"'g' \"\"\n": ["--a=1", "b c", "--d=e fg", ""],
    "[Service]\nExecStart=/bin/true a\nExecStart=\n ExecStart = /bin/true b": ["b"],
    "[Service]\nExecStart=/bin/true a\\\n# b \\\n ; c\n d \\\n\nUser=e\n": ["a", "d"],
    "[Service]\nExecStart=/bin/true a\\\\\nUser=b\n": ["a\\"],
    "[Service]\nExecStart=/bin/true a \\": ["a"],
    "[Service]\nExecStart=/bin/true \\x41\\102\\u0043\\U00000044\\s\\xc3\\xa9 \\q\n": ["ABCD é", "\\q"],
    "[Service]\nExecStart=/bin/true $A --c=${C} $$B 5%%\n": ["$B", "5%"],
    "\ufeff[Service]\r\nExecStart=/bin/true \\\r\n a\r\n": ["a"],
    "[Service]\nExecStart=/bin/true a\n[Unit]\nExecStart=/bin/true b\n": ["a"],
    '[Service]\nExecStart=/bin/true a\nExecStartPre=/bin/true \\\n  "--b"\n': ["a"],
    '[Service]\nExecStart=/bin/true "a\n': [],
    "": [],
}


@pytest.mark.parametrize(("unit", "arguments"), UNITS.items())
def test_a_command_is_read_as_systemd_reads_it(unit, arguments):
    assert start_arguments(unit) == arguments


def test_a_later_drop_in_replaces_the_command_only_if_it_has_one():
    first, second = (f"[Service]\nExecStart=\nExecStart=/bin/true {word}\n" for word in "ab")
    assert start_arguments(first, second, "[Service]\nUser=c\n") == ["b"]


def test_any_argument_that_we_write_is_read_back():
    chance = random.Random(0)
    for _ in range(500):
        words = ["".join(chance.choices("\\\"'%${}#; \t\r\nx41é\x7f\uffff\u2028", k=6)) for _ in range(3)]
        unit = "[Service]\nExecStart=/bin/true \\\n" + " \\\n".join(map(systemd, words))
        assert start_arguments(unit) == words
