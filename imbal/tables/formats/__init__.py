"""Blocks as plain text, Markdown or LaTeX."""

from imbal.tables.formats.as_latex import latex
from imbal.tables.formats.as_markdown import markdown
from imbal.tables.formats.as_plain import plain, plain_box

__all__ = ["latex", "markdown", "plain", "plain_box"]
