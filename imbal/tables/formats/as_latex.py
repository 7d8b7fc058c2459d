"""Blocks as LaTeX: a float per table, which holds its notes and fits the page, in one column or two."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from imbal.tables.blocks import COLUMN_GAP, Block, Box, Heading, Items, Table, sentences
from imbal.tables.formats.escaping import for_latex, for_terminal
from imbal.tables.formats.widths import pieces, stacked, width

# Widths, in characters.
ONE_COLUMN = 50  # a wider table spans both columns
ONE_PAGE = 80  # a wider table gets smaller type and stacked names
SHRUNK_BEYOND = 150  # a wider table is shrunk so much that more of its rows fit a page
MOST_IN_A_FLOAT = 260  # a wider table is continued
LONGEST_UNWRAPPED = 60  # a longer text becomes a paragraph
WRAPPED_LINE = 60  # of such a paragraph
LONGEST_UNSTACKED = 9  # a column's name
NOTE_LINE = 100
# Heights, in lines.
MOST_ROWS_IN_SMALL = 32
MOST_ROWS = 48
MOST_LINES = 58  # of rows and notes together
FEWEST_ROWS = 10  # that a table is cut down to, to make room for its notes

FLOATS_WAITING = 12  # LaTeX stops when too many wait for a page
NUMBERED_NAME = re.compile(r"(?i:table|tab\.?)\s*([A-Z]?\.?\d[A-Za-z0-9.]*|[IVX]+|[A-Z])")
OPENING = r"""% Needs \usepackage{booktabs,graphicx}. Chinese text also needs XeLaTeX and \usepackage{ctex}.
% Without graphicx, these lines let pdfLaTeX shrink a large table all the same.
\providecommand{\resizebox}[3]{\hbox to#1{\edef\by{\csname strip@pt\endcsname\dimexpr1pt*\dimexpr#1\relax/\wd0\relax}%
  \pdfsave\pdfsetmatrix{\by\space0 0 \by}\rlap{\smash{#3}}\pdfrestore\vrule width0pt height\by\ht0 depth\by\dp0\hss}}"""
# Box 0 is shrunk only if it must be: the grid to the line, and then the grid with its notes to the page.
FIT_THE_LINE = r"\ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\usebox0}\else\usebox0\fi"
FIT_THE_PAGE = (
    r"\ifdim\ht0>.88\textheight\resizebox{\dimexpr\wd0*\dimexpr.88\textheight\relax/\ht0\relax}{!}{\usebox0}"
    r"\else\usebox0\fi"
)


def latex(*sections: Sequence[Block]) -> str:
    """The sections' tables as floats, for a manuscript to include. Headings become comments."""
    parts = [OPENING]
    labels: list[str] = []
    for blocks in sections:
        heading = next((block.text for block in blocks if isinstance(block, Heading)), "")
        remarks = _remarks_by_table(blocks)
        for position, block in enumerate(blocks):
            if isinstance(block, Heading):
                parts.append(f"% {for_terminal(block.text)}")
            elif isinstance(block, Table) and block.rows:
                parts += _floats(block, remarks[position], heading, labels)
            elif not remarks and _prose_of(block):
                parts.append(_paragraph(for_latex(_prose_of(block))))
    return "\n\n".join(parts)


def _remarks_by_table(blocks: Sequence[Block]) -> dict[int, str]:
    """By each table's position, the prose that goes under it, so that none lands in a manuscript's own text.

    A paragraph introduces the next table, and a list closes the last one. Without such a table, the nearest has it.
    """
    tables = [position for position, block in enumerate(blocks) if isinstance(block, Table) and block.rows]
    remarks = dict.fromkeys(tables, "")
    for position, block in enumerate(blocks):
        if not tables or position in tables or isinstance(block, Heading):
            continue
        if isinstance(block, Items):
            owner = max((table for table in tables if table < position), default=tables[0])
        else:
            owner = min((table for table in tables if table > position), default=tables[-1])
        remarks[owner] = sentences(remarks[owner], _prose_of(block))
    return remarks


def _prose_of(block: Table | Items | str) -> str:
    if isinstance(block, Table):
        return f"{block.title}: there is nothing to show."
    return sentences(*block.lines) if isinstance(block, Items) else block


def _paragraph(text: str) -> str:
    return rf"{{\raggedright {text}\par}}"


def _floats(table: Table, remarks: str, heading: str, labels: list[str]) -> Iterator[str]:
    """One float, unless the table is longer than a page, or too wide to be read when shrunk. Adds to the labels."""
    widths = [size + COLUMN_GAP for size in _widths(table)]
    parts = [part for page in _pages(table, remarks) for part in page.in_parts(MOST_IN_A_FLOAT, widths)]
    for number, part in enumerate(parts):
        labels.append(_new_label(heading, table, labels))
        yield _float(part, labels[-1], is_continued=number > 0)
        if len(labels) % FLOATS_WAITING == 0:
            yield r"\clearpage"


def _new_label(heading: str, table: Table, taken: Sequence[str]) -> str:
    experiment = heading.partition(":")[0]
    words = re.findall(r"[a-z0-9]+", f"{experiment} {table.name or table.title}".lower())
    stem = "tab:" + "-".join(words)
    label = stem
    number = 1
    while label in taken:
        number += 1
        label = f"{stem}-{number}"
    return label


def _pages(table: Table, remarks: str) -> list[Table]:
    """The table in as few even parts as fit a page each, with their notes. The first also has the remarks."""
    count = 1
    while True:
        size = math.ceil(len(table.rows) / count)
        pages = [_with_rows(table, start, start + size) for start in range(0, len(table.rows), size)]
        pages[0] = replace(pages[0], legend=sentences(table.legend, remarks))
        if size == 1 or all(_fits_a_page(page) for page in pages):
            return pages
        count += 1


def _with_rows(table: Table, start: int, end: int) -> Table:
    rows = table.rows[start:end]
    rows_after = len(table.rows) - start - len(rows)
    return replace(table, rows=rows, footer=max(0, table.footer - rows_after))


def _fits_a_page(table: Table) -> bool:
    row_lines = sum(max(_height(box) for box in row) for row in table.rows)
    if row_lines > MOST_ROWS:
        return False
    note_lines = sum(math.ceil(len(note) / NOTE_LINE) for note in _notes(table))
    shrinking = min(1, SHRUNK_BEYOND / sum(size + 1 for size in _widths(table)))
    return row_lines <= FEWEST_ROWS or shrinking * row_lines + note_lines <= MOST_LINES


def _height(box: Box) -> int:
    return math.ceil(width(box.text) / WRAPPED_LINE) if _wraps(box) else 1


def _wraps(box: Box) -> bool:
    return width(box.text) > LONGEST_UNWRAPPED


def _widths(table: Table) -> list[int]:
    """The width of each column, if its name takes as many lines as it needs."""
    longest_pieces = [Box(max(pieces(box.text), key=width)) for box in table.header]
    widths = []
    for column in zip(longest_pieces, *table.rows, strict=True):
        widest = max(width(box.text) + len(box.marks) for box in column)
        widths.append(min(widest, LONGEST_UNWRAPPED))
    return widths


def _float(table: Table, label: str, is_continued: bool) -> str:
    """A float that needs nothing from around it.

    Its content stands in a tabular of one cell. A class that wraps its tables in threeparttable, such as Springer
    Nature's, takes hold of the first tabular in a float, and fails if that one is inside a box.
    """
    columns = zip(_widths(table), table.header, strict=True)
    characters = sum(1 + max(size, width(name.text)) for size, name in columns)
    environment = "table*" if characters > ONE_COLUMN else "table"
    is_small = len(table.rows) <= MOST_ROWS_IN_SMALL and characters <= ONE_PAGE
    type_size = r"\small" if is_small else r"\footnotesize"
    lines = [
        rf"\begin{{{environment}}}[tp]",
        *_caption(table, label, is_continued),
        rf"\centering{type_size}\setlength{{\tabcolsep}}{{3pt}}\smallskip",
        r"\begin{tabular}{@{}c@{}}\sbox0{%",
        *_tabular(table, stack_names=characters > ONE_PAGE),
        r"}\sbox0{\parbox[b]{\linewidth}{\centering",
        FIT_THE_LINE + r"\par\smallskip",
        *(_paragraph(rf"\scriptsize {note}") for note in _notes(table)),
        "}}" + FIT_THE_PAGE,
        r"\end{tabular}",
        rf"\end{{{environment}}}",
    ]
    return "\n".join(lines)


def _caption(table: Table, label: str, is_continued: bool) -> Iterator[str]:
    """The caption, without a number of its own. LaTeX gives the next one, unless the table is a paper's."""
    title = table.title
    numbered = NUMBERED_NAME.fullmatch(table.name)
    if numbered:
        title = title.removeprefix(table.name).lstrip(".: ")
    if numbered and table.keeps_its_number:
        yield rf"\renewcommand{{\thetable}}{{{numbered[1]}}}% {for_terminal(table.name)}"
    if is_continued:
        title += " (continued)"
    yield rf"{{\sloppy\caption{{{for_latex(title)}}}\label{{{label}}}}}"


def _notes(table: Table) -> list[str]:
    """The legend, and the footnotes whose marks stand in the table."""
    all_rows = [*table.groups, table.header, *table.rows]
    used = {mark for row in all_rows for box in row for mark in box.marks}
    notes = [for_latex(table.legend_with("Bold"))] if table.legend else []
    return notes + [_raised([mark]) + for_latex(text) for mark, text in table.footnotes.items() if mark in used]


def _tabular(table: Table, stack_names: bool) -> Iterator[str]:
    yield rf"\begin{{tabular}}{{@{{}}{'l' * len(table.header)}@{{}}}}"
    yield r"\toprule"
    for level in range(len(table.groups)):
        yield from _group_row(table, level)
    if stack_names:
        yield _row([_stacked_name(box, room) for box, room in zip(table.header, _widths(table), strict=True)])
    else:
        yield _row([_box(box) for box in table.header])
    first_summary = len(table.rows) - table.footer
    for number, row in enumerate(table.rows_without_repeats()):
        if number in (0, first_summary):
            yield r"\midrule"
        yield _row([_box(box) for box in row])
    yield r"\bottomrule"
    yield r"\end{tabular}%"


def _group_row(table: Table, level: int) -> Iterator[str]:
    names = []
    rules = []
    start = 1
    for box, size in table.spans(level):
        names.append(rf"\multicolumn{{{size}}}{{c}}{{{_box(box)}}}")
        if box.text:
            rules.append(rf"\cmidrule(lr){{{start}-{start + size - 1}}}")
        start += size
    yield _row(names)
    yield "".join(rules)


def _row(texts: Sequence[str]) -> str:
    return " & ".join(texts) + r" \\"


def _stacked_name(box: Box, room: int) -> str:
    if width(box.text) <= max(room, LONGEST_UNSTACKED):
        return _box(box)
    lines = r"\\".join(for_latex(line) for line in stacked(box.text, room))
    return rf"\begin{{tabular}}[b]{{@{{}}l@{{}}}}{lines}{_raised(box.marks)}\end{{tabular}}"


def _box(box: Box) -> str:
    mean_and_sd = re.fullmatch(r"(-?[\d.]+) ± ([\d.]+)", box.text)
    text = rf"{mean_and_sd[1]}{{\tiny$\pm${mean_and_sd[2]}}}" if mean_and_sd else for_latex(box.text)
    if box.best:
        text = rf"\textbf{{{text}}}"
    text += _raised(box.marks)
    if _wraps(box):
        text = rf"\parbox[t]{{30em}}{{\raggedright {text}\strut}}"
    return text


def _raised(marks: Sequence[str]) -> str:
    if not marks:
        return ""
    return rf"\textsuperscript{{{for_latex(','.join(marks))}}}"
