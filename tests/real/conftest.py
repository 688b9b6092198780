"""Real programs and control planes as fixtures, and what becomes of a test that cannot get them."""

import os
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pytest

from tools.testbed import programs
from tools.testbed.control_plane import ControlPlane

NEWEST = max(programs.KUBERNETES_RELEASES)


def _skip_what_is_unavailable() -> Generator[None, None, None]:
    try:
        return (yield)
    except programs.Unavailable as reason:
        # In CI a skip would let a green run prove nothing.
        if os.environ.get("CI") == "true":
            raise
        pytest.skip(str(reason))


# As hooks, so that fixtures and tests alike can call the testbed with no guard of their own.
@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup() -> Generator[None, None, None]:
    return (yield from _skip_what_is_unavailable())


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call() -> Generator[None, None, None]:
    return (yield from _skip_what_is_unavailable())


@pytest.fixture(scope="session")
def kubectl() -> Path:
    """The newest kubectl, for work that needs no cluster."""
    return programs.kubernetes(NEWEST) / "kubectl"


@pytest.fixture(scope="session")
def control_plane() -> Iterator[ControlPlane]:
    """The newest API server, with no controllers. It is shared, so expect others' objects in it."""
    with ControlPlane(NEWEST) as plane:
        yield plane


@pytest.fixture
def start_control_plane() -> Iterator[Callable[..., ControlPlane]]:
    """Starts empty control planes, with ControlPlane's arguments, that last until the test ends."""
    with ExitStack() as running:

        def start(minor: int = NEWEST, **options: Any) -> ControlPlane:
            return running.enter_context(ControlPlane(minor, **options))

        yield start
