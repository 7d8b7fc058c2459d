"""Blocks as plain text, in a markup language, as LaTeX or as HTML."""

from imbal.tables.formats.as_html import html, html_block
from imbal.tables.formats.as_latex import latex
from imbal.tables.formats.as_markup import markup
from imbal.tables.formats.as_plain import plain, plain_box

__all__ = ["html", "html_block", "latex", "markup", "plain", "plain_box"]
