"""Blocks as a piece of HTML, which takes its style from the notebook."""

from collections.abc import Sequence
from html import escape

from imbal.tables.blocks import Block, Box, Heading, Items, Table, footnotes_of

LEFT = 'style="text-align: left"'


def as_html(blocks: Sequence[Block]) -> str:
    notes = [f"<p><sup>{escape(mark)}</sup> {escape(text)}</p>" for mark, text in footnotes_of(blocks).items()]
    return "\n".join([*map(_block, blocks), *notes])


def _block(block: Block) -> str:
    if isinstance(block, Table):
        return _table(block)
    if isinstance(block, Items):
        return f"<ul>{''.join(f'<li>{escape(line)}</li>' for line in block.lines)}</ul>"
    return f"<h4>{escape(block.text)}</h4>" if isinstance(block, Heading) else f"<p>{escape(block)}</p>"


def _table(table: Table) -> str:
    rows = [[_cell("th", box, size) for box, size in table.spans(level)] for level in range(len(table.groups))]
    rows.append([_cell("th", box) for box in table.header])
    rows += [[_cell("td", box) for box in row] for row in table.rows_without_repeats()]
    body = "".join(f"<tr>{''.join(row)}</tr>" for row in rows)
    legend = f"<p><small>{escape(table.legend_with('Bold'))}</small></p>" if table.legend else ""
    return f"<h4>{escape(table.title)}</h4><table>{body}</table>{legend}"


def _cell(tag: str, box: Box, span: int = 1) -> str:
    text = f"<strong>{escape(box.text)}</strong>" if box.best else escape(box.text)
    marks = f"<sup>{escape(','.join(box.marks))}</sup>" if box.marks else ""
    return f'<{tag} colspan="{span}" {LEFT}>{text}{marks}</{tag}>'
