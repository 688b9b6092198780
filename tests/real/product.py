"""genmanifests as a user meets it: a process with arguments and streams."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"


def attempt(*args: str | Path, config: str = "") -> subprocess.CompletedProcess[bytes]:
    """A run that may fail. `config` is its standard input, named `-`."""
    command = [sys.executable, "-m", "gen", *map(str, args)]
    # Bytes, because text mode would turn a carriage return in the output into a line feed.
    return subprocess.run(command, input=config.encode(), capture_output=True, cwd=ROOT)


def genmanifests(*args: str | Path, config: str = "") -> str:
    """The standard output of a run that has to succeed."""
    result = attempt(*args, config=config)
    if result.returncode != 0:
        raise AssertionError(f"genmanifests exited with {result.returncode}:\n{result.stderr.decode()}")
    return result.stdout.decode()


def rendered_objects(*args: str | Path, config: str = "") -> dict[str, Any]:
    """What `render` prints, by `Kind/name`."""
    listing = json.loads(genmanifests("render", *args, "--format", "json", config=config))
    return {f"{item['kind']}/{item['metadata']['name']}": item for item in listing["items"]}
