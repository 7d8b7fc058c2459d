"""What a report is made of, before it has a format. All text in it is plain, and is escaped on the way out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple


class Box(NamedTuple):
    text: str
    best: bool = False
    marks: tuple[str, ...] = ()  # of footnotes, and of significance


@dataclass(frozen=True)
class Table:
    title: str
    header: list[Box]
    rows: list[list[Box]]
    legend: str = ""  # in which {best} stands for the format's way to mark the best
    footnotes: dict[str, str] = field(default_factory=dict)  # by mark
    groups: list[list[Box]] = field(default_factory=list)  # header rows above the last, with a box per column
    stubs: int = 1  # how many columns name the row
    footer: int = 0  # how many of the last rows sum the others up
    name: str = ""  # that a config gave it

    def legend_with(self, best: str) -> str:
        return self.legend.replace("{best} marks", f"{best} marks")

    def spans(self, level: int) -> list[tuple[Box, int]]:
        """The boxes of a group row, each with the number of columns that it stands over."""
        paths = zip(*self.groups[: level + 1], strict=True)
        return [(path[-1], len(list(same))) for path, same in groupby(paths)]

    def rows_without_repeats(self) -> Iterator[list[Box]]:
        """An outer name stands only on the first of its rows."""
        above: list[Box] = []
        for row in self.rows:
            repeated = sum(row[: n + 1] == above[: n + 1] for n in range(self.stubs - 1))
            yield [*[Box("")] * repeated, *row[repeated:]]
            above = row

    def in_parts(self, room: int, widths: Sequence[int] | None = None) -> Iterator["Table"]:
        """As few tables as fit the room, in characters, each with the columns that name the rows."""
        widths = widths or [
            2 + max(len(b.text) for b in column) for column in zip(self.header, *self.rows, strict=True)
        ]
        room -= sum(widths[: self.stubs])
        start = self.stubs
        for end in range(start + 1, len(widths)):
            if sum(widths[start : end + 1]) > room:
                cut = self._start_of_group(end)
                cut = cut if cut > start and sum(widths[cut : end + 1]) <= room else end
                yield self._with_columns(start, cut)
                start = cut
        yield self._with_columns(start, len(widths))

    def _start_of_group(self, column: int) -> int:
        return self.groups[0].index(self.groups[0][column]) if self.groups else column

    def _with_columns(self, start: int, end: int) -> "Table":
        def cut(row: list[Box]) -> list[Box]:
            return [*row[: self.stubs], *row[start:end]]

        return replace(self, header=cut(self.header), rows=[*map(cut, self.rows)], groups=[*map(cut, self.groups)])

    def transposed(self, corner: str) -> "Table":
        header, *rows = map(list, zip([Box(corner), *self.header[1:]], *self.rows, strict=True))
        return replace(self, header=header, rows=rows)


class Heading(NamedTuple):
    text: str
    level: int = 1


class Items(NamedTuple):
    lines: list[str]


Block = Heading | Table | Items | str


def boxes(*values: object) -> list[Box]:
    return [Box(str(value)) for value in values]


def footnotes_of(blocks: Sequence[Block]) -> dict[str, str]:
    return {mark: text for block in blocks if isinstance(block, Table) for mark, text in block.footnotes.items()}


def sentences(*parts: str | None) -> str:
    return " ".join(dict.fromkeys(filter(None, parts)))
