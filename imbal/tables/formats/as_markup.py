"""Blocks as GitHub's Markdown, reStructuredText or Org. tabulate draws the grids, of texts that are escaped here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from tabulate import tabulate

from imbal.tables.blocks import Block, Box, Heading, Items, Table, footnotes_of
from imbal.tables.formats.escaping import for_markdown, for_org, for_rst
from imbal.tables.formats.widths import width

TITLE_LEVEL = 3  # of a table's title, among the headings


@dataclass(frozen=True)
class Language:
    """What one markup language writes differently from another."""

    grid: str  # tabulate's name for its tables
    escape: Callable[[str], str]
    heading: Callable[[str, int], str]  # of an escaped text and a level
    bold: str  # the mark on either side
    opening: str = ""


def _markdown_heading(text: str, level: int) -> str:
    return f"{'#' * level} {text}"


def _org_heading(text: str, level: int) -> str:
    return f"{'*' * level} {text}"


def _rst_heading(text: str, level: int) -> str:
    if level == TITLE_LEVEL:  # no section, as it may follow either level, and reStructuredText lets none be skipped
        return f"**{text}**"
    rule = "=" if level == 1 else "-"
    return f"{text}\n{rule * max(width(text), len(text))}"


RST = Language("rst", for_rst, _rst_heading, bold="**")
LANGUAGES = {
    "markdown": Language("github", for_markdown, _markdown_heading, bold="**"),
    "rst": RST,
    "grid": replace(RST, grid="grid"),
    # Without these options, a_b has a subscript, and --baseline starts with a dash.
    "orgtbl": Language("orgtbl", for_org, _org_heading, bold="*", opening="#+OPTIONS: ^:nil -:nil"),
}


def markup(blocks: Sequence[Block], form: str, opens_document: bool = True) -> str:
    """The blocks and then their footnotes, in one of the `LANGUAGES`."""
    language = LANGUAGES[form]
    footnotes = Items([f"({mark}) {text}" for mark, text in footnotes_of(blocks).items()])
    parts = [language.opening] if opens_document else []
    for block in [*blocks, footnotes]:
        parts += _paragraphs(block, language)
    return "\n\n".join(part for part in parts if part)


def _paragraphs(block: Block, language: Language) -> list[str]:
    if isinstance(block, Heading):
        return [language.heading(language.escape(block.text), block.level)]
    if isinstance(block, Items):
        title = language.bold + language.escape(block.title) + language.bold if block.title else ""
        return [title, "\n".join(f"- {language.escape(line)}" for line in block.lines)]
    if isinstance(block, Table):
        return _table(block, language)
    return [language.escape(block)]


def _table(table: Table, language: Language) -> list[str]:
    """A table with one header row, in which a nested column has all of its names. One that all share stands above."""
    shared = [group for group in table.groups if len(set(group[table.stubs :])) == 1]
    levels = [group for group in table.groups if group not in shared] + [table.header]
    header = [_joined_names(path, language) for path in zip(*levels, strict=True)]
    rows = [[_box(box, language) for box in row] for row in table.rows]
    if not rows:  # reStructuredText has no table without a body
        rows = [["–"] * len(header)]
    title = language.heading(language.escape(table.title), TITLE_LEVEL) if table.title else ""
    shared_names = [f"{_box(group[-1], language)}:" for group in shared]
    grid = tabulate(rows, header, tablefmt=language.grid, disable_numparse=True)
    legend = language.escape(table.legend_with("Bold"))
    return [title, *shared_names, grid, legend]


def _joined_names(path: Sequence[Box], language: Language) -> str:
    return " / ".join(_box(box, language) for box in path if box.text)


def _box(box: Box, language: Language) -> str:
    text = language.escape(box.text)
    if box.best:
        text = language.bold + text + language.bold
    if box.marks:
        text += f" ({','.join(box.marks)})"
    return text
