"""python -m tools.differential.kube_proxy: exits with 1 on a low catch rate or on any false error."""

import argparse
import sys

from tools.differential.kube_proxy import compare_kube_proxy
from tools.testbed.programs import KUBERNETES_RELEASES


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.differential.kube_proxy", description=__doc__)
    parser.add_argument(
        "--minor", type=int, action="append", choices=KUBERNETES_RELEASES, help="repeats; default: the newest"
    )
    parser.add_argument("--count", type=int, default=300, help="starts for each minor")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    passed = True
    for minor in options.minor or [max(KUBERNETES_RELEASES)]:
        tally = compare_kube_proxy(minor, options.count, options.seed)
        print(tally, flush=True)
        passed &= tally.passed
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
