"""YAML in and out. Nothing else knows the YAML library."""

from gen.yamlio.reader import Dialect, read_documents, read_only_document
from gen.yamlio.scalars import resolve
from gen.yamlio.writer import write_document, write_documents

__all__ = ["Dialect", "read_documents", "read_only_document", "resolve", "write_document", "write_documents"]
