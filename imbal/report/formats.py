"""Blocks as plain text, Markdown or LaTeX."""

import textwrap
from collections.abc import Callable, Iterator
from dataclasses import replace

from tabulate import tabulate

from imbal.report.blocks import Block, Box, Heading, Items, Table, footnotes_of
from imbal.report.escaping import for_latex, for_markdown, for_terminal

PROSE_WIDTH = 100
NARROWEST = 20  # that a column is wrapped to
LATEX_WIDTH = 72  # characters that fit the text width of an article, in a small font
LATEX_ROWS = 36
FLOATS_WAITING = 12  # LaTeX stops when too many wait for a page


def _grid(table: Table, show: Callable[[Box], str], style: str, width: int | None = None) -> str:
    rows = [list(map(show, row)) for row in table.rows]
    if width and rows and len(table.header) == 2:  # a column that `in_parts` left alone may still be too wide
        room = max(NARROWEST, width - 4 - max(len(show(table.header[0])), *(len(first) for first, _ in rows)))
        rows = [[first, textwrap.fill(text, room, break_on_hyphens=False)] for first, text in rows]
    return tabulate(rows, list(map(show, table.header)), style, disable_numparse=True)


def plain_cell(cell: Box) -> str:
    marks = f" [{','.join(cell.marks)}]" if cell.marks else ""
    return for_terminal(cell.text) + " *" * cell.best + marks


def plain(blocks: list[Block], width: int | None = None) -> str:
    """With a `width`, wide tables are cut into parts that fit it."""

    def prose(text: str, indent: str = "") -> str:
        room = min(width, PROSE_WIDTH) if width else len(text) * 6 + 1  # unbroken for other programs
        return textwrap.fill(for_terminal(text), room, subsequent_indent=indent, break_on_hyphens=False)

    parts = []
    for block in blocks:
        if isinstance(block, Heading):
            parts.append(f"{for_terminal(block.text)}\n{'=-'[block.level - 1] * min(len(block.text), 100)}")
        elif isinstance(block, Items):
            parts.append("\n".join(prose(f"- {line}", "  ") for line in block.lines))
        elif isinstance(block, Table):
            pieces = block.in_parts(width, plain_cell) if width else [block]
            grids = "\n\n".join(_grid(piece, plain_cell, "simple", width) for piece in pieces)
            parts.append(
                "\n".join(filter(None, [for_terminal(block.title), grids, prose(block.legend.format(best="*"))]))
            )
        else:
            parts.append(prose(block))
    notes = [prose(f"[{mark}] {text}", "    ") for mark, text in footnotes_of(blocks).items()]
    return "\n\n".join(filter(None, [*parts, "\n".join(notes)]))


def _markdown_cell(cell: Box) -> str:
    text = for_markdown(cell.text)
    return (f"**{text}**" if cell.best else text) + (f" ({','.join(cell.marks)})" if cell.marks else "")


def markdown(blocks: list[Block]) -> str:
    parts = []
    for block in blocks:
        if isinstance(block, Heading):
            parts.append(f"{'#' * block.level} {for_markdown(block.text)}")
        elif isinstance(block, Items):
            parts.append("\n".join(f"- {for_markdown(line)}" for line in block.lines))
        elif isinstance(block, Table):
            title = f"### {for_markdown(block.title)}" if block.title else ""
            parts += [title, _grid(block, _markdown_cell, "github"), for_markdown(block.legend.format(best="Bold"))]
        else:
            parts.append(for_markdown(block))
    notes = [f"- ({mark}) {for_markdown(text)}" for mark, text in footnotes_of(blocks).items()]
    return "\n\n".join(filter(None, [*parts, "\n".join(notes)]))


def _latex_cell(cell: Box) -> str:
    text = for_latex(cell.text)
    marks = rf"\textsuperscript{{{for_latex(','.join(cell.marks))}}}" if cell.marks else ""
    return (rf"\textbf{{{text}}}" if cell.best else text) + marks


def _latex_tables(table: Table) -> Iterator[str]:
    """A float per part that fits a page, each with the footnotes that it uses."""
    pages = [replace(table, rows=table.rows[top : top + LATEX_ROWS]) for top in range(0, len(table.rows), LATEX_ROWS)]
    parts = [
        part for page in pages for part in page.in_parts(LATEX_WIDTH, lambda cell: cell.text + "".join(cell.marks))
    ]
    for number, part in enumerate(parts):
        header, *rows = (" & ".join(map(_latex_cell, row)) + r" \\" for row in (part.header, *part.rows))
        used = {mark for row in (part.header, *part.rows) for cell in row for mark in cell.marks}
        notes = [
            rf"\textsuperscript{{{for_latex(mark)}}}{for_latex(text)}"
            for mark, text in table.footnotes.items()
            if mark in used
        ]
        caption = f"{table.title}{' (continued)' * bool(number)}. {table.legend.format(best='Bold')}".strip()
        yield "\n".join(
            [
                *(r"\begin{table}[htbp]", r"\centering\small", rf"\caption{{{for_latex(caption)}}}"),
                r"\setlength{\tabcolsep}{4pt}\smallskip",
                *(rf"\begin{{tabular}}{{@{{}}{'l' * len(part.header)}@{{}}}}", r"\toprule", header, r"\midrule", *rows),
                *(r"\bottomrule", r"\end{tabular}"),
                *(rf"\par\smallskip{{\footnotesize\raggedright {note}\par}}" for note in notes),
                r"\end{table}",
            ]
        )


def latex(blocks: list[Block]) -> str:
    parts = [r"% Needs \usepackage{booktabs}. Chinese text also needs XeLaTeX and \usepackage{ctex}."]
    floats = 0
    for block in blocks:
        if isinstance(block, Heading):
            parts.append(f"% {for_terminal(block.text)}")
        elif isinstance(block, Table):
            for table in _latex_tables(block):
                floats += 1
                parts.append(table + "\n\\clearpage" * (floats % FLOATS_WAITING == 0))
        else:
            parts += map(for_latex, block.lines if isinstance(block, Items) else [block])
    return "\n\n".join(parts)
