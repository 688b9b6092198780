"""Writes schemas/time-zones.json from a tzdata.zi, so that no verdict depends on the machine's own zones.

python -m tools.pack_time_zones /usr/share/zoneinfo/tzdata.zi
"""

import json
import sys
from pathlib import Path

from gen.files.shipped import SCHEMAS


def main(source: Path) -> None:
    lines = [line.split() for line in source.read_text(encoding="utf-8").splitlines() if line]
    zones = [words[1 if words[0] == "Z" else 2] for words in lines if words[0] in ("Z", "L")]
    packed = {"release": lines[0][-1], "zones": sorted(zones)}
    Path(str(SCHEMAS), "time-zones.json").write_text(json.dumps(packed, indent=0) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
