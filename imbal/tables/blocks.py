"""What a report is made of, before it has a format. All text in it is plain, and is escaped on the way out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from typing import NamedTuple, TypeVar

from imbal.messages.notes import Note

COLUMN_GAP = 2  # characters


class Box(NamedTuple):
    """What stands where a row meets a column. A cell, in imbal, is a method on a split."""

    text: str
    best: bool = False
    marks: tuple[str, ...] = ()  # of footnotes, and of significance
    sums_up: bool = False  # whether it names a row that sums up those above it, or stands apart from them


@dataclass(frozen=True)
class Table:
    title: str
    header: list[Box]
    rows: list[list[Box]]
    legend: str = ""  # in which {best} stands for the format's way to mark the best
    footnotes: dict[str, str] = field(default_factory=dict)  # by mark
    groups: list[list[Box]] = field(default_factory=list)  # header rows above the last, with a box per column
    stubs: int = 1  # how many columns name the row
    name: str = ""  # that a config gave it
    keeps_its_number: bool = False  # as a paper's "Table 2" does, wherever it is printed

    def legend_with(self, best: str) -> str:
        """The legend, with the format's word for its mark on the best figure."""
        return with_mark_of_best(self.legend, best)

    def used_footnotes(self) -> dict[str, str]:
        """The footnotes whose marks stand in the table."""
        used = {mark for row in (*self.groups, self.header, *self.rows) for box in row for mark in box.marks}
        return {mark: text for mark, text in self.footnotes.items() if mark in used}

    def rules(self) -> dict[int, int]:
        """By the number of each row that has a rule above it, the column at which that starts.

        Rules part the blocks of rows that share their outermost name, and the summaries from what they sum up.
        """
        has_blocks = self.stubs > 1 and len({row[0] for row in self.rows}) < len(self.rows)
        rules = {}
        for number, (above, row) in enumerate(pairwise(self.rows), start=1):
            summaries = [column for column in range(self.stubs) if row[column].sums_up and not above[column].sums_up]
            if has_blocks and row[0] != above[0]:
                rules[number] = 0
            elif summaries:
                rules[number] = summaries[0]
        return rules

    def spans(self, level: int) -> list[tuple[Box, int]]:
        """The boxes of a group row, each with the number of columns that it stands over."""
        paths = zip(*self.groups[: level + 1], strict=True)
        return [(path[-1], len(list(same))) for path, same in groupby(paths)]

    def rows_without_repeats(self) -> Iterator[list[Box]]:
        """The rows, with each outer name only on the first of its rows."""
        above: list[Box] = []
        for row in self.rows:
            repeated = sum(row[:length] == above[:length] for length in range(1, self.stubs))
            yield [Box("")] * repeated + row[repeated:]
            above = row

    def in_parts(self, room: int, widths: Sequence[int] | None = None) -> Iterator["Table"]:
        """As few tables as fit the room, in characters, each with the columns that name the rows."""
        if widths is None:
            columns = zip(self.header, *self.rows, strict=True)
            widths = [COLUMN_GAP + max(len(box.text) for box in column) for column in columns]
        room -= sum(widths[: self.stubs])
        start = self.stubs
        for column in range(start + 1, len(widths)):
            if sum(widths[start : column + 1]) <= room:
                continue
            group_start = self._start_of_group(column)
            can_keep_group_whole = group_start > start and sum(widths[group_start : column + 1]) <= room
            cut = group_start if can_keep_group_whole else column
            yield self._with_columns(start, cut)
            start = cut
        yield self._with_columns(start, len(widths))

    def _start_of_group(self, column: int) -> int:
        if not self.groups:
            return column
        outermost = self.groups[0]
        return outermost.index(outermost[column])

    def _with_columns(self, start: int, end: int) -> "Table":
        def cut(row: list[Box]) -> list[Box]:
            return row[: self.stubs] + row[start:end]

        rows = [cut(row) for row in self.rows]
        groups = [cut(group) for group in self.groups]
        return replace(self, header=cut(self.header), rows=rows, groups=groups)

    def transposed(self, corner: str) -> "Table":
        """The table with its rows as columns, and a new text in its top left corner."""
        first_row = [Box(corner), *self.header[1:]]
        columns = [list(column) for column in zip(first_row, *self.rows, strict=True)]
        return replace(self, header=columns[0], rows=columns[1:])


class Heading(NamedTuple):
    text: str
    level: int = 1


class Items(NamedTuple):
    """A list of remarks."""

    lines: list[str]
    title: str = ""


Block = Heading | Table | Items | str  # a string is a paragraph
SomeBlock = TypeVar("SomeBlock", bound=Block)


class SeenNotes:
    """The notes and other blocks that a reader has met already, so that each stands once."""

    def __init__(self) -> None:
        self._seen: list[Block] = []

    def first_time(self, blocks: Iterable[SomeBlock | None]) -> list[SomeBlock]:
        """Those of the blocks that are new, which from now on are not."""
        new = []
        for block in blocks:
            if block and block not in self._seen:
                self._seen.append(block)
                new.append(block)
        return new


def with_mark_of_best(legend: str, mark: str) -> str:
    return legend.replace("{best} marks", f"{mark} marks")


def boxes(*values: object) -> list[Box]:
    return [Box(str(value)) for value in values]


def footnotes_of(blocks: Sequence[Block]) -> dict[str, str]:
    """The footnotes of all tables among the blocks, by mark."""
    footnotes: dict[str, str] = {}
    for block in blocks:
        if isinstance(block, Table):
            footnotes |= block.footnotes
    return footnotes


def sentences(*parts: str | None) -> str:
    """Join the parts that are not empty, each once."""
    distinct = dict.fromkeys(part for part in parts if part)
    return Note.joined(distinct)
