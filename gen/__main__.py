"""The process around the command line."""

import gc
import os
import sys


def run() -> None:
    # At the default threshold, collecting takes a tenth of a small render and a third of a large one.
    gc.set_threshold(500_000, 20, 20)
    from gen.cli import main

    try:
        main(prog_name="genmanifests")
    except SystemExit as ending:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
        # Freeing every module and object one by one would take a sixth of a small render.
        if isinstance(ending.code, int) and not (sys.gettrace() or sys.getprofile()):
            os._exit(ending.code)
        raise


if __name__ == "__main__":
    run()
