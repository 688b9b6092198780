"""Running a user's program, with Python in its place."""

import sys

import pytest

from gen.diagnostics import InputError
from gen.files import limits
from gen.files.programs import run_program


def python(code, **options):
    return run_program([sys.executable, "-c", code], None, **options)


def test_input_and_output_larger_than_a_pipe_pass_through():
    data = b"x" * 3_000_000
    assert python("import sys; sys.stdout.write(sys.stdin.read())", stdin=data).output == data


def test_a_failure_is_told_in_the_programs_words():
    with pytest.raises(InputError, match="failed: no such chart"):
        python("raise SystemExit('no such chart')", stdin=b"x" * 3_000_000)
    assert python("raise SystemExit(3)", check=False).status == 3


def test_a_program_that_hangs_is_ended():
    with pytest.raises(InputError, match=r"did not finish in 0\.2 seconds"):
        python("import time; time.sleep(60)", seconds=0.2)


def test_a_program_that_prints_without_end_is_ended(monkeypatch):
    monkeypatch.setattr(limits, "PROGRAM_BYTES", limits.MIB)
    with pytest.raises(InputError, match="is 1 MiB"):
        python("while True: print('x' * 9999)")
