"""YAML in and out. Nothing else knows the YAML library."""

from gen.files.yaml.events import probe_memory, split_documents
from gen.files.yaml.reader import Dialect, Excerpt, read_documents, read_only_document
from gen.files.yaml.scalars import resolve
from gen.files.yaml.writer import write_document, write_documents

__all__ = [
    "Dialect",
    "Excerpt",
    "probe_memory",
    "read_documents",
    "read_only_document",
    "resolve",
    "split_documents",
    "write_document",
    "write_documents",
]
