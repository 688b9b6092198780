"""Schemas that cover many releases, narrowed to one.

A property may carry `x-since` and `x-until` (inclusive), `x-required`, or `x-variants`: a list of such
schemas, of which the first that exists in the release counts.
"""

from typing import Any

from gen.kube.versions import Version

_INTEGER_BITS = {"int32": 31, "int64": 63}


def exists_in(entry: dict[str, Any], version: Version | None) -> bool:
    """Whether something with a version range exists in `version`. None stands for any version."""
    if version is None:
        return True
    since, until = entry.get("x-since"), entry.get("x-until")
    return (since is None or version.since(since)) and (until is None or version.until(until))


def for_version(schema: Any, version: Version | None, *, go: bool = False) -> Any:
    """Plain JSON Schema for one release, in which an object with `properties` takes no other keys.

    With `go`, the schema describes a Go struct, which takes null anywhere and "" for any enum.
    `x-absent` tells, of each property that was left out, in which releases it does exist.
    """
    if not isinstance(schema, dict):
        return schema
    result = dict(schema)
    for keyword in ("items", "additionalProperties"):
        if keyword in schema:
            result[keyword] = for_version(schema[keyword], version, go=go)
    for keyword in ("anyOf", "oneOf"):
        if keyword in schema:
            result[keyword] = [for_version(branch, version, go=go) for branch in schema[keyword]]
    if "allOf" in schema:
        result["allOf"] = [_branch_for_version(branch, version, go) for branch in schema["allOf"]]
    if "properties" in schema:
        _narrow_properties(result, version, go)
    if bits := _INTEGER_BITS.get(schema.get("format", "")):
        result = {"minimum": -(2**bits), "maximum": 2**bits - 1, **result}
    if go and "type" in schema:
        types = schema["type"]
        result["type"] = [types, "null"] if isinstance(types, str) else [*types, "null"]
    if go and "enum" in schema:
        result["enum"] = [*schema["enum"], "", None]
    return result


def _branch_for_version(branch: Any, version: Version | None, go: bool) -> Any:
    """The alternatives in a branch of `allOf` see only a part of the mapping, so they stay open."""
    if not isinstance(branch, dict):
        return branch
    alternatives = {keyword: branch[keyword] for keyword in ("anyOf", "oneOf") if keyword in branch}
    return for_version(branch, version, go=go) | alternatives


def _narrow_properties(result: dict[str, Any], version: Version | None, go: bool) -> None:
    properties, absent, required = {}, {}, list(result.get("required", ()))
    for name, field in result["properties"].items():
        if not isinstance(field, dict):
            properties[name] = field
            continue
        variants = field.get("x-variants", (field,))
        chosen = next((each for each in variants[:: 1 if version else -1] if exists_in(each, version)), None)
        if chosen is None:
            absent[name] = [variants[0].get("x-since"), variants[-1].get("x-until")]
            continue
        properties[name] = for_version(chosen, version, go=go)
        if chosen.get("x-required"):
            required.append(name)
    result["properties"] = properties
    result.setdefault("additionalProperties", False)
    if required:
        result["required"] = required
    if absent:
        result["x-absent"] = absent
