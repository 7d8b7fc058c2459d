"""Blocks as LaTeX: a float per table or figure, which holds its notes and fits the page, in one column or two."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from imbal.tables.blocks import COLUMN_GAP, Block, Heading, Items, Table, sentences
from imbal.tables.formats.escaping import for_terminal, prose_for_latex
from imbal.tables.formats.latex_notes import TableNotes
from imbal.tables.formats.latex_tabular import column_widths, line_count, tabular
from imbal.tables.formats.widths import width

# Widths, in characters.
ONE_COLUMN = 50  # a wider table spans both columns
ONE_PAGE = 80  # a wider table gets smaller type and stacked names
SHRUNK_BEYOND = 150  # a wider table is shrunk so much that more of its rows fit a page
MOST_IN_A_FLOAT = 190  # a wider table is continued, or a journal's page would shrink its type to under 6 points
NOTE_LINE = 100
# Heights, in lines.
MOST_ROWS_IN_SMALL = 32
MOST_ROWS = 48
MOST_LINES = 58  # of rows and notes together
FEWEST_ROWS = 10  # that a table is cut down to, to make room for its notes

FLOATS_WAITING = 36  # LaTeX stops when over 52 wait for a page
NUMBERED_NAME = re.compile(r"(?i:table|tab\.?)\s*([A-Z]?\.?\d[A-Za-z0-9.]*|[IVX]+|[A-Z])")
OPENING = r"""% Needs \usepackage{booktabs,graphicx}. Chinese text also needs XeLaTeX and \usepackage{ctex}.
% Without graphicx, these lines let pdfLaTeX shrink a large table all the same.
\providecommand{\resizebox}[3]{\hbox to#1{\edef\by{\csname strip@pt\endcsname\dimexpr1pt*\dimexpr#1\relax/\wd0\relax}%
  \pdfsave\pdfsetmatrix{\by\space0 0 \by}\rlap{\smash{#3}}\pdfrestore\vrule width0pt height\by\ht0 depth\by\dp0\hss}}"""
BOLD_OF_THE_SAME_WIDTH = r"\renewcommand{\bfdefault}{b}"  # LaTeX's own bold has wider digits, which would not align
# Box 0 is shrunk only if it must be: the grid to the line, and then the grid with its notes to the page.
FIT_THE_LINE = r"\ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\usebox0}\else\usebox0\fi"
FIT_THE_PAGE = (
    r"\ifdim\ht0>.88\textheight\resizebox{\dimexpr\wd0*\dimexpr.88\textheight\relax/\ht0\relax}{!}{\usebox0}"
    r"\else\usebox0\fi"
)


def latex(*sections: Sequence[Block]) -> str:
    """The sections' tables as floats, for a manuscript to include. Headings become comments."""
    document = Floats()
    for blocks in sections:
        document.add_section(blocks)
    return document.text


class Floats:
    """The floats of one file, which share their notes, and of which each has a label of its own."""

    def __init__(self) -> None:
        self._parts = [OPENING]
        self._labels: list[str] = []
        self._notes = TableNotes()
        self._count = 0

    @property
    def text(self) -> str:
        return "\n\n".join(self._parts)

    def add_section(self, blocks: Sequence[Block]) -> None:
        heading = next((block.text for block in blocks if isinstance(block, Heading)), "")
        experiment = heading.partition(":")[0]
        remarks = _remarks_by_table(blocks)
        for position, block in enumerate(blocks):
            if isinstance(block, Heading):
                self._parts.append(f"% {for_terminal(block.text)}")
            elif isinstance(block, Table) and block.rows:
                self._add_table(block, remarks[position], experiment)
            elif not remarks and _prose_of(block):
                self._parts.append(_paragraph(prose_for_latex(_prose_of(block))))

    def add_figure(self, file: str, name: str, caption: str, spans_the_page: bool) -> None:
        """Add a float for a file that was drawn at the size at which it is to be printed."""
        environment = "figure*" if spans_the_page else "figure"
        lines = [
            rf"\begin{{{environment}}}[tp]",
            rf"\centering\sbox0{{\includegraphics{{{file}}}}}%",
            rf"\sbox0{{{FIT_THE_LINE}}}{FIT_THE_PAGE}",
            rf"{{\sloppy\caption{{{prose_for_latex(caption)}}}\label{{{self._new_label('fig', name)}}}}}",
            rf"\end{{{environment}}}",
        ]
        self._add_float("\n".join(lines))

    def _add_table(self, table: Table, remarks: str, experiment: str) -> None:
        """Add one float, unless the table is longer than a page, or too wide to be read when shrunk."""
        widths = [size + COLUMN_GAP for size in column_widths(table)]
        parts = [part for page in _pages(table, remarks) for part in page.in_parts(MOST_IN_A_FLOAT, widths)]
        label = self._new_label("tab", f"{experiment} {table.name or table.title}")
        for number, part in enumerate(parts):
            caption = _caption(part, None if number else label)
            self._add_float(_float(part, caption, self._notes.under(part, label)))

    def _add_float(self, text: str) -> None:
        if self._count and self._count % FLOATS_WAITING == 0:
            self._parts.append(r"\clearpage")
        self._parts.append(text)
        self._count += 1

    def _new_label(self, kind: str, name: str) -> str:
        stem = f"{kind}:" + "-".join(re.findall(r"[a-z0-9]+", name.lower()))
        label = stem
        number = 1
        while label in self._labels:
            number += 1
            label = f"{stem}-{number}"
        self._labels.append(label)
        return label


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


def _pages(table: Table, remarks: str) -> list[Table]:
    """The table in as few even parts as fit a page each, with their notes. The first also has the remarks."""
    count = 1
    while True:
        size = math.ceil(len(table.rows) / count)
        pages = [replace(table, rows=table.rows[start : start + size]) for start in range(0, len(table.rows), size)]
        pages[0] = replace(pages[0], legend=sentences(table.legend, remarks))
        if size == 1 or all(_fits_a_page(page) for page in pages):
            return pages
        count += 1


def _fits_a_page(table: Table) -> bool:
    row_lines = sum(map(line_count, table.rows))
    if row_lines > MOST_ROWS:
        return False
    note_lines = sum(math.ceil(len(note) / NOTE_LINE) for note in (table.legend, *table.used_footnotes().values()))
    shrinking = min(1, SHRUNK_BEYOND / sum(size + 1 for size in column_widths(table)))
    return row_lines <= FEWEST_ROWS or shrinking * row_lines + note_lines <= MOST_LINES


def _float(table: Table, caption: Iterable[str], notes: Sequence[str]) -> str:
    """A float that needs nothing from around it.

    Its content stands in a tabular of one cell. A class that wraps its tables in threeparttable, such as Springer
    Nature's, takes hold of the first tabular in a float, and fails if that one is inside a box.
    """
    columns = zip(column_widths(table), table.header, strict=True)
    characters = sum(1 + max(size, width(name.text)) for size, name in columns)
    environment = "table*" if characters > ONE_COLUMN else "table"
    is_small = len(table.rows) <= MOST_ROWS_IN_SMALL and characters <= ONE_PAGE
    type_size = r"\small" if is_small else r"\footnotesize"
    lines = [
        rf"\begin{{{environment}}}[tp]",
        *caption,
        rf"\centering{type_size}\setlength{{\tabcolsep}}{{3pt}}{BOLD_OF_THE_SAME_WIDTH}\smallskip",
        r"\def\imbaltable{%",
        *tabular(table, stack_names=characters > ONE_PAGE),
        r"}\begin{tabular}{@{}c@{}}\sbox0{\imbaltable}%",
        _spread(gaps=len(table.header) - 1),
        r"\sbox0{\parbox[b]{\linewidth}{\centering",
        FIT_THE_LINE + r"\par\smallskip",
        *(_paragraph(rf"\scriptsize {note}") for note in notes),
        "}}" + FIT_THE_PAGE,
        r"\end{tabular}",
        rf"\end{{{environment}}}",
    ]
    return "\n".join(lines)


def _spread(gaps: int) -> str:
    """Set a narrow table again, with its columns as far apart as fill the line, unless they would lose each other."""
    return (
        rf"\ifdim\wd0<\linewidth\addtolength{{\tabcolsep}}{{\dimexpr(\linewidth-\wd0-.1pt)/{2 * max(gaps, 1)}\relax}}%"
        "\n"
        r"\ifdim\tabcolsep>20pt\setlength{\tabcolsep}{20pt}\fi\sbox0{\imbaltable}\fi"
    )


def _caption(table: Table, label: str | None) -> Iterator[str]:
    """The caption. LaTeX gives it the next number, unless the table is a paper's, or has no label and is continued."""
    title = table.title.removeprefix(f"{table.name}. ")  # a name only picks the table, if there is a caption
    numbered = NUMBERED_NAME.fullmatch(table.name)
    if numbered:
        title = title.removeprefix(table.name).lstrip(".: ")
    if numbered and table.keeps_its_number:
        yield rf"\renewcommand{{\thetable}}{{{numbered[1]}}}% {for_terminal(table.name)}"
    if label is None:
        yield rf"\addtocounter{{table}}{{-1}}{{\sloppy\caption{{{prose_for_latex(title)} (continued)}}}}"
    else:
        yield rf"{{\sloppy\caption{{{prose_for_latex(title)}}}\label{{{label}}}}}"
