"""python -m tools.differential: exits with 1 on a low catch rate or on any false error."""

import argparse
import sys

from tools.differential.comparison import compare
from tools.testbed.control_plane import ControlPlane
from tools.testbed.programs import KUBERNETES_RELEASES


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.differential", description=__doc__)
    parser.add_argument(
        "--minor", type=int, action="append", choices=KUBERNETES_RELEASES, help="repeats; default: the newest"
    )
    parser.add_argument("--kind", action="append", default=[], help="repeats; default: all")
    parser.add_argument("--count", type=int, default=1000, help="mutations for each minor")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    passed = True
    for minor in options.minor or [max(KUBERNETES_RELEASES)]:
        with ControlPlane(minor) as plane:
            comparison = compare(plane, options.count, options.seed, options.kind)
        print(comparison, flush=True)
        passed &= comparison.passed
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
