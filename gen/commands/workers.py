"""The independent parts of a long run, done on the other cores.

concurrent.futures would need work that can be pickled and threads of its own, and it cannot end a busy
worker. Here a worker is a fork, so it starts with all that this process has read and imported.
"""

import contextlib
import gc
import os
import sys
from collections.abc import Callable, Generator, Sequence
from typing import NoReturn, TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_LEAST_SECONDS = 0.5  # of work for each worker, of which its start then takes less than a tenth
_MOST_WORKERS = 8  # each needs memory of its own
_MOST_AHEAD = 64  # results that wait for an earlier one


def in_order(
    work: Callable[[_Item], _Result], items: Sequence[_Item], seconds: float
) -> Generator[_Result, None, None]:
    """`map(work, items)`, for work that would take one core about `seconds`.

    A result may come back as a pickled copy, and whatever else `work` changes may be lost. If a worker
    raises or is killed, this process does that item and the rest itself, so it ends as it would have alone.
    `work` must therefore be safe to repeat: give 0 seconds if it reads a pipe.
    """
    count = min(int(seconds / _LEAST_SECONDS), len(items), _MOST_WORKERS)
    done = 0
    if count > 1 and (count := min(count, _usable_cores())) > 1:
        with contextlib.closing(
            _from_workers(lambda index: work(items[index]), len(items), count)
        ) as results:
            for result in results:
                done += 1
                yield result
    yield from map(work, items[done:])


def _usable_cores() -> int:
    """One where a fork is missing or unsafe: it would inherit the locks that other threads hold."""
    with contextlib.suppress(OSError):
        if sys.platform == "linux" and len(os.listdir("/proc/self/task")) == 1:  # noqa: PTH208
            return len(os.sched_getaffinity(0))
    return 1


def _from_workers(work: Callable[[int], _Result], total: int, count: int) -> Generator[_Result, None, None]:
    """The results in order, which end early if a worker fails."""
    import pickle
    import selectors

    workers: list[_Worker] = []
    ready: dict[int, _Result] = {}
    asked = 0
    try:
        for _ in range(count):
            _Worker.start(work, workers)
        idle = list(workers)
        with selectors.PollSelector() as selector:
            for worker in workers:
                selector.register(worker.answers, selectors.EVENT_READ, worker)
            for index in range(total):
                while True:
                    while idle and asked < min(total, index + _MOST_AHEAD):
                        idle.pop().questions.write(asked.to_bytes(8))
                        asked += 1
                    if index in ready:
                        break
                    # A Ctrl-C that comes just before the wait does not end it.
                    for key, _ in selector.select(timeout=1):
                        answered, ready[answered] = pickle.load(key.data.answers)
                        idle.append(key.data)
                yield ready.pop(index)
    except (OSError, EOFError, pickle.UnpicklingError, RecursionError):
        return
    finally:
        for worker in workers:
            worker.end()


class _Worker:
    """A fork that reads an item's index, and answers with the index and the result."""

    def __init__(self, pid: int, questions: int, answers: int) -> None:
        self._pid = pid
        self.questions = os.fdopen(questions, "wb", buffering=0)
        self.answers = os.fdopen(answers, "rb")

    @classmethod
    def start(cls, work: Callable[[int], object], workers: list["_Worker"]) -> None:
        import signal

        # Ctrl-C must wait until the fork has its own handler, and this process has it on the list.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
        with contextlib.ExitStack() as stack:
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
            ends: list[int] = []
            for _ in range(2):
                for end in os.pipe():
                    ends.append(end)
                    stack.callback(os.close, end)
            their_questions, questions, answers, their_answers = ends
            pid = os.fork()
            if pid == 0:
                inherited = [file.fileno() for each in workers for file in (each.questions, each.answers)]
                _serve(work, their_questions, their_answers, [questions, answers, *inherited])
            workers.append(cls(pid, os.dup(questions), os.dup(answers)))

    def end(self) -> None:
        """Waits for it, which also adds its CPU time to that of this process's children."""
        import signal

        self.questions.close()
        self.answers.close()
        with contextlib.suppress(ProcessLookupError, ChildProcessError):
            if os.waitpid(self._pid, os.WNOHANG) == (0, 0):
                os.kill(self._pid, signal.SIGTERM)
                os.waitpid(self._pid, 0)


def _serve(work: Callable[[int], object], questions: int, answers: int, foreign: list[int]) -> NoReturn:
    """Never returns into the caller's frames, and prints nothing, whatever happens."""
    try:
        import pickle
        import signal

        stopping = False

        def stop(*_: object) -> None:
            """Only once, so that the work can remove its temporary files."""
            nonlocal stopping
            if not stopping:
                stopping = True
                raise KeyboardInterrupt

        sys.unraisablehook = lambda _: None
        for end in foreign:  # or no worker would notice that the parent is gone
            os.close(end)
        gc.freeze()  # a collection would copy every inherited page
        signal.signal(signal.SIGTERM, stop)
        if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
            signal.signal(signal.SIGINT, stop)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT, signal.SIGTERM})
        stream = os.fdopen(answers, "wb")
        while question := os.read(questions, 8):
            index = int.from_bytes(question)
            stream.write(pickle.dumps((index, work(index)), pickle.HIGHEST_PROTOCOL))
            stream.flush()
    finally:
        os._exit(0)
