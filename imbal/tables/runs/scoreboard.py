"""What stands at each point of a table: a mean with its marks, a summary of the data sets, or a published figure."""

import math
from collections.abc import Iterator, Sequence
from itertools import product

from imbal.analysis.summaries.grid import Grid, Point, SamplesAtPoint
from imbal.analysis.summaries.selection import baseline_in
from imbal.analysis.summaries.summary import Summary
from imbal.messages.notes import Note
from imbal.metrics import METRICS
from imbal.results.axes import GAIN, RANK, SCORE
from imbal.results.measures import SECONDS, TYPE_RECALLS
from imbal.results.pooling import POOLED
from imbal.results.run_record import ClaimRecord
from imbal.tables.blocks import Box, sentences
from imbal.tables.runs.counts import tally
from imbal.tables.runs.footnotes import Footnotes
from imbal.tables.runs.grid_notes import notes_on_grid
from imbal.tables.runs.legends import (
    LEAK,
    SignificanceMarks,
    averaging_note,
    leak_note,
    significance_marks,
)

EMPTY = Box("–")
OPTIMISTIC = "†"
OTHER_DATA = "‡"
NO_PROBABILITIES = "§"
INFINITE = "¶"
NO_SUCH_ROWS = "#"
DERIVED = "Optimistic: the best of other rows, chosen on the test folds. It is left out of ranks and tests."
NOT_PROBABILITIES = Note.advising(
    "Its scores are votes or margins, which are no probabilities.", "Give the method a calibration."
)
NO_FINITE_VALUE = Note.advising(
    "No finite value: the scores are no probabilities, or those of the classes do not overlap in some test set.",
    "Give the method a calibration.",
)
KIND_UNKNOWN = Note.advising("This folder is too old to say which scores are probabilities.", "Run its config again.")


