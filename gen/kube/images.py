"""Container image references."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from gen.kube.versions import Version, parse_version

_HOST = r"(?:[a-zA-Z0-9][a-zA-Z0-9.-]*+|\[[0-9a-fA-F:]+\])(?::[0-9]+)?"
_PART = r"[a-z0-9]++(?:(?:[._]|__|-++)[a-z0-9]++)*+"
_REPOSITORY = rf"{_HOST}(?:/{_PART})*|{_PART}(?:/{_PART})*"
_IMAGE = re.compile(
    rf"((?:{_HOST}/)?{_PART}(?:/{_PART})*)(?::(\w[\w.-]{{0,127}}))?(?:@(sha256:[0-9a-f]{{64}}|sha512:[0-9a-f]{{128}}))?",
    re.ASCII,
)


class Image(NamedTuple):
    repository: str
    tag: str
    digest: str

    def __str__(self) -> str:
        return self.repository + (self.tag and f":{self.tag}") + (self.digest and f"@{self.digest}")

    @property
    def version(self) -> Version | None:
        """The release that the tag names, if it names one."""
        try:
            return parse_version(self.tag)
        except ValueError:
            return None


def parse_image(text: str) -> Image:
    match = _IMAGE.fullmatch(text)
    if not match:
        raise ValueError("write repository[:tag][@sha256:digest], with the repository in lower case")
    return Image(*match.groups(""))


def repository_problem(text: str) -> str | None:
    return (
        None if re.fullmatch(_REPOSITORY, text.rstrip("/")) else "write a host and path with no scheme or tag"
    )


def _qualified(name: str) -> str:
    """A name as runtimes complete it: `busybox` is `docker.io/library/busybox`."""
    first, slash, _ = name.partition("/")
    if not slash:
        return f"docker.io/library/{name}"
    return name if "." in first or ":" in first or first == "localhost" else f"docker.io/{name}"


def mirrored(image: str, mirrors: Mapping[str, str]) -> str:
    """`image` with its longest mirrored prefix replaced. A prefix matches whole path segments."""
    matches = [
        (len(name) - len(prefix), mirror.rstrip("/") + name[len(prefix) :])
        for written, mirror in mirrors.items()
        for prefix in [written.rstrip("/")]
        for name in (image, _qualified(image))
        if name.startswith(prefix) and re.match(r"/|@|:[^/]*\Z|\Z", name[len(prefix) :])
    ]
    return min(matches)[1] if matches else image
