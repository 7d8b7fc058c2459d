"""Sphinx's settings. `make docs` takes the repository as the source, so that links work as they do on a git host."""

import re

import imbal

project = "imbal"
author = "The imbal authors"
project_copyright = f"2026, {author}"
release = imbal.__version__

extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx_click"]
root_doc = "docs/index"
include_patterns = ["docs/*.md", "README.md", "CHANGELOG.md", "CONTRIBUTING.md", "results/*/*.md", "study/*/*.md"]
exclude_patterns = [".*", "build", "data", "**/cells"]  # large folders, which Sphinx then need not walk

default_role = "literal"  # docstrings quote code as Markdown does
highlight_language = "text"
smartquotes = False  # it would turn the --flags in help texts into dashes
myst_heading_anchors = 4
suppress_warnings = ["myst.header"]  # tables that belong to no paper skip that level of headings

autodoc_member_order = "bysource"
autodoc_typehints = "none"  # the docstrings give the types
napoleon_use_ivar = True
napoleon_use_rtype = False

html_theme = "furo"
html_title = f"imbal {release}"
html_extra_path = ["index.html"]
html_copy_source = False


def add_sidebar(app, page, source):
    """List the index's pages in the sidebar, under its headings. A git host would show Sphinx's own list as code."""
    if page != root_doc:
        return
    for section in source[0].split("\n## ")[1:]:
        heading = section.partition("\n")[0]
        pages = re.findall(r"^\| \[(.*?)\]\((.*?)\.md\)", section, re.MULTILINE)
        entries = "".join(f"{title} <{path}>\n" for title, path in pages)
        source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {heading}\n\n{entries}```\n"


def leave_results_unlisted(app, page, source):
    """Let the committed tables be pages that only links lead to."""
    if page.startswith(("results/", "study/")):
        source[0] = "---\norphan: true\nnosearch: true\n---\n" + source[0]


def setup(app):
    app.connect("source-read", leave_results_unlisted)
    app.connect("source-read", add_sidebar)
