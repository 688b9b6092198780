"""Where the package's own templates and schemas are."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel holds templates/ and schemas/ inside the package; a checkout holds them beside it.
_SHIPPED = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent
TEMPLATES = _SHIPPED / "templates"
SCHEMAS = _SHIPPED / "schemas"
