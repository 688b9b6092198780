"""One node, which tests share. Each puts it into the state that it needs, so they run in any order."""

import os
from collections.abc import Generator, Iterator

import pytest

from tests.e2e.manual import Admin
from tests.real.conftest import NEWEST
from tests.real.product import genmanifests
from tools.node.cluster import Cluster
from tools.node.machine import Machine
from tools.testbed.programs import Unavailable

# From 31, which brought the version of kubeadm's config that the node uses.
MINOR = int(os.environ.get("MINOR") or NEWEST)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Function) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if report.failed and "admin" in item.funcargs:
        report.sections.append(("the node", item.funcargs["admin"].cluster.report()))
    return report


@pytest.fixture(scope="session")
def machine() -> Machine:
    """A machine that has not been booted. These tests run only when asked for, so they never skip."""
    try:
        return Machine(MINOR)
    except Unavailable as reason:
        pytest.exit(str(reason), returncode=1)


@pytest.fixture(scope="session")
def admin(machine: Machine) -> Iterator[Admin]:
    """The node got our files before `kubeadm init`, which installed kubeadm's own addons."""
    with machine:
        admin = Admin(Cluster(machine))
        admin.install_node_files(*admin.arguments())
        admin.cluster.init()
        machine.load_images(genmanifests("images", *admin.arguments()).split())
        # A DaemonSet that is replaced while its controller is still starting can be left without a pod.
        admin.running_pod("k8s-app=kube-proxy")
        yield admin


@pytest.fixture
def cluster(admin: Admin) -> Cluster:
    return admin.cluster


@pytest.fixture
def kubeadms_addons(admin: Admin) -> None:
    """kube-proxy and CoreDNS as `kubeadm init` leaves them, with no trace of ours."""
    manifests = genmanifests("render", *admin.arguments(), "--only=kube-proxy", "--only=coredns")
    admin.cluster.kubectl("delete", "--ignore-not-found", "-f", "-", input=manifests)
    admin.cluster.kubeadm("init", "phase", "addon", "all")


@pytest.fixture
def our_addons(admin: Admin) -> None:
    admin.cluster.start_pod_network()
    admin.apply()
