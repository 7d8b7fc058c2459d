"""A grid as a table: its nested names, the summaries of its data sets, and the published figures beside ours."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from imbal.analysis.summaries.grid import Grid, Point
from imbal.analysis.summaries.measures import measure_of
from imbal.errors import listing
from imbal.results.axes import DATASETS, METHODS, METRICS, SCORE
from imbal.results.measures import DIVERSITY, SECONDS
from imbal.tables.blocks import Box, SeenNotes, Table, sentences
from imbal.tables.runs.effort import on_times
from imbal.tables.runs.footnotes import Footnotes
from imbal.tables.runs.grid_notes import axis_title, within_a_sentence
from imbal.tables.runs.legends import significance_legend
from imbal.tables.runs.scoreboard import DERIVED, EMPTY, OPTIMISTIC, Scoreboard

AXIS_TITLES = {METHODS: "Method", DATASETS: "Data set", METRICS: "Metric", "sampler": "Sampler", "learner": "Learner"}
SUMMARY_TITLES = {"mean": "Mean", "rank": "Mean rank", "wins": "Win/tie/loss"}


class Line(NamedTuple):
    """A row or a column. One that sums the data sets up has no data set in its point."""

    point: Point
    summary: str | None = None


def table_of(grid: Grid, footnotes: Footnotes, title: str, told: SeenNotes | None) -> Table:
    """Lay a grid out. Its legend leaves out what is `told` already."""
    return _Layout(grid, footnotes).table(title, told or SeenNotes())


class _Layout:
    """The rows and columns of a grid that are not empty, and the boxes where they meet."""

    def __init__(self, grid: Grid, footnotes: Footnotes) -> None:
        self.grid = grid
        self.arrangement = grid.arrangement
        self.footnotes = footnotes
        self.board = Scoreboard(grid, footnotes)
        rows = self._lines(self.arrangement.rows)
        columns = self._lines(self.arrangement.columns)
        body = [[self._box(row, column) for column in columns] for row in rows]
        filled_rows = [number for number, row in enumerate(body) if any(box != EMPTY for box in row)]
        filled_columns = [number for number in range(len(columns)) if any(row[number] != EMPTY for row in body)]
        self.rows = [rows[number] for number in filled_rows]
        self.columns = [columns[number] for number in filled_columns]
        self.body = [[body[row][column] for column in filled_columns] for row in filled_rows]
        self.axis_of_names = "sampler" if grid.rival_axis == "sampler" else METHODS
        self.marks_on_names = self._common_marks()

    def table(self, title: str, told: SeenNotes) -> Table:
        corner = [Box(self._title(axis)) for axis in self.arrangement.rows]
        levels = [[self._name(column, axis) for column in self.columns] for axis in self.arrangement.columns]
        rows: list[list[Box]] = []
        has_published = False
        for line, figures in zip(self.rows, self.body, strict=True):
            own, *published = self._with_published_row(line, figures)
            if rows and _complement_each_other(rows[-1], own, stubs=len(corner)):
                own = list(map(_merged, rows.pop(), own))
            rows += [own, *published]
            has_published |= bool(published)
        return Table(
            title=title,
            header=corner + levels[-1],
            rows=rows,
            legend=sentences(*told.first_time(self._legend(has_published))),
            footnotes=self.footnotes.texts | self.board.symbols,
            groups=[[Box("")] * len(corner) + level for level in levels[:-1]],
            stubs=len(corner),
            name=self.arrangement.name,
        )

    def _lines(self, axes: Sequence[str]) -> list[Line]:
        """The rows or the columns: every combination of the axes' values, with the summaries after the data sets."""
        per_axis = []
        for axis in axes:
            lines = [Line({axis: value}) for value in self.grid.along(axis)]
            if axis == DATASETS and len(self.grid.datasets) > 1:
                lines += [Line({}, kind) for kind in self.arrangement.summary or ()]
            per_axis.append(lines)
        return [_joined(*parts) for parts in product(*per_axis)]

    def _box(self, row: Line, column: Line) -> Box:
        point, summary = _joined(row, column)
        return self.board.summary(summary, point) if summary else self.board.figure(point)

    def _with_published_row(self, line: Line, figures: list[Box]) -> Iterator[list[Box]]:
        """The row itself, and beneath it what the paper published for it, if anything."""
        names = [self._name(line, axis) for axis in self.arrangement.rows]
        places = [_joined(line, column) for column in self.columns]
        yield names + [self._without_common_marks(box, place) for box, place in zip(figures, places, strict=True)]
        published = [None if place.summary else self.board.published(place.point) for place in places]
        if any(published):
            yield names[:-1] + _published_row(published)

    def _name(self, line: Line, axis: str) -> Box:
        if axis not in line.point:
            return Box(SUMMARY_TITLES[line.summary or "mean"], sums_up=True)
        value = line.point[axis]
        text = self.grid.label(axis, value)
        if axis != self.axis_of_names:
            return Box(text)
        marks = self.marks_on_names.get(value, ())
        if axis == METHODS and self.grid.run.methods[value].best_of:
            self.board.symbols[OPTIMISTIC] = DERIVED
            marks = (OPTIMISTIC, *marks)
        return Box(text, marks=marks)

    def _title(self, axis: str) -> str:
        return self.arrangement.labels.get(axis, axis_title(self.grid, axis) or AXIS_TITLES.get(axis, axis))

    def _common_marks(self) -> dict[str, tuple[str, ...]]:
        """By method or sampler, the footnotes that several of its figures have. These stand once, on its name."""
        if not self.arrangement.name and METRICS not in self.arrangement.axes:
            return {}
        figures: dict[str, list[Box]] = {}
        for row, boxes in zip(self.rows, self.body, strict=True):
            for column, box in zip(self.columns, boxes, strict=True):
                point, summary = _joined(row, column)
                if self.axis_of_names in point and not summary and box.text != EMPTY.text:
                    figures.setdefault(point[self.axis_of_names], []).append(box)
        return {method: _repeated_marks(boxes) for method, boxes in figures.items()}

    def _without_common_marks(self, box: Box, place: Line) -> Box:
        method = place.point.get(self.axis_of_names, "")
        common = self.marks_on_names.get(method, ())
        return box._replace(marks=tuple(mark for mark in box.marks if mark not in common))

    def _legend(self, has_published: bool) -> list[str | None]:
        figures = [box for row in self.body for box in row]
        grid = self.grid
        measures = [measure_of(grid.run, name) for name in grid.metrics if name not in DIVERSITY]
        of_diversity = [DIVERSITY[name].title for name in grid.metrics if name in DIVERSITY]
        has_times = any(name in SECONDS for name in grid.metrics)
        losses = [measure for measure in measures if measure.lower_is_better and not measure.is_tally]
        losses = losses if self.arrangement.shown == SCORE else []
        lowest = [measure.title for measure in losses if measure.ideal is None]
        unnamed = [within_a_sentence(self._title(axis)) for axis in self.arrangement.columns if axis not in AXIS_TITLES]
        has_wins = any(line.summary == "wins" for line in self.rows + self.columns)
        reference = self.arrangement.baseline or "the method with the best mean rank"
        return [
            f"The columns are by {', then '.join(unnamed)}." if unnamed else None,
            self.board.meaning_of_means(figures),
            "{best} marks the best." if any(box.best for box in figures) else None,
            f"Lower is better: {listing(lowest)}." if lowest else None,
            *(f"{measure.title} is best at {measure.ideal:g}." for measure in losses if measure.ideal is not None),
            f"Lower means more diverse members: {listing(of_diversity)}." if of_diversity else None,
            on_times(grid.run, grid.methods, grid.datasets) if has_times else None,
            f"Win/tie/loss: data sets, against {reference}." if has_wins else None,
            "A published row belongs to the row above." if has_published else None,
            significance_legend(self.board.signs.values()),
            *self.arrangement.notes,
        ]


