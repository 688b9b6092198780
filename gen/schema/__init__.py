"""JSON Schemas: typing values by them, checking values against them, and narrowing them to a version."""

from gen.schema.schema import Node, Schema
from gen.schema.versioned import exists_in, for_version

__all__ = ["Node", "Schema", "exists_in", "for_version"]
