"""Text and YAML, in and out."""
