"""The step of the package's build that runs gen.commands.build and ships its results."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Precompile(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # A wheel's results are made apart, so that it builds from a folder that cannot be written.
        self._scratch = TemporaryDirectory()
        results = Path(self._scratch.name)
        folder = self.root if version == "editable" else results
        subprocess.run([sys.executable, "-m", "gen.commands.build", folder], cwd=self.root, check=True)
        for path in results.rglob("*"):
            if path.is_file():
                build_data["force_include"][str(path)] = f"gen/{path.relative_to(results).as_posix()}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
