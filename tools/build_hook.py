"""The step of the package's build that runs gen.commands.build and ships its results."""

import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Precompile(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        # The results only save time, so a source folder that cannot be written need not fail the build.
        subprocess.run([sys.executable, "-m", "gen.commands.build"], cwd=root, check=False)
        if version != "editable":
            for folder in ("schemas", "templates"):
                for path in (root / folder).rglob(f"*.{sys.implementation.cache_tag}.gen"):
                    build_data["force_include"][str(path)] = f"gen/{path.relative_to(root).as_posix()}"
