"""YAML in and out. Nothing else knows the YAML library."""

from gen.yamlio.reader import Dialect, read_documents
from gen.yamlio.scalars import resolve
from gen.yamlio.writer import write_document, write_documents

__all__ = ["Dialect", "read_documents", "resolve", "write_document", "write_documents"]
