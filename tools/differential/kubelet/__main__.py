"""python -m tools.differential.kubelet: exits with 1 on a low catch rate or on any false error."""

import argparse
import sys

from tools.differential.kubelet.comparison import MINORS, compare_kubelet


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.differential.kubelet", description=__doc__)
    parser.add_argument(
        "--minor", type=int, action="append", choices=MINORS, help="repeats; default: the newest"
    )
    parser.add_argument(
        "--count", type=int, default=600, help="cases for each minor; 600 reach every setting"
    )
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    passed = True
    for minor in options.minor or [max(MINORS)]:
        comparison = compare_kubelet(minor, options.count, options.seed)
        print(comparison, flush=True)
        passed &= comparison.passed
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
