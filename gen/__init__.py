"""One typed config to a Kubernetes cluster's addons, checked offline."""

from typing import TYPE_CHECKING

__version__ = "0.1.0"
__all__ = ["Diagnostic", "Error", "Render", "render", "validate"]

if TYPE_CHECKING:
    from gen.commands.python_api import Diagnostic, Error, Render, render, validate
else:

    def __getattr__(name: str) -> object:
        """The API is imported on first use, so that the command line need not wait for it."""
        if name not in __all__:
            raise AttributeError(f"module 'gen' has no attribute {name!r}")
        from gen.commands import python_api

        return getattr(python_api, name)
