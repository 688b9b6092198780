"""Release numbers, of Kubernetes and of the programs that addons run."""

import re
from functools import lru_cache
from typing import NamedTuple

_VERSION = re.compile(r"v?([0-9]{1,4})\.([0-9]{1,4})(?:\.([0-9]{1,4})([-+][0-9A-Za-z.+-]+)?)?")


class Version(NamedTuple):
    major: int
    minor: int
    patch: int = 0
    suffix: str = ""

    def __str__(self) -> str:
        return f"v{self.major}.{self.minor}.{self.patch}{self.suffix}"

    @property
    def series(self) -> str:
        return f"{self.major}.{self.minor}"

    def since(self, release: str) -> bool:
        return self[:3] >= parse_version(release)[:3]

    def until(self, release: str) -> bool:
        """Whether this is `release` or older. `1.30` takes in all its patch releases."""
        width = release.count(".") + 1
        return self[:width] <= parse_version(release)[:width]


@lru_cache(maxsize=256)
def parse_version(text: str) -> Version:
    match = _VERSION.fullmatch(text)
    if not match:
        raise ValueError("write it like v1.34.3")
    return Version(int(match[1]), int(match[2]), int(match[3] or 0), match[4] or "")
