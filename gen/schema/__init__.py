"""JSON Schemas: typing values by them, checking values against them, and narrowing them to a version."""

from gen.schema.accept import Node
from gen.schema.schema import Schema
from gen.schema.versioned import exists_in, for_version

__all__ = ["Node", "Schema", "exists_in", "for_version"]
