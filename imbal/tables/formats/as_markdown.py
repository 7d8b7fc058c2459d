"""Blocks as GitHub's Markdown."""

from collections.abc import Sequence

from imbal.tables.blocks import Block, Box, Heading, Items, Table, footnotes_of
from imbal.tables.escaping import for_markdown
from imbal.tables.formats.widths import padded, width


def markdown(blocks: Sequence[Block]) -> str:
    notes = [f"- ({mark}) {for_markdown(text)}" for mark, text in footnotes_of(blocks).items()]
    return "\n\n".join(filter(None, [*map(_block, blocks), "\n".join(notes)]))


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        return f"{'#' * block.level} {for_markdown(block.text)}"
    if isinstance(block, Items):
        return "\n".join(f"- {for_markdown(line)}" for line in block.lines)
    if isinstance(block, Table):
        title = f"### {for_markdown(block.title)}" if block.title else ""
        return "\n\n".join(filter(None, [title, _grid(block), for_markdown(block.legend_with("Bold"))]))
    return for_markdown(block)


def _box(box: Box) -> str:
    text = for_markdown(box.text)
    return (f"**{text}**" if box.best else text) + (f" ({','.join(box.marks)})" if box.marks else "")


def _grid(table: Table) -> str:
    """Markdown has one header row, so a nested column gets all of its names. One that all share stands above."""
    shared = [group for group in table.groups if len(set(group[table.stubs :])) == 1]
    levels = [*(group for group in table.groups if group not in shared), table.header]
    header = [" / ".join(filter(None, map(_box, path))) for path in zip(*levels, strict=True)]
    rows = [list(map(_box, row)) for row in table.rows]
    widths = [max(3, *map(width, column)) for column in zip(header, *rows, strict=True)]
    lines = (header, ["-" * size for size in widths], *rows)
    grid = "\n".join(f"| {' | '.join(map(padded, line, widths))} |" for line in lines)
    return "\n\n".join([*(f"{_box(group[-1])}:" for group in shared), grid])
