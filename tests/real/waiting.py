"""Waiting for controllers and caches, which act in their own time."""

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def settled(observe: Callable[[], T], done: Callable[[T], bool], patience: float = 60) -> T:
    """The first observation that is `done`, or else the last, so that the caller's assert shows it."""
    deadline = time.monotonic() + patience
    while not done(seen := observe()) and time.monotonic() < deadline:
        time.sleep(0.1)
    return seen
