"""A grid as a table: its nested names, the summaries of its data sets, and the published figures beside ours."""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from imbal.analysis.grid import Grid, Point
from imbal.analysis.measuring import measure_of
from imbal.errors import listing
from imbal.results.axes import DATASETS, METHODS, METRICS
from imbal.tables.blocks import Box, Table, sentences
from imbal.tables.footnotes import Footnotes
from imbal.tables.scoreboard import DERIVED, EMPTY, OPTIMISTIC, Scoreboard

AXIS_TITLES = {METHODS: "Method", DATASETS: "Data set", METRICS: "Metric", "sampler": "Sampler", "learner": "Learner"}
SUMMARY_TITLES = {"mean": "Mean", "rank": "Mean rank", "wins": "Win/tie/loss"}


class Line(NamedTuple):
    """A row or a column. One that sums the data sets up has no data set in its point."""

    point: Point
    summary: str | None = None


def table_of(grid: Grid, footnotes: Footnotes, title: str) -> Table:
    return _Sheet(grid, footnotes).table(title)


class _Sheet:
    def __init__(self, grid: Grid, footnotes: Footnotes) -> None:
        self.grid, self.arrangement, self.footnotes = grid, grid.arrangement, footnotes
        self.board = Scoreboard(grid, footnotes)
        rows, columns = self._lines(self.arrangement.rows), self._lines(self.arrangement.columns)
        body = [[self._box(row, column) for column in columns] for row in rows]
        filled_rows = [n for n, row in enumerate(body) if set(row) != {EMPTY}]
        filled_columns = [n for n in range(len(columns)) if any(row[n] != EMPTY for row in body)]
        self.rows, self.columns = [rows[n] for n in filled_rows], [columns[n] for n in filled_columns]
        self.body = [[body[row][column] for column in filled_columns] for row in filled_rows]
        self.marks_on_names = self._common_marks()

    def table(self, title: str) -> Table:
        corner = [Box(self._title(axis)) for axis in self.arrangement.rows]
        names = [self._names(column, self.arrangement.columns) for column in self.columns]
        *groups, header = ([of[level] for of in names] for level in range(len(self.arrangement.columns)))
        rows = [row for line, figures in zip(self.rows, self.body, strict=True) for row in self._rows(line, figures)]
        sums_up = self.arrangement.rows[0] == DATASETS
        return Table(
            title=title,
            header=[*corner, *header],
            rows=rows,
            legend=self._legend(has_published=len(rows) > len(self.rows)),
            footnotes=self.footnotes.texts | self.board.symbols,
            groups=[[Box("")] * len(corner) + group for group in groups],
            stubs=len(corner),
            footer=sum(bool(line.summary) for line in self.rows) if sums_up else 0,
            name=self.arrangement.name,
        )

    def _lines(self, axes: Sequence[str]) -> list[Line]:
        steps = [[Line({axis: value}) for value in self.grid.along(axis)] for axis in axes]
        if DATASETS in axes and len(self.grid.datasets) > 1:
            steps[axes.index(DATASETS)] += [Line({}, kind) for kind in self.arrangement.summary or ()]
        return [_joined(*parts) for parts in product(*steps)]

    def _box(self, row: Line, column: Line) -> Box:
        point, summary = _joined(row, column)
        return self.board.summary(summary, point) if summary else self.board.figure(point)

    def _rows(self, line: Line, figures: list[Box]) -> list[list[Box]]:
        """The row itself, and beneath it what the paper published for it."""
        names = self._names(line, self.arrangement.rows)
        places = [_joined(line, column) for column in self.columns]
        ours = [self._without_common_marks(box, place) for box, place in zip(figures, places, strict=True)]
        published = [None if place.summary else self.board.published(place.point) for place in places]
        if not any(published):
            return [[*names, *ours]]
        return [[*names, *ours], [*names[:-1], *_published_row(published)]]

    def _names(self, line: Line, axes: Sequence[str]) -> list[Box]:
        return [self._name(line, axis) for axis in axes]

    def _name(self, line: Line, axis: str) -> Box:
        if axis not in line.point:
            return Box(SUMMARY_TITLES[line.summary or "mean"])
        value = line.point[axis]
        text = self.grid.label(axis, value)
        if axis != METHODS:
            return Box(text)
        if "best_of" not in self.grid.run.methods[value]:
            return Box(text, marks=self.marks_on_names.get(value, ()))
        self.board.symbols[OPTIMISTIC] = DERIVED
        return Box(text, marks=(OPTIMISTIC, *self.marks_on_names.get(value, ())))

    def _title(self, axis: str) -> str:
        return self.arrangement.labels.get(axis, AXIS_TITLES.get(axis, axis))

    def _common_marks(self) -> dict[str, tuple[str, ...]]:
        """A footnote on several of a method's figures stands once, on its name. The footnote says where it holds."""
        if not self.arrangement.name and METRICS not in self.arrangement.axes:
            return {}
        figures: dict[str, list[Box]] = {}
        for row, boxes in zip(self.rows, self.body, strict=True):
            for column, box in zip(self.columns, boxes, strict=True):
                point, summary = _joined(row, column)
                if METHODS in point and not summary and box.text != EMPTY.text:
                    figures.setdefault(point[METHODS], []).append(box)
        return {method: _repeated_marks(boxes) for method, boxes in figures.items()}

    def _without_common_marks(self, box: Box, place: Line) -> Box:
        common = self.marks_on_names.get(place.point.get(METHODS, ""), ())
        return box._replace(marks=tuple(mark for mark in box.marks if mark not in common)) if common else box

    def _legend(self, has_published: bool) -> str:
        figures = [box for row in self.body for box in row]
        measures = [measure_of(self.grid.run, name) for name in self.grid.metrics]
        lowest = [measure.title for measure in measures if measure.lower_is_better and not measure.is_tally]
        unnamed = [self._title(axis) for axis in self.arrangement.columns if axis not in AXIS_TITLES]
        has_wins = any(line.summary == "wins" for line in (*self.rows, *self.columns))
        reference = self.arrangement.baseline or "the method with the best mean rank"
        return sentences(
            f"The columns are by {', then '.join(unnamed)}." if unnamed else None,
            self._on_the_means(figures),
            "{best} marks the best." if any(box.best for box in figures) else None,
            f"Lower is better: {listing(lowest)}." if lowest else None,
            f"Win/tie/loss: data sets, against {reference}." if has_wins else None,
            "A published row belongs to the row above." if has_published else None,
            self.board.meaning_of_signs(),
            *self.arrangement.notes,
        )

    def _on_the_means(self, figures: list[Box]) -> str | None:
        over = " and over ".join(["the splits", *self.grid.averaged_over()])
        if any(" ± " in box.text for box in figures):
            return f"Mean ± sd over {over}."
        is_one_split = all(
            len(self.grid.run.positions.get(key, ())) <= 1 for key in product(self.grid.datasets, self.grid.methods)
        )
        return None if is_one_split and over == "the splits" else f"Mean over {over}."


def _joined(*lines: Line) -> Line:
    point = {axis: value for line in lines for axis, value in line.point.items()}
    return Line(point, next((line.summary for line in lines if line.summary), None))


def _published_row(figures: list[Box | None]) -> list[Box]:
    """A mark that all of its figures have stands on its name."""
    marks = {box.marks for box in figures if box}
    common = marks.pop() if len(marks) == 1 else ()
    rest = [(Box(box.text) if common else box) if box else Box("") for box in figures]
    return [Box("published", marks=common), *rest]


def _repeated_marks(figures: list[Box]) -> tuple[str, ...]:
    counts = Counter(mark for box in figures for mark in box.marks if mark.isdigit())
    return tuple(mark for mark, count in counts.items() if count > 1)
