"""python -m tools.differential: exits with 1 on a low catch rate or on any false error."""

import argparse
import sys

from tools.differential.comparison import compare
from tools.differential.kubeadm import MINORS, compare_kubeadm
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
    parser.add_argument("--kubeadm", action="store_true", help="kubeadm's kinds, in place of API objects")
    options = parser.parse_args()
    if options.kubeadm and (options.kind or set(options.minor or ()) - set(MINORS)):
        parser.error(f"--kubeadm takes no --kind, and only the minors {MINORS}")
    passed = True
    for minor in options.minor or [max(KUBERNETES_RELEASES)]:
        if options.kubeadm:
            comparison = compare_kubeadm(minor, options.count, options.seed)
        else:
            with ControlPlane(minor) as plane:
                comparison = compare(plane, options.count, options.seed, options.kind)
        print(comparison, flush=True)
        passed &= comparison.passed
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
