"""Running node programs where they cannot touch this machine's network, mounts or processes."""

import subprocess
from pathlib import Path

from tools.testbed.programs import Unavailable

_UNSHARE = ["unshare", "--map-root-user", "--net", "--mount", "--uts", "--ipc", "--pid", "--kill-child"]


def run_isolated(*command: str | Path) -> subprocess.CompletedProcess[str]:
    """Run to the end in new namespaces. Files are still the machine's: pass private folders."""
    try:
        subprocess.run([*_UNSHARE, "true"], check=True, capture_output=True)
    except (FileNotFoundError, subprocess.CalledProcessError) as error:
        raise Unavailable("unshare cannot make user namespaces here, and node programs need them") from error
    return subprocess.run([*_UNSHARE, *command], capture_output=True, text=True, timeout=120)