class Scoreboard:
    def __init__(self, grid: Grid, footnotes: Footnotes) -> None:
        self.grid = grid
        self.footnotes = footnotes
        self.arrangement = grid.arrangement
        self.symbols: dict[str, str] = {}  # the footnotes of the marks used so far, beyond the numbered ones
        usual_digits = 4 if set(grid.metrics) <= SECONDS.keys() else 3
        self.digits = usual_digits if self.arrangement.digits is None else self.arrangement.digits
        self.signs: dict[int, SignificanceMarks] = {}
        self._best: dict[tuple[tuple[str, str], ...], float | None] = {}

    def figure(self, point: Point) -> Box:
        reading = self.grid.at(point)
        if reading is None:
            return EMPTY
        contest = self.grid.contest(point)
        marks = tuple(dict.fromkeys(self._marks(contest, reading)))
        if reading.failed:
            return Box(f"failed {reading.failed}/{reading.splits}", marks=marks)
        if math.isnan(reading.mean):
            return self._not_applicable(contest, marks)
        if self.arrangement.shown != SCORE:
            return self._rank_or_gain(point, reading, marks)
        if contest.measure.is_tally:
            return Box(tally(reading.mean), marks=marks)
        sd = reading.only.sd if reading.only and self.arrangement.sd else None
        text = " ± ".join(f"{value:.{self.digits}f}" for value in (reading.mean, sd) if value is not None)
        return Box(text, self._is_best(point, reading), marks)

    def _rank_or_gain(self, point: Point, reading: SamplesAtPoint, marks: tuple[str, ...]) -> Box:
        value = self.grid.value(point)
        if math.isnan(value):
            return EMPTY
        if self.arrangement.shown == GAIN:
            return Box(f"{value:z.{self.digits}f}", self._is_best(point, reading), marks)
        digits = 2 if self.arrangement.digits is None else self.digits
        return Box(f"{value:.{digits}f}", self._is_best(point, reading), marks)

    def summary(self, kind: str, point: Point) -> Box:
        """The mean, rank or wins over the data sets, at a point that names none."""
        if kind == "mean":
            mean = self.figure(point)
            return (
                EMPTY if mean.text.startswith("failed") else mean._replace(marks=self._leak_marks(self.grid.datasets))
            )
        contest = self.grid.contest(point)
        methods = self.grid.methods_at(point)
        ranks = contest.mean_ranks
        if len(methods) != 1 or methods[0] not in ranks or len(ranks) < 2 or contest.measure.is_tally:
            return EMPTY
        if kind == "wins":
            return self._wins(contest, methods[0])
        sign = self._signs_in(contest).at.get((None, methods[0]), "")
        return Box(f"{ranks[methods[0]]:.2f}", ranks[methods[0]] == min(ranks.values()), tuple(sign))

    def published(self, point: Point) -> Box | None:
        """The figure that the paper gives for this very cell."""
        claim = published_at(self.grid, point)
        if claim is None or claim.value is None:
            return None
        is_tally = self.grid.contest(point).measure.is_tally
        text = tally(float(claim.value)) if is_tally else claim.value
        if not claim.differs:
            return Box(text)
        claims = self.grid.run.config.claims
        reasons = dict.fromkeys(other.differs for other in claims if other.value and other.differs)
        self.symbols[OTHER_DATA] = f"Not comparable: {'; '.join(reasons)}."
        return Box(text, marks=(OTHER_DATA,))

    def meaning_of_means(self, figures: Sequence[Box]) -> str:
        """What the table's figures are the means of, and whether folds were pooled."""
        grid = self.grid
        summaries = [Summary(grid.run, metric, grid.methods, grid.datasets) for metric in grid.metrics]
        pairs = list(product(summaries, grid.datasets))
        is_all_pooled = all(grid.run.pools(name, summary.metric) for summary, name in pairs)
        is_all_pooled &= {summary.average(name) for summary, name in pairs} == {POOLED}
        is_all_pooled |= set(grid.metrics) <= TYPE_RECALLS.keys()
        units = "repeats" if is_all_pooled else "splits"
        samples = [summary.samples.get(key) for summary in summaries for key in product(grid.datasets, grid.methods)]
        is_one_value = all(len(sample.values) == 1 for sample in samples if sample)
        over = " and over ".join([f"the {units}", *grid.averaged_over()])
        opening = None
        if any(" ± " in box.text for box in figures):
            opening = f"Mean ± sd over {over}."
        elif grid.averaged_over() or not is_one_value:
            opening = f"Mean over {over}."
        return sentences(opening, averaging_note(summaries), *notes_on_grid(grid))

    def _leak_marks(self, datasets: Sequence[str]) -> tuple[str, ...]:
        run = self.grid.run
        if not any(map(run.leaks, datasets)):
            return ()
        self.symbols[LEAK] = leak_note(run, run.datasets)  # tables that are printed together share a footnote
        return (LEAK,)

    def _marks(self, contest: Summary, reading: SamplesAtPoint) -> Iterator[str]:
        for (dataset, method), sample in reading.samples.items():
            if reading.only and not contest.measure.is_tally:
                yield from self._signs_in(contest).at.get((dataset, method), "")
            if self.arrangement.against and contest.is_derived(method):  # any other table marks its name
                self.symbols[OPTIMISTIC] = DERIVED
                yield OPTIMISTIC
            yield from self.footnotes.marks(dataset, sample.method, contest.run)
            if contest.metric not in SECONDS:
                yield from self._leak_marks([dataset])

    def _not_applicable(self, contest: Summary, marks: tuple[str, ...]) -> Box:
        if contest.metric in TYPE_RECALLS:
            self.symbols[NO_SUCH_ROWS] = "No test row is of this type."
            return EMPTY._replace(marks=(NO_SUCH_ROWS,))
        if contest.metric not in METRICS or not METRICS[contest.metric].needs_probabilities:
            return EMPTY._replace(marks=marks)
        if contest.measure.ideal is not None:
            self.symbols[INFINITE] = NO_FINITE_VALUE
            return EMPTY._replace(marks=(INFINITE,))
        is_recorded = contest.run.record.has_score_kinds
        self.symbols[NO_PROBABILITIES] = NOT_PROBABILITIES if is_recorded else KIND_UNKNOWN
        return EMPTY._replace(marks=(NO_PROBABILITIES,))

    def _contends(self, reading: SamplesAtPoint) -> bool:
        is_derived = any(self.grid.run.methods[method].best_of for _, method in reading.samples)
        return not is_derived and not math.isnan(reading.mean)

    def _is_best(self, point: Point, reading: SamplesAtPoint) -> bool:
        """Tell whether the point has rivals, of which none is better."""
        axis = self.grid.rival_axis
        if axis is None or not self._contends(reading):
            return False
        key = tuple((other, value) for other, value in point.items() if other != axis)
        if key not in self._best:
            rivals = [{**point, axis: rival} for rival in self.grid.along(axis)]
            places = [(rival, self.grid.at(rival)) for rival in rivals]
            merits = [self._merit(rival) for rival, at in places if at and self._contends(at)]
            merits = [merit for merit in merits if not math.isnan(merit)]
            self._best[key] = max(merits) if len(merits) > 1 else None
        return self._merit(point) == self._best[key]

    def _merit(self, point: Point) -> float:
        """The value at the point, turned so that higher is better."""
        value = self.grid.value(point)
        if self.arrangement.shown != SCORE:
            return -value if self.arrangement.shown == RANK else value
        contest = self.grid.contest(point)
        return float(contest.direction * contest.measure.compared(value))

    def _baseline(self, contest: Summary) -> str | None:
        """The baseline among these rivals. Where samplers compete within each learner, each learner has its own."""
        name = self.arrangement.baseline
        named = contest.run.methods.get(name or "")
        axis = self.grid.rival_axis
        if named and axis in named.coordinates and name not in contest.methods:
            name = named.coordinates[axis]
        return baseline_in(contest.run, name, contest.methods)

    def _signs_in(self, contest: Summary) -> SignificanceMarks:
        if self.arrangement.shown == GAIN:  # the table of the scores has the tests
            return SignificanceMarks({})
        if id(contest) not in self.signs:
            asked = self.arrangement.baseline
            baseline = self._baseline(contest)
            absent = SignificanceMarks({}, [f"{asked} is not one method of this table."] if asked else [])
            self.signs[id(contest)] = significance_marks(contest, baseline) if baseline else absent
        return self.signs[id(contest)]

    def _wins(self, contest: Summary, method: str) -> Box:
        reference = self._baseline(contest) or next(iter(contest.mean_ranks))
        means = contest.including(reference).complete
        if method == reference or reference not in means.index:
            return EMPTY
        gains = contest.direction * (means.loc[method] - means.loc[reference])
        return Box(f"{(gains > 0).sum()}/{(gains == 0).sum()}/{(gains < 0).sum()}")


def published_at(grid: Grid, point: Point) -> ClaimRecord | None:
    """The first of the paper's claims that gives a value for this very cell."""
    reading = grid.at(point)
    if reading is None or reading.only is None or point.keys() & grid.run.conditions.keys():
        return None
    [(dataset, method)] = reading.samples
    metric = grid.contest(point).metric
    for claim in grid.run.config.claims:
        is_published = claim.value and not claim.own_question
        is_here = method in claim.method and dataset in (claim.dataset or [dataset])
        if is_published and is_here and claim.metric == metric:
            return claim
    return None
