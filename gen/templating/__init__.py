"""Addons rendered into objects and node files. Nothing else knows Jinja."""

from gen.templating.render import Rendered, Renderer

__all__ = ["Rendered", "Renderer"]
