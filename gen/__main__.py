"""The process around the command line."""

import gc
import os
import sys
from importlib import import_module
from types import ModuleType


class _Deferred(ModuleType):
    """Stands for a module until its first use. importlib's LazyLoader would load it at the next `import`."""

    def __getattr__(self, name: str) -> object:
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]
        return getattr(import_module(self.__name__), name)


def run() -> None:
    # At the default threshold, collecting takes a tenth of a small render and a third of a large one.
    gc.set_threshold(500_000, 20, 20)
    # Jinja and ruamel.yaml import these for features that we leave off, which takes 4% of a small render.
    for name in ("glob", "pickle", "tempfile"):
        sys.modules.setdefault(name, _Deferred(name))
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
