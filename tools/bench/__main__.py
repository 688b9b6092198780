"""python -m tools.bench: prints tables in Markdown, and exits with 1 if a target is missed."""

import argparse
import compileall
import os
import sys
import tempfile
from pathlib import Path

import gen
from gen.commands import build as precompile
from gen.files.shipped import TEMPLATES
from tools.bench import apply, chart, growth, helm, validate
from tools.bench.table import Table
from tools.testbed.programs import program

TABLES = {
    "helm": helm.rows,
    "validate": validate.speed_rows,
    "memory": validate.memory_rows,
    "growth": growth.rows,
    "chart": chart.rows,
    "apply": apply.rows,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.bench", description=__doc__)
    parser.add_argument("--only", choices=TABLES, help="one table; apply takes 25 minutes and runs only so")
    parser.add_argument("--row", default="", metavar="TEXT", help="only the rows whose names hold this text")
    options = parser.parse_args()
    # As in an installed package, whatever has changed in this checkout since.
    precompile.main()
    for code in (Path(gen.__file__).parent, TEMPLATES):
        compileall.compile_dir(code, quiet=1)
    folders = [str(program(name).parent) for name in ("helm", "kustomize")]
    os.environ["PATH"] = os.pathsep.join([*folders, os.environ["PATH"]])
    met = True
    for name in [options.only] if options.only else [name for name in TABLES if name != "apply"]:
        with tempfile.TemporaryDirectory() as folder:
            table = Table(options.row)
            TABLES[name](table, Path(folder))
            met &= table.met
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
