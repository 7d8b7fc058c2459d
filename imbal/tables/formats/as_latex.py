"""Blocks as LaTeX: a float per table, which fits the line in a one-column or two-column document."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, count

from imbal.tables.blocks import Block, Box, Heading, Items, Table, sentences
from imbal.tables.escaping import for_latex, for_terminal
from imbal.tables.formats.widths import pieces, stacked, width

# In characters.
ONE_COLUMN, ONE_PAGE, MOST_IN_A_FLOAT = 50, 80, 260
LONGEST_UNWRAPPED, WRAPPED_LINE, NOTE_LINE = 60, 38, 75
LONGEST_UNSTACKED, SHRUNK_BEYOND = 9, 150
# In lines.
MOST_ROWS_IN_SMALL, MOST_ROWS, MOST_LINES = 32, 48, 54
FLOATS_WAITING = 12  # LaTeX stops when too many wait for a page
OPENING = r"""% Needs \usepackage{booktabs,graphicx}. Chinese text also needs XeLaTeX and \usepackage{ctex}.
% Without graphicx, these lines let pdfLaTeX shrink a wide table all the same.
\providecommand{\resizebox}[3]{\hbox to#1{\edef\by{\csname strip@pt\endcsname\dimexpr1pt*\dimexpr#1\relax/\wd0\relax}%
  \pdfsave\pdfsetmatrix{\by\space0 0 \by}\rlap{\smash{#3}}\pdfrestore\vrule width0pt height\by\ht0 depth\by\dp0\hss}}"""


def latex(*sections: Sequence[Block]) -> str:
    parts, labels = [OPENING], set[str]()
    for blocks in sections:
        heading = ""
        for block in _with_remarks_as_notes(blocks):
            if isinstance(block, Heading):
                heading = heading or block.text
                parts.append(f"% {for_terminal(block.text)}")
            elif isinstance(block, Table):
                for part in _parts(block):
                    parts.append(_float(part, _new_label(heading, part, labels)))
                    parts += [r"\clearpage"] if len(labels) % FLOATS_WAITING == 0 else []
            else:
                parts += map(_paragraph, map(for_latex, block.lines if isinstance(block, Items) else [block]))
    return "\n\n".join(parts)


def _with_remarks_as_notes(blocks: Sequence[Block]) -> list[Block]:
    """Remarks that follow a table go under it, so that they float with it and stay out of a manuscript's text."""
    joined: list[Block] = []
    for block in filter(None, blocks):
        if isinstance(block, Items) and joined and isinstance(table := joined[-1], Table) and table.rows:
            joined[-1] = replace(table, legend=sentences(table.legend, *block.lines))
        else:
            joined.append(block)
    return joined


def _paragraph(text: str) -> str:
    return rf"{{\raggedright {text}\par}}"


def _new_label(heading: str, table: Table, labels: set[str]) -> str:
    words = re.findall(r"[a-z0-9]+", f"{heading.partition(':')[0]} {table.name or table.title}".lower())
    stem = "-".join(words)
    label = next(name for name in chain([stem], (f"{stem}-{n}" for n in count(2))) if name not in labels)
    labels.add(label)
    return f"tab:{label}"


def _parts(table: Table) -> Iterator[Table]:
    """One, unless the table is longer than a page, or too wide to be read when shrunk."""
    widths = [size + 2 for size in _widths(table)]
    tallest = max(
        (math.ceil(width(box.text) / WRAPPED_LINE) for row in table.rows for box in row if _wraps(box)), default=1
    )
    step = max(1, MOST_ROWS // tallest)
    for top in range(0, len(table.rows), step):
        rest = max(0, len(table.rows) - top - step)
        page = replace(table, rows=table.rows[top : top + step], footer=max(0, table.footer - rest))
        for number, part in enumerate(page.in_parts(MOST_IN_A_FLOAT, widths)):
            yield replace(part, title=f"{table.title} (continued)") if top or number else part


def _widths(table: Table) -> list[int]:
    """With each column's name on as many lines as it needs."""
    words = [Box(max(pieces(box.text), key=width)) for box in table.header]
    columns = zip(words, *table.rows, strict=True)
    return [min(LONGEST_UNWRAPPED, max(width(box.text) + len(box.marks) for box in column)) for column in columns]


def _float(table: Table, label: str) -> str:
    characters = sum(1 + max(size, width(name.text)) for size, name in zip(_widths(table), table.header, strict=True))
    kind = "table*" if characters > ONE_COLUMN else "table"
    size = r"\small" if len(table.rows) <= MOST_ROWS_IN_SMALL and characters <= ONE_PAGE else r"\footnotesize"
    notes = _notes(table)
    shrinking = min(1, SHRUNK_BEYOND / sum(size + 1 for size in _widths(table)))
    notes_fit = shrinking * len(table.rows) + sum(1 + len(note) // NOTE_LINE for note in notes) <= MOST_LINES
    note_lines = [_paragraph(rf"\scriptsize {note}") for note in notes]
    lines = [
        rf"\begin{{{kind}}}[tp]",
        *_caption(table, label),
        rf"\centering{size}\setlength{{\tabcolsep}}{{3pt}}\smallskip",
        r"\sbox0{%",
        *_tabular(table, stack_names=characters > ONE_PAGE),
        r"\ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\usebox0}\else\usebox0\fi\par\smallskip",
        *(note_lines if notes_fit else []),
        rf"\end{{{kind}}}",
        *([] if notes_fit else note_lines),
    ]
    return "\n".join(lines)


def _caption(table: Table, label: str) -> Iterator[str]:
    """A table that is declared as "Table 2" gets that number, and not the next one."""
    title = table.title
    if numbered := re.fullmatch(r"Table ([A-Za-z0-9.]+)", table.name):
        yield rf"\renewcommand{{\thetable}}{{{numbered[1]}}}% {table.name}"
        title = title.removeprefix(table.name).lstrip(". ")
    yield rf"{{\sloppy\caption{{{for_latex(title)}}}\label{{{label}}}}}"


def _notes(table: Table) -> list[str]:
    used = {mark for row in (*table.groups, table.header, *table.rows) for box in row for mark in box.marks}
    footnotes = [_raised([mark]) + for_latex(text) for mark, text in table.footnotes.items() if mark in used]
    return list(filter(None, [for_latex(table.legend_with("Bold")), *footnotes]))


def _tabular(table: Table, stack_names: bool) -> Iterator[str]:
    yield rf"\begin{{tabular}}{{@{{}}{'l' * len(table.header)}@{{}}}}"
    yield r"\toprule"
    for level in range(len(table.groups)):
        yield from _group_row(table, level)
    yield _row(list(map(_stacked_name, table.header, _widths(table)) if stack_names else map(_box, table.header)))
    for number, row in enumerate(table.rows_without_repeats()):
        if number in (0, len(table.rows) - table.footer):
            yield r"\midrule"
        yield _row(list(map(_box, row)))
    yield r"\bottomrule"
    yield r"\end{tabular}}%"


def _group_row(table: Table, level: int) -> Iterator[str]:
    spans, rules, start = table.spans(level), "", 1
    yield _row([rf"\multicolumn{{{size}}}{{c}}{{{_box(box)}}}" for box, size in spans])
    for box, size in spans:
        rules += rf"\cmidrule(lr){{{start}-{start + size - 1}}}" if box.text else ""
        start += size
    yield rules


def _row(texts: Sequence[str]) -> str:
    return " & ".join(texts) + r" \\"


def _stacked_name(box: Box, room: int) -> str:
    if width(box.text) <= max(room, LONGEST_UNSTACKED):
        return _box(box)
    lines = r"\\".join(map(for_latex, stacked(box.text, room)))
    return rf"\begin{{tabular}}[b]{{@{{}}l@{{}}}}{lines}{_raised(box.marks)}\end{{tabular}}"


def _box(box: Box) -> str:
    text = for_latex(box.text)
    if figures := re.fullmatch(r"(-?[\d.]+) ± ([\d.]+)", box.text):
        text = rf"{figures[1]}{{\tiny$\pm${figures[2]}}}"
    text = (rf"\textbf{{{text}}}" if box.best else text) + _raised(box.marks)
    return rf"\parbox[t]{{22em}}{{\raggedright {text}\strut}}" if _wraps(box) else text


def _wraps(box: Box) -> bool:
    return width(box.text) > LONGEST_UNWRAPPED


def _raised(marks: Sequence[str]) -> str:
    return rf"\textsuperscript{{{for_latex(','.join(marks))}}}" if marks else ""
