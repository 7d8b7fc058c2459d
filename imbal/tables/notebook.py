"""Blocks for a notebook."""

from imbal.tables.formats.as_html import html as as_html

__all__ = ["as_html"]
