"""The cloud controller against the nodes that wait for it."""

from collections.abc import Iterator, Sequence

from gen.config import Config
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import error
from gen.kube.taints import UNINITIALIZED
from gen.scheduling.placement import Row, blocked_cloud_controllers
from gen.values.origins import origin_of

CLOUD_CONTROLLER_CANNOT_START = error(
    "cloud-controller-cannot-start",
    "With `cloudProvider: external` every new node waits for the cloud controller, but the controller "
    "cannot run on any new node, so the cluster never starts. Waive this if something else initializes the "
    "first node.",
)


def check_cloud_controller(config: Config, rows: Sequence[Row]) -> Iterator[Diagnostic]:
    for controller, row, verdict in blocked_cloud_controllers(config, rows):
        needs = "" if row is controller else f"{controller.workload.identity} needs this pod network, and "
        if verdict.selector is not None:
            at = verdict.selector if origin_of(verdict.selector.value) else row.pod_spec
            cause = f"its {verdict.reason} asks for a label that only the controller sets"
            hint = "remove the requirement, or give a pool that label"
        else:
            at = row.pod_spec["tolerations"]
            cause = f"it does not tolerate the taint {UNINITIALIZED}, which only the controller lifts"
            hint = f"add {{key: {UNINITIALIZED.key}, operator: Exists}} to its tolerations"
        yield at.report(
            CLOUD_CONTROLLER_CANNOT_START,
            f"the cloud controller cannot start on a first node: {needs}{cause}",
            hint,
            config.field["cluster"]["cloudProvider"].note("this makes every new node wait for it"),
        )
