"""A table's rows and columns as a tabular, with its numbers aligned on the decimal point.

Numbers stand flush right, and what a number lacks after its point is filled with a phantom. That needs no package,
and each figure stays one piece of text for whoever edits the file.
"""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from imbal.tables.blocks import Box, Table
from imbal.tables.formats.escaping import for_latex
from imbal.tables.formats.widths import pieces, stacked, width

# In characters.
LONGEST_UNWRAPPED = 60  # a longer text becomes a paragraph
WRAPPED_LINE = 60  # of such a paragraph
LONGEST_UNSTACKED = 9  # a column's name

# A number or a ratio, and then perhaps a per cent sign, an sd, or a p value in brackets.
NUMBER = re.compile(r"(?P<whole>[<+-]?\d[\d,:]*)(?P<fraction>\.\d+)?(?P<rest>%| ± [\d.]+| \([<\d.]+\))?")
FIGURES = re.compile(r"[^A-Za-z]*\d[^A-Za-z]*")  # also an interval, or wins, ties and losses
STATISTIC = re.compile(r"(Holm's )?([pz])")


class _Column(NamedTuple):
    """How a column of numbers is set. The widest of each part has zeros for its digits."""

    fraction: str
    rest: str
    marks: tuple[str, ...]

    @classmethod
    def of(cls, boxes: Sequence[Box]) -> "_Column | None":
        """None for a column of words."""
        texts = [box.text for box in boxes if box.text not in ("", "–")]
        if 2 * sum(bool(FIGURES.fullmatch(text)) for text in texts) < len(texts):
            return None
        numbers = list(filter(None, map(NUMBER.fullmatch, texts)))
        fraction = max((_shape(number["fraction"]) for number in numbers), key=len, default="")
        rest = max((_shape(number["rest"]) for number in numbers), key=len, default="")
        marks = max((box.marks for box in boxes), key=lambda marks: len(",".join(marks)), default=())
        return cls(fraction, rest, marks)

    def cell(self, box: Box) -> str:
        marks = raised(box.marks)
        number = NUMBER.fullmatch(box.text)
        if number is None:
            return _bold_if_best(box, for_latex(box.text)) + _hanging(marks)
        fraction = number["fraction"] or ""
        figure = for_latex(number["whole"] + fraction)
        rest = _after_a_number(number["rest"] or "")
        lacking = self.fraction[len(fraction) :]
        if _shape(number["rest"]) == self.rest:
            return _bold_if_best(box, figure + rest) + _hanging(marks) + _phantom(lacking)
        hanging = _hanging(_bold_if_best(box, rest) + marks)
        return _bold_if_best(box, figure) + hanging + _phantom(lacking + _after_a_number(self.rest))


def tabular(table: Table, stack_names: bool) -> Iterator[str]:
    """The tabular's lines. With `stack_names`, a column's long name takes several lines."""
    columns = [
        None if number < table.stubs else _Column.of([row[number] for row in table.rows])
        for number in range(len(table.header))
    ]
    specification = "".join(_specification(column, number == len(columns)) for number, column in enumerate(columns, 1))
    yield rf"\begin{{tabular}}{{@{{}}{specification}}}"
    yield r"\toprule"
    for level in range(len(table.groups)):
        yield from _group_row(table, level)
    names = zip(table.header, column_widths(table), columns, strict=True)
    yield _row([_name(box, room if stack_names else math.inf, "r" if column else "l") for box, room, column in names])
    yield r"\midrule"
    rules = table.rules()
    for number, row in enumerate(table.rows_without_repeats()):
        if number in rules:
            yield rf"\cmidrule{{{rules[number] + 1}-{len(row)}}}" if rules[number] else r"\midrule"
        yield _row([column.cell(box) if column else _words(box) for box, column in zip(row, columns, strict=True)])
    yield r"\bottomrule"
    yield r"\end{tabular}%"


def column_widths(table: Table) -> list[int]:
    """The characters of each column, if its name takes as many lines as it needs."""
    longest_pieces = [Box(max(pieces(box.text), key=width)) for box in table.header]
    widths = []
    for column in zip(longest_pieces, *table.rows, strict=True):
        widest = max(width(box.text) + len(box.marks) for box in column)
        widths.append(min(widest, LONGEST_UNWRAPPED))
    return widths


def line_count(row: Sequence[Box]) -> int:
    return max(math.ceil(width(box.text) / WRAPPED_LINE) if _wraps(box) else 1 for box in row)


def raised(marks: Sequence[str]) -> str:
    return rf"\textsuperscript{{{for_latex(','.join(marks))}}}" if marks else ""


def _specification(column: _Column | None, is_last: bool) -> str:
    """The column's letter. Marks hang out to the right of numbers, into room that the column keeps for them."""
    letter = "r" if column else "l"
    room = _phantom(raised(column.marks)) if column else ""
    if is_last:
        return f"{letter}@{{{room}}}"
    return rf"{letter}@{{{room}\hspace{{2\tabcolsep}}}}" if room else letter


def _group_row(table: Table, level: int) -> Iterator[str]:
    names = []
    rules = []
    start = 1
    for box, size in table.spans(level):
        names.append(rf"\multicolumn{{{size}}}{{c}}{{{_words(box)}}}")
        if box.text:
            rules.append(rf"\cmidrule(lr){{{start}-{start + size - 1}}}")
        start += size
    yield _row(names)
    yield "".join(rules)


def _row(texts: Sequence[str]) -> str:
    return " & ".join(texts) + r" \\"


def _name(box: Box, room: float, alignment: str) -> str:
    statistic = STATISTIC.fullmatch(box.text)
    if statistic:
        return statistic.expand(r"\1$\2$") + raised(box.marks)
    if width(box.text) <= max(room, LONGEST_UNSTACKED):
        return _words(box)
    lines = r"\\".join(for_latex(line) for line in stacked(box.text, int(room)))
    return rf"\begin{{tabular}}[b]{{@{{}}{alignment}@{{}}}}{lines}{raised(box.marks)}\end{{tabular}}"


def _words(box: Box) -> str:
    text = _bold_if_best(box, for_latex(box.text)) + raised(box.marks)
    return rf"\parbox[t]{{30em}}{{\raggedright {text}\strut}}" if _wraps(box) else text


def _wraps(box: Box) -> bool:
    return width(box.text) > LONGEST_UNWRAPPED


def _shape(part: str | None) -> str:
    return re.sub(r"\d", "0", part or "")


def _after_a_number(rest: str) -> str:
    sd = rest.removeprefix(" ± ")
    return for_latex(rest) if sd == rest else rf"{{\scriptsize$\pm${sd}}}"


def _bold_if_best(box: Box, text: str) -> str:
    return rf"\textbf{{{text}}}" if box.best and text else text


def _hanging(text: str) -> str:
    return rf"\rlap{{{text}}}" if text else ""


def _phantom(text: str) -> str:
    return rf"\phantom{{{text}}}" if text else ""
