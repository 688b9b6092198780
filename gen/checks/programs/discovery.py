"""Finds the containers that run a program which we know."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from gen.config import Config
from gen.kube.flags import flag_name
from gen.kube.images import Image, parse_image
from gen.kube.manifest import Manifest
from gen.kube.versions import Version
from gen.values.field import Field


class Program(NamedTuple):
    name: str
    image: Image
    container: Field
    workload: Manifest
    manifests: Sequence[Manifest]  # all that is applied with it
    kubernetes: Version
    config: Config | None  # None among manifests

    def flags(self) -> Iterator[tuple[str, Field]]:
        """Each argument that is a flag, after its name."""
        for argument in (*self.container["command"], *self.container["args"]):
            if argument.text.startswith("-") and argument.text.strip("-"):
                yield flag_name(argument.text), argument


def find_programs(
    manifests: Sequence[Manifest], names: Collection[str], version: Version, config: Config | None
) -> Iterator[Program]:
    """A program is known by the name of its image, and in a render by that of its container too."""
    for workload in manifests:
        for container in pod["spec"]["containers"] if (pod := workload.pod) is not None else ():
            try:
                image = parse_image(container["image"].text)
            except ValueError:
                continue
            candidates = (image.repository.rpartition("/")[2], container["name"].text if config else "")
            if name := next((each for each in candidates if each in names), None):
                yield Program(name, image, container, workload, manifests, version, config)
