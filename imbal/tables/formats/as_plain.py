"""Blocks for a terminal. Tables are fitted to a width here, and tabulate draws them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from tabulate import simple_separated_format, tabulate

from imbal.tables.blocks import COLUMN_GAP, Block, Box, Heading, Items, Table, footnotes_of
from imbal.tables.formats.escaping import for_terminal
from imbal.tables.formats.widths import padded, pieces, stacked, width, wrapped

NARROWEST_PROSE = 28  # that a column of sentences is wrapped to
NARROWEST_NAME = 14  # that a column of names is wrapped to
LONGEST_RULE = 120  # under a heading
UNLIMITED = 10**9


def plain(blocks: Sequence[Block], width: int | None = None) -> str:
    """The blocks and then their footnotes, as plain text.

    With a `width`, prose is wrapped and tables are made to fit. Without, lines stay whole for other programs.
    """
    room = width or UNLIMITED
    parts = [_block(block, room) for block in _without_repeated_legends(blocks)]
    notes = [_prose(f"[{mark}] {text}", room, indent="    ") for mark, text in footnotes_of(blocks).items()]
    if blocks and isinstance(blocks[-1], Items):  # closing remarks and footnotes form one list
        notes.insert(0, parts.pop())
    parts.append(_joined(notes, "\n"))
    return _joined(parts, "\n\n")


def plain_box(box: Box, space: str = " ") -> str:
    """A box's text, with a star if it is the best, and its marks in brackets."""
    text = for_terminal(box.text)
    if box.best:
        text += f"{space}*"
    if box.marks:
        text += f"{space}[{','.join(box.marks)}]"
    return text


def _joined(parts: Iterable[str], separator: str) -> str:
    return separator.join(part for part in parts if part)


def _without_repeated_legends(blocks: Sequence[Block]) -> Iterator[Block]:
    """The blocks, without a legend that the table before has too. A terminal is read from the top."""
    last_legend = ""
    for block in blocks:
        if not isinstance(block, Table):
            yield block
            continue
        yield replace(block, legend="") if block.legend == last_legend else block
        last_legend = block.legend


def _block(block: Block, room: int) -> str:
    if isinstance(block, Heading):
        rule = "=" if block.level == 1 else "-"
        length = min(width(block.text), room, LONGEST_RULE)
        return f"{_prose(block.text, room)}\n{rule * length}"
    if isinstance(block, Items):
        items = [_prose(f"- {line}", room, indent="  ") for line in block.lines]
        return _joined([_prose(block.title, room), *items], "\n")
    if isinstance(block, Table):
        title = _prose(block.title, room)
        grids = "\n\n".join(columns.drawn() for columns in _fitted(block, room))
        legend = _prose(block.legend_with("*"), room)
        return _joined([title, grids, legend], "\n")
    return _prose(block, room)


def _prose(text: str, room: int, indent: str = "") -> str:
    return "\n".join(wrapped(for_terminal(text), room, indent))


def _fitted(table: Table, room: int) -> list["_Columns"]:
    """The roomiest way that fits: as it is, with names and prose wrapped, set tight, or in several parts."""
    loose = _Columns(table)
    loose.narrow(room, NARROWEST_PROSE)
    if not loose.fits(room) and _is_all_words(table):
        loose.narrow(room, NARROWEST_NAME, spared=table.stubs)
    if loose.fits(room):
        return [loose]

    if not _has_spaces_in_figures(table):  # or a gap of one space would not tell the columns apart
        tight = _Columns(table, tight=True)
        tight.narrow(room, NARROWEST_NAME)
        if tight.fits(room):
            return [tight]

    widths = [size + COLUMN_GAP for size in _Columns(table).widths]
    parts = [_Columns(part) for part in table.in_parts(room + COLUMN_GAP, widths)]
    for part in parts:
        part.narrow(room, NARROWEST_PROSE)
    return parts


def _is_all_words(table: Table) -> bool:
    has_scores = any(box.best or "±" in box.text for row in table.rows for box in row)
    return not has_scores and not table.footnotes


