"""The package's dependencies, without those that have no wheel for the system that it is built on.

No environment marker tells musl, an old glibc, an old macOS or a free-threaded Python apart.
"""

import re
from collections.abc import Iterable
from typing import Any

from hatchling.metadata.plugin.interface import MetadataHookInterface
from packaging.tags import Tag, sys_tags


def takes_wheels(tags: Iterable[Tag]) -> bool:
    """Of cel-expr-python and google-re2. A system lists the tags of all older ones too."""
    needed = r"cp3\d+-(manylinux_2_28_|macosx_13_0_|win_)"
    return any(re.match(needed, f"{tag.abi}-{tag.platform}") for tag in tags)


class Dependencies(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        with_wheels = self.config["where-wheels-exist"] if takes_wheels(sys_tags()) else []
        metadata["dependencies"] = [*self.config["dependencies"], *with_wheels]
