"""Each program runs in a process of its own, since a test runner may have threads."""

import os
import signal
import subprocess
import sys
import textwrap

import pytest

from tools.bench.measure import cost

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there are no workers")

START = """
import os, signal, sys, time
from gen.commands.workers import in_order
os.sched_getaffinity = lambda _: {0, 1, 2}
PARENT = os.getpid()
def in_worker(_=None):
    return os.getpid() != PARENT
def has_children():
    try:
        return bool(os.waitpid(-1, os.WNOHANG))
    except ChildProcessError:
        return False
"""


def command(program):
    return [sys.executable, "-c", START + textwrap.dedent(program)]


def printed(program):
    done = subprocess.run(command(program), capture_output=True, text=True, timeout=60, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


def test_results_keep_their_order_whatever_their_time_and_size():
    program = """
        def work(n):
            time.sleep(0.2 if n == 0 else 0)
            return n, os.getpid(), "x" * (n % 7 * 50_000)
        numbers, pids, _ = zip(*in_order(work, range(200), 10))
        print(numbers == tuple(range(200)), len(set(pids)), PARENT in pids, has_children())
    """
    assert printed(program) == "True 3 False False"


def test_a_short_run_starts_and_imports_nothing():
    program = """
        before = set(sys.modules)
        print(list(in_order(in_worker, range(2), 0.9)), set(sys.modules) - before)
    """
    assert printed(program) == "[False, False] set()"


@pytest.mark.parametrize(
    "setting",
    [
        "os.sched_getaffinity = lambda _: {1}",
        "sys.platform = 'darwin'",
        "sys.platform = 'win32'; del os.fork",
        "import threading; threading.Thread(target=time.sleep, args=(60,), daemon=True).start()",
        "os.fork = lambda: os.close(-1)",
    ],
)
def test_one_process_does_it_all_where_it_cannot_or_must_not_fork(setting):
    assert printed(f"{setting}\nprint(list(in_order(in_worker, range(2), 10)))") == "[False, False]"


@pytest.mark.parametrize(
    "failure",
    ["os.kill(os.getpid(), signal.SIGKILL)", "raise MemoryError", "return lambda: 0", "sys.exit(3)"],
)
def test_the_parent_takes_over_from_a_worker_that_fails(failure):
    program = f"""
        def work(n):
            if n == 5 and in_worker():
                {failure}
            return n
        print(list(in_order(work, range(9), 10)), has_children())
    """
    assert printed(program) == "[0, 1, 2, 3, 4, 5, 6, 7, 8] False"


def test_an_exception_is_raised_in_its_turn():
    program = """
        def work(n):
            if n == 3:
                raise MemoryError
            return n
        try:
            for n in in_order(work, range(9), 10):
                print(n, end=" ")
        except MemoryError:
            print("no memory", has_children())
    """
    assert printed(program) == "0 1 2 no memory False"


@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_ctrl_c_ends_the_workers_once_they_have_cleaned_up(send):
    program = """
        signal.signal(signal.SIGINT, signal.default_int_handler)
        def work(n):
            try:
                os.write(1, b"busy\\n")
                for _ in range(600):  # a signal that comes just before a sleep does not end it
                    time.sleep(0.1)
            finally:
                os.write(1, b"clean\\n")
        try:
            list(in_order(work, range(2), 10))
        except KeyboardInterrupt:
            print("interrupted", has_children())
    """
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command(program), **pipes, start_new_session=True) as process:
        assert process.stdout.read(10) == b"busy\nbusy\n"
        send(process.pid, signal.SIGINT)
        assert process.communicate(timeout=30) == (b"clean\nclean\ninterrupted False\n", b"")


def test_workers_end_when_the_parent_is_killed():
    program = "for _ in in_order(str, range(900), 10): os.kill(PARENT, signal.SIGKILL)"
    done = subprocess.run(
        command(program), capture_output=True, timeout=30, check=False
    )  # they hold its pipes
    assert (done.returncode, done.stderr) == (-signal.SIGKILL, b"")


def test_the_benchmark_counts_the_workers_cpu():
    program = """
        def work(_):
            assert in_worker()
            while time.process_time() < 0.3:
                pass
        list(in_order(work, range(2), 10))
    """
    assert cost(command(program)).seconds >= 0.6


def test_the_benchmark_adds_up_the_workers_memory():
    program = """
        def work(_):
            held = b"x" * 50 * 1024 * 1024
            time.sleep(2)
            return len(held)
        list(in_order(work, range(3), 10))
    """
    assert cost(command(program)).mebibytes >= 150
