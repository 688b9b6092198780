"""What a policy makes of the config's pools."""

from collections.abc import Iterator, Sequence

from gen.config import Pool
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import warning
from gen.kube.manifest import FAKE_LABEL
from gen.kube.selectors import parse_selector, selects
from gen.values.field import Field

FAKE_NODES = warning(
    "descheduler-fake-nodes",
    "The descheduler's policy includes fake nodes, which look underused and so cause evictions from real "
    "ones.",
)
IDLE = warning(
    "descheduler-idle", "The descheduler has too few nodes or too few cycles to show any eviction."
)


def check_pools(
    policy: Field, source: Field, pools: Sequence[Pool], workload: Field, quits: bool
) -> Iterator[Diagnostic]:
    """`source` is blamed for a missing selector. `quits` says whether too few nodes end the process."""
    selector = policy["nodeSelector"]
    try:
        requirements = parse_selector(selector.text)
    except ValueError:
        return  # the policy's own check reports it
    real = [pool for pool in pools if not pool.fake]
    fake = [pool for pool in pools if pool.fake and pool.count and selects(requirements, pool.labels)]
    # A selector that asks for fake nodes by label means to work on them.
    if fake and selects(requirements, {}):
        yield (selector or source).report(
            FAKE_NODES,
            f"the policy takes in the fake nodes of {', '.join(pool.name for pool in fake)}",
            "empty ones look underused, which evicts pods from real nodes; "
            f"add {FAKE_LABEL}!=true to the policy's nodeSelector",
        )
    if real and sum(pool.count for pool in real + fake) < 2:
        outcome = "exits and is restarted for ever" if quits else "skips every cycle"
        message = f"with fewer than two nodes, the descheduler {outcome}"
        yield workload.report(IDLE, message, "if the cluster has more, set count on its pools")