def _joined(*lines: Line) -> Line:
    """The place where the lines meet."""
    point = {axis: value for line in lines for axis, value in line.point.items()}
    summary = next((line.summary for line in lines if line.summary), None)
    return Line(point, summary)


def _complement_each_other(first: list[Box], second: list[Box], stubs: int) -> bool:
    """Tell whether two rows have the same labels, and no column in which both have a figure. They then become one."""
    pairs = list(zip(first, second, strict=True))
    return all(a.text == b.text for a, b in pairs[:stubs]) and all(EMPTY in pair for pair in pairs[stubs:])


def _merged(first: Box, second: Box) -> Box:
    """The box that is not empty, with the marks of both."""
    if first == EMPTY:
        return second
    return first._replace(marks=tuple(dict.fromkeys(first.marks + second.marks)))


def _published_row(figures: list[Box | None]) -> list[Box]:
    """The row's name and figures. A mark that all of its figures have stands on its name."""
    distinct_marks = {box.marks for box in figures if box}
    common = distinct_marks.pop() if len(distinct_marks) == 1 else ()
    row = [Box("published", marks=common)]
    for box in figures:
        if box is None:
            row.append(Box(""))
        else:
            row.append(Box(box.text) if common else box)
    return row


def _repeated_marks(figures: list[Box]) -> tuple[str, ...]:
    """The numbered footnotes that more than one of the figures has."""
    counts = Counter(mark for box in figures for mark in box.marks if mark.isdigit())
    return tuple(mark for mark, count in counts.items() if count > 1)
