"""Blocks for a terminal."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from imbal.tables.blocks import Block, Box, Heading, Items, Table, footnotes_of
from imbal.tables.escaping import for_terminal
from imbal.tables.formats.widths import padded, pieces, stacked, width, wrapped

NARROWEST_PROSE, NARROWEST_NAME = 28, 14  # that a column is wrapped to
UNLIMITED = 10**9


def plain(blocks: Sequence[Block], width: int | None = None) -> str:
    """With a `width`, prose is wrapped and tables are made to fit. Without, lines stay whole for other programs."""
    room = width or UNLIMITED
    notes = [_prose(f"[{mark}] {text}", room, "    ") for mark, text in footnotes_of(blocks).items()]
    parts = [_block(block, room) for block in _with_new_legends(blocks)]
    if blocks and isinstance(blocks[-1], Items):
        notes.insert(0, parts.pop())
    return "\n\n".join(filter(None, [*parts, "\n".join(filter(None, notes))]))


def _with_new_legends(blocks: Sequence[Block]) -> Iterator[Block]:
    """A terminal is read from the top, so a legend need not be given twice in a row."""
    last = ""
    for block in blocks:
        if isinstance(block, Table):
            block, last = replace(block, legend="" if block.legend == last else block.legend), block.legend
        yield block


def plain_box(box: Box, space: str = " ") -> str:
    star = f"{space}*" if box.best else ""
    marks = f"{space}[{','.join(box.marks)}]" if box.marks else ""
    return for_terminal(box.text) + star + marks


def _prose(text: str, room: int, indent: str = "") -> str:
    return "\n".join(wrapped(for_terminal(text), room, indent))


def _block(block: Block, room: int) -> str:
    if isinstance(block, Heading):
        rule = "=-"[block.level - 1] * min(width(block.text), room, 120)
        return f"{_prose(block.text, room)}\n{rule}"
    if isinstance(block, Items):
        return "\n".join(_prose(f"- {line}", room, "  ") for line in block.lines)
    if isinstance(block, Table):
        grids = "\n\n".join("\n".join(grid.lines()) for grid in _fitted(block, room))
        return "\n".join(filter(None, [_prose(block.title, room), grids, _prose(block.legend_with("*"), room)]))
    return _prose(block, room)


def _fitted(table: Table, room: int) -> list["_Columns"]:
    """The roomiest way that fits: as it is, with names and prose wrapped, set tight, or in several parts."""
    loose = _Columns(table)
    if loose.fits(room) or loose.narrowed(room, NARROWEST_PROSE):
        return [loose]
    is_of_words = not table.footnotes and not any(box.best or "±" in box.text for row in table.rows for box in row)
    if is_of_words and loose.narrowed(room, NARROWEST_NAME, spared=table.stubs):
        return [loose]
    has_words = any(" " in box.text for row in table.rows for box in row[table.stubs :])
    if not has_words and (tight := _Columns(table, tight=True)).narrowed(room, NARROWEST_NAME):
        return [tight]
    widths = [size + loose.gap for size in _Columns(table).widths]
    parts = [_Columns(part) for part in table.in_parts(room + loose.gap, widths)]
    for part in parts:
        part.narrowed(room, NARROWEST_PROSE)
    return parts


class _Columns:
    """A table's texts, and the width of each column."""

    def __init__(self, table: Table, tight: bool = False) -> None:
        self.table, self.gap = table, 1 if tight else 2
        self.header = list(map(plain_box, table.header))
        self.rows = [
            [plain_box(box, "" if tight and n >= table.stubs else " ") for n, box in enumerate(row)]
            for row in table.rows_without_repeats()
        ]
        self.widths = [max(map(width, column)) for column in zip(self.header, *self.rows, strict=True)]
        self._make_room_for_groups()

    def fits(self, room: int) -> bool:
        return self._across(self.widths) <= room

    def narrowed(self, room: int, narrowest: int, spared: int = 0) -> bool:
        """Stack the columns' names and then wrap the widest texts, but not those of the first `spared`.

        Returns whether it fits.
        """
        bodies = [max(map(width, column)) for column in zip([""] * len(self.header), *self.rows, strict=True)]
        names = [max(width(piece.rstrip()) for piece in pieces(name)) for name in self.header]
        for floors in (bodies, bodies[:spared] + [min(body, narrowest) for body in bodies[spared:]]):
            least = [max(pair) for pair in zip(floors, names, strict=True)]
            while not self.fits(room) and (spare := [n for n, size in enumerate(self.widths) if size > least[n]]):
                self.widths[max(spare, key=self.widths.__getitem__)] -= 1
        self._make_room_for_groups()
        return self.fits(room)

    def lines(self) -> Iterator[str]:
        for level in range(len(self.table.groups)):
            yield self._line([padded(plain_box(box), self._across(self.widths[s])) for box, s in self._spans(level)])
        names = [stacked(name, size)[::-1] for name, size in zip(self.header, self.widths, strict=True)]
        yield from map(self._row, reversed(list(zip_longest(*names, fillvalue=""))))
        yield self._row(["-" * size for size in self.widths])
        for row in self.rows:
            yield from map(self._row, zip_longest(*map(wrapped, row, self.widths), fillvalue=""))

    def _row(self, texts: Sequence[str]) -> str:
        return self._line(list(map(padded, texts, self.widths)))

    def _line(self, texts: Sequence[str]) -> str:
        return (" " * self.gap).join(texts).rstrip()

    def _across(self, widths: Sequence[int]) -> int:
        return sum(widths) + self.gap * (len(widths) - 1)

    def _spans(self, level: int) -> Iterator[tuple[Box, slice]]:
        start = 0
        for box, count in self.table.spans(level):
            yield box, slice(start, start + count)
            start += count

    def _make_room_for_groups(self) -> None:
        for level in range(len(self.table.groups)):
            for box, span in self._spans(level):
                self.widths[span.stop - 1] += max(0, width(plain_box(box)) - self._across(self.widths[span]))
