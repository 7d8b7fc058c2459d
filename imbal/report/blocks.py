"""What a report is made of, before it has a format. All text in it is plain, and is escaped on the way out."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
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
    legend: str = ""
    footnotes: dict[str, str] = field(default_factory=dict)  # by mark

    def transposed(self, corner: str) -> "Table":
        header, *rows = map(list, zip([Box(corner), *self.header[1:]], *self.rows, strict=True))
        return replace(self, header=header, rows=rows)

    def in_parts(self, room: int, show: Callable[[Box], str] = lambda cell: cell.text) -> Iterator["Table"]:
        """As few tables as fit the room, in characters, each with the first column."""
        widths = [
            2 + max([2 + len(show(top)), *map(len, map(show, rest))])
            for top, *rest in zip(self.header, *self.rows, strict=True)
        ]
        start, used = 1, widths[0]
        for column in range(1, len(widths) + 1):
            if column == len(widths) or (column > start and used + widths[column] > room):
                header, *rows = ([row[0], *row[start:column]] for row in (self.header, *self.rows))
                yield replace(self, header=header, rows=rows)
                start, used = column, widths[0]
            used += widths[column] if column < len(widths) else 0


class Heading(NamedTuple):
    text: str
    level: int = 1


class Items(NamedTuple):
    lines: list[str]


Block = Heading | Table | Items | str


def boxes(*values: object) -> list[Box]:
    return [Box(str(value)) for value in values]


def footnotes_of(blocks: list[Block]) -> dict[str, str]:
    return {mark: text for block in blocks if isinstance(block, Table) for mark, text in block.footnotes.items()}