def _has_spaces_in_figures(table: Table) -> bool:
    return any(" " in box.text for row in table.rows for box in row[table.stubs :])


class _Columns:
    """A table's texts, and the width of each column."""

    def __init__(self, table: Table, tight: bool = False) -> None:
        self.table = table
        self.gap = " " if tight else " " * COLUMN_GAP
        self.header = [plain_box(box) for box in table.header]
        self.rows = []
        for row in table.rows_without_repeats():
            names = [plain_box(box) for box in row[: table.stubs]]
            figures = [plain_box(box, space="" if tight else " ") for box in row[table.stubs :]]
            self.rows.append(names + figures)
        self.body_widths = [max((width(row[n]) for row in self.rows), default=0) for n in range(len(self.header))]
        self.widths = [max(width(name), body) for name, body in zip(self.header, self.body_widths, strict=True)]
        self._make_room_for_groups()

    def fits(self, room: int) -> bool:
        return self._total(self.widths) <= room

    def narrow(self, room: int, narrowest: int, spared: int = 0) -> None:
        """Stack the columns' names until the table fits, and then wrap its texts, but not in the first `spared`."""
        self._shrink(room, self.body_widths)
        wrapped_widths = [min(body, narrowest) for body in self.body_widths]
        self._shrink(room, self.body_widths[:spared] + wrapped_widths[spared:])
        self._make_room_for_groups()

    def _shrink(self, room: int, floors: Sequence[int]) -> None:
        """Take a character at a time from the widest column that is above its floor."""
        longest_pieces = [max(width(piece.rstrip()) for piece in pieces(name)) for name in self.header]
        least = [max(pair) for pair in zip(floors, longest_pieces, strict=True)]
        while not self.fits(room):
            shrinkable = [column for column, size in enumerate(self.widths) if size > least[column]]
            if not shrinkable:
                return
            widest = max(shrinkable, key=lambda column: self.widths[column])
            self.widths[widest] -= 1

    def drawn(self) -> str:
        # The names and their rule go in as rows: tabulate would give a header two spaces more than was fitted.
        rule = ["-" * size for size in self.widths]
        lines = [*self._header_lines(), rule, *self._body_lines()]
        grid = tabulate(lines, tablefmt=simple_separated_format(self.gap), disable_numparse=True)
        return "\n".join([*self._group_lines(), grid])

    def _group_lines(self) -> Iterator[str]:
        """The names that span several columns, which tabulate cannot draw."""
        for level in range(len(self.table.groups)):
            names = [padded(plain_box(box), self._total(self.widths[span])) for box, span in self._spans(level)]
            yield self.gap.join(names).rstrip()

    def _header_lines(self) -> list[Sequence[str]]:
        """The columns' names, stacked so that all end on the last line."""
        stacks = [stacked(name, size) for name, size in zip(self.header, self.widths, strict=True)]
        height = max(len(stack) for stack in stacks)
        columns = [[""] * (height - len(stack)) + stack for stack in stacks]
        return list(zip(*columns, strict=True))

    def _body_lines(self) -> Iterator[Sequence[str]]:
        for row in self.rows:
            texts = [wrapped(text, size) for text, size in zip(row, self.widths, strict=True)]
            yield from zip_longest(*texts, fillvalue="")

    def _total(self, widths: Sequence[int]) -> int:
        return sum(widths) + len(self.gap) * (len(widths) - 1)

    def _spans(self, level: int) -> Iterator[tuple[Box, slice]]:
        start = 0
        for box, count in self.table.spans(level):
            yield box, slice(start, start + count)
            start += count

    def _make_room_for_groups(self) -> None:
        """Widen the last column under each name that is longer than its columns."""
        for level in range(len(self.table.groups)):
            for box, span in self._spans(level):
                lacking = width(plain_box(box)) - self._total(self.widths[span])
                self.widths[span.stop - 1] += max(0, lacking)
