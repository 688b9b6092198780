"""Each case is rendered once, and each minor's API server started once."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import lru_cache
from pathlib import Path

import pytest

from tests.matrix.cases import ACCEPTED, SERVICE_SUBNETS, Case
from tests.real.conftest import pytest_runtest_call, pytest_runtest_setup  # noqa: F401 - hooks
from tests.real.product import genmanifests
from tools.testbed.control_plane import ControlPlane


@pytest.fixture(scope="session", params=ACCEPTED, ids=str)
def case(request: pytest.FixtureRequest) -> Case:
    return request.param


@pytest.fixture(scope="session")
def tree(case: Case, tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("tree")
    genmanifests("render", *case.arguments, "--out", folder, config=case.stdin)
    return folder


@pytest.fixture(scope="session")
def server_of() -> Iterator[Callable[[int], ControlPlane]]:
    """A minor's dual-stack server. The cases come by minor, so only the latest is kept running."""
    with ExitStack() as running:

        @lru_cache(maxsize=1)
        def start(minor: int) -> ControlPlane:
            running.close()
            args = [f"--service-cluster-ip-range={SERVICE_SUBNETS}"]
            if minor < 21:
                args.append("--feature-gates=IPv6DualStack=true")
            return running.enter_context(ControlPlane(minor, apiserver_args=args))

        yield start
