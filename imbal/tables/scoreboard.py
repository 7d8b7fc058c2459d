"""What stands at each point of a table: a mean with its marks, a summary of the data sets, or a published figure."""

import math
from collections.abc import Iterator

from imbal.analysis.grid import Grid, Point, Reading
from imbal.analysis.selection import baseline_in
from imbal.analysis.summary import Summary
from imbal.metrics import METRICS
from imbal.results.measures import SECONDS
from imbal.results.reading import Record
from imbal.tables.blocks import Box
from imbal.tables.counts import tally
from imbal.tables.footnotes import Footnotes
from imbal.tables.signs import Signs, meaning_of, signs_against

EMPTY = Box("–")
OPTIMISTIC, OTHER_DATA, NO_PROBABILITIES = "†", "‡", "§"
DERIVED = "Optimistic: the best of other rows, chosen on the test folds. It is left out of ranks and tests."
NOT_PROBABILITIES = "Its scores are votes or margins, which are no probabilities. Give the method a calibration."
KIND_UNKNOWN = "This folder is too old to say which scores are probabilities. Run its config again."


class Scoreboard:
    def __init__(self, grid: Grid, footnotes: Footnotes) -> None:
        self.grid, self.footnotes, self.arrangement = grid, footnotes, grid.arrangement
        self.symbols: dict[str, str] = {}  # the footnotes of the marks used so far, beyond the numbered ones
        usual_digits = 4 if set(grid.metrics) <= SECONDS.keys() else 3
        self.digits = usual_digits if self.arrangement.digits is None else self.arrangement.digits
        self._signs: dict[int, Signs] = {}
        self._best: dict[tuple[tuple[str, str], ...], float | None] = {}

    def figure(self, point: Point) -> Box:
        if (reading := self.grid.at(point)) is None:
            return EMPTY
        contest = self.grid.contest(point)
        marks = tuple(dict.fromkeys(self._marks(contest, reading)))
        if reading.failed:
            return Box(f"failed {reading.failed}/{reading.splits}", marks=marks)
        if math.isnan(reading.mean):
            return self._not_applicable(contest, marks)
        if contest.measure.is_tally:
            return Box(tally(reading.mean), marks=marks)
        sd = reading.only.sd if reading.only and self.arrangement.sd else None
        text = " ± ".join(f"{value:.{self.digits}f}" for value in (reading.mean, sd) if value is not None)
        return Box(text, self._contends(reading) and reading.mean == self._best_mean(point), marks)

    def summary(self, kind: str, point: Point) -> Box:
        """Of the data sets, at a point that names none."""
        if kind == "mean":
            mean = self.figure(point)
            return EMPTY if mean.text.startswith("failed") else mean._replace(marks=())
        contest, methods = self.grid.contest(point), self.grid.methods_at(point)
        ranks = contest.mean_ranks
        if len(methods) != 1 or methods[0] not in ranks or len(ranks) < 2 or contest.measure.is_tally:
            return EMPTY
        if kind == "wins":
            return self._wins(contest, methods[0])
        sign = self._signs_in(contest).at.get((None, methods[0]), "")
        return Box(f"{ranks[methods[0]]:.2f}", ranks[methods[0]] == min(ranks.values()), tuple(sign))

    def published(self, point: Point) -> Box | None:
        """The first claim's that gives a value for this very cell."""
        reading, contest = self.grid.at(point), self.grid.contest(point)
        if reading is None or reading.only is None or point.keys() & contest.run.conditions.keys():
            return None
        claim = next((c for c in self._values if self._is_about(c, contest.metric, *next(iter(reading.samples)))), None)
        if claim is None:
            return None
        if "differs" in claim:
            self.symbols[OTHER_DATA] = f"Not comparable: {self._reasons}."
        text = tally(float(claim["value"])) if contest.measure.is_tally else claim["value"]
        return Box(text, marks=(OTHER_DATA,) if "differs" in claim else ())

    def meaning_of_signs(self) -> str:
        return meaning_of(self._signs.values())

    @property
    def _values(self) -> list[Record]:
        return [claim for claim in self.grid.run.config["claims"] if "value" in claim]

    @property
    def _reasons(self) -> str:
        return "; ".join(dict.fromkeys(claim["differs"] for claim in self._values if "differs" in claim))

    def _is_about(self, claim: Record, metric: str, dataset: str, method: str) -> bool:
        is_published = not claim.get("own_question")
        datasets = claim.get("dataset", [dataset])
        return is_published and claim["metric"] == metric and method in claim["method"] and dataset in datasets

    def _marks(self, contest: Summary, reading: Reading) -> Iterator[str]:
        for (dataset, method), sample in reading.samples.items():
            if reading.only and not contest.measure.is_tally:
                yield from self._signs_in(contest).at.get((dataset, method), "")
            yield from self.footnotes.marks(dataset, sample.method, contest.run)

    def _not_applicable(self, contest: Summary, marks: tuple[str, ...]) -> Box:
        if contest.metric not in METRICS or not METRICS[contest.metric].needs_probabilities:
            return EMPTY._replace(marks=marks)
        is_recorded = contest.run.record["format_version"] > 1
        self.symbols[NO_PROBABILITIES] = NOT_PROBABILITIES if is_recorded else KIND_UNKNOWN
        return EMPTY._replace(marks=(NO_PROBABILITIES,))

    def _contends(self, reading: Reading) -> bool:
        is_derived = any("best_of" in self.grid.run.methods[method] for _, method in reading.samples)
        return not is_derived and not math.isnan(reading.mean)

    def _best_mean(self, point: Point) -> float | None:
        """Among the rivals at this point, if there are any."""
        if (axis := self.grid.rival_axis) is None:
            return None
        key = tuple((other, value) for other, value in point.items() if other != axis)
        if key not in self._best:
            readings = (self.grid.at({**point, axis: rival}) for rival in self.grid.along(axis))
            means = [reading.mean for reading in readings if reading and self._contends(reading)]
            best_of = min if self.grid.contest(point).measure.lower_is_better else max
            self._best[key] = best_of(means) if len(means) > 1 else None
        return self._best[key]

    def _baseline(self, contest: Summary) -> str | None:
        return baseline_in(contest.run, self.arrangement.baseline, contest.methods)

    def _signs_in(self, contest: Summary) -> Signs:
        if id(contest) not in self._signs:
            asked, baseline = self.arrangement.baseline, self._baseline(contest)
            absent = Signs({}, [f"{asked} is not one method of this table."] if asked else [])
            self._signs[id(contest)] = signs_against(contest, baseline) if baseline else absent
        return self._signs[id(contest)]

    def _wins(self, contest: Summary, method: str) -> Box:
        reference = self._baseline(contest) or next(iter(contest.mean_ranks))
        means = contest.including(reference).complete
        if method == reference or reference not in means.index:
            return EMPTY
        gains = contest.direction * (means.loc[method] - means.loc[reference])
        return Box(f"{(gains > 0).sum()}/{(gains == 0).sum()}/{(gains < 0).sum()}")
