"""The `releases` table: which release of its program an addon runs, and what that release has."""

from collections.abc import Iterator
from typing import Any

from gen.kube.images import parse_image
from gen.kube.versions import Version, parse_version
from gen.values.field import Field
from gen.values.origins import derived, origin_of


def offered(table: dict[str, Any], kubernetes: Version, image: str | None) -> dict[str, Any]:
    """The part of `release` that is known before any derived value."""
    rows = sorted(table.get("byKubernetes", {}).items(), key=lambda row: parse_version(row[0]))
    fitting = [str(release) for minor, release in rows if kubernetes.since(minor)]
    tag = parse_image(image).version if image else None
    return {
        "all": [str(release) for _, release in rows],
        "default": fitting[-1] if fitting else None,
        "pinned": derived(str(tag), image) if tag else None,
    }


def running(table: dict[str, Any], version: str | None) -> dict[str, Any]:
    """The rest of `release`. One that is unknown counts as the newest."""
    features = table.get("features", {})
    return {"version": version, "has": {name: _within(version, span) for name, span in features.items()}}


def missing_options(
    table: dict[str, Any], version: str | None, options: Field
) -> Iterator[tuple[str, Field, str]]:
    """Each option that the user set and the release lacks: its row, its field and the message."""
    for path, span in table.get("options", {}).items():
        field = options.at(*path.split("."))
        typed = field.value not in (None, [], {}) and origin_of(field.as_key.value)
        if version and typed and not _within(version, span):
            too_old = "since" in span and not parse_version(version).since(span["since"])
            needed = f"{span['since']} or newer" if too_old else f"before {span['before']}"
            yield path, field, f"{field.key} needs {table['program']} {needed}, and this is {version}"


def _within(version: str | None, span: dict[str, str]) -> bool:
    if version is None:
        return "before" not in span
    release = parse_version(version)
    return release.since(span.get("since", "0.0")) and not (
        "before" in span and release.since(span["before"])
    )
