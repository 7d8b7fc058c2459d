"""Blocks as HTML, for the report and for notebooks. The page around them gives the style."""

from collections.abc import Sequence
from html import escape

from imbal.tables.blocks import Block, Box, Heading, Items, Table, footnotes_of

PAGE_WIDTH = 170  # characters
NOTEBOOK_STYLE = "<style>.imbal table th, .imbal table td { text-align: left }</style>"


def html(blocks: Sequence[Block]) -> str:
    """The blocks and their footnotes, as a piece that a notebook can show."""
    parts = [html_block(block) for block in blocks]
    for mark, text in footnotes_of(blocks).items():
        parts.append(f"<p><sup>{escape(mark)}</sup> {escape(text)}</p>")
    return "\n".join(['<div class="imbal">', NOTEBOOK_STYLE, *parts, "</div>"])


def html_block(block: Block, is_prose: bool = False) -> str:
    """One block. A table that is wider than the page comes in parts, unless it is of prose, which wraps."""
    if isinstance(block, Table):
        return _table(block, is_prose)
    if isinstance(block, Heading):
        return f"<h4>{escape(block.text)}</h4>"
    if isinstance(block, Items):
        items = "".join(f"<li>{escape(line)}</li>" for line in block.lines)
        if block.title:
            return f"<h4>{escape(block.title)}</h4><ul>{items}</ul>"
        return f'<ul class="quiet">{items}</ul>'
    return f"<p>{escape(block)}</p>"


def _table(table: Table, is_prose: bool) -> str:
    lines = []
    if table.title:
        lines.append(f"<h4>{escape(table.title)}</h4>")
    opening = '<table class="prose">' if is_prose else "<table>"
    parts = [table] if is_prose else table.in_parts(PAGE_WIDTH)
    for part in parts:
        lines += [f'<div class="scroll">{opening}', *_head(part), *_body(part), "</table></div>"]
    if table.legend:
        lines.append(f'<p class="quiet">{escape(table.legend_with("Bold"))}</p>')
    return "\n".join(lines)


def _head(table: Table) -> list[str]:
    rows = []
    for level in range(len(table.groups)):
        names = "".join(f'<th scope="colgroup" colspan="{size}">{_box(box)}</th>' for box, size in table.spans(level))
        rows.append(f'<tr class="group">{names}</tr>')
    names = "".join(f'<th scope="col">{_box(box)}</th>' for box in table.header)
    return ["<thead>", *rows, f"<tr>{names}</tr>", "</thead>"]


def _body(table: Table) -> list[str]:
    rows = []
    rules = table.rules()
    for number, row in enumerate(table.rows_without_repeats()):
        opening = '<tr class="total">' if number in rules else "<tr>"
        names = "".join(f'<th scope="row">{_box(box)}</th>' for box in row[: table.stubs])
        figures = "".join(f"<td>{_box(box)}</td>" for box in row[table.stubs :])
        rows.append(f"{opening}{names}{figures}</tr>")
    return ["<tbody>", *rows, "</tbody>"]


def _box(box: Box) -> str:
    text = escape(box.text)
    if box.best:
        text = f"<strong>{text}</strong>"
    if box.marks:
        text += f"<sup>{escape(','.join(box.marks))}</sup>"
    return text
