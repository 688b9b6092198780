"""python -m tools.differential.scheduler: exits with 1 if `placement` and the real scheduler disagree."""

import argparse
import sys

from tools.differential.scheduler import compare_scheduler


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.differential.scheduler", description=__doc__)
    parser.add_argument("--count", type=int, default=150, help="clusters to draw")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    tally = compare_scheduler(options.count, options.seed)
    print(tally)
    return 0 if tally.passed else 1


if __name__ == "__main__":
    sys.exit(main())
