"""Addons that are folders of templates. Nothing else knows Jinja."""
