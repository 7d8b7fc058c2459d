"""Where each method of a comparison stands, and which one to take."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from imbal.analysis.differences import difference, per_test_set
from imbal.analysis.measuring import NoTest, confusion
from imbal.analysis.statistics import Estimate
from imbal.analysis.summary import Summary
from imbal.compare.record import BASELINE, Aim
from imbal.metrics import METRICS, Confusion
from imbal.results.reading import Record
from imbal.results.run import Run

LEADER, CLOSE, PROBABLY_BEHIND, BEHIND = "leader", "too close to call", "probably behind", "behind"
MISSES, IDLE, UNTESTED = "misses the goal", "catches too few", "no test"
CLOSE_GAP = 0.05  # as shares of the leader's score
GAP_WORTH_SIMPLICITY = 0.02
# A threshold that is set exactly at a limit lands beyond it on new rows half of the time.
SLACK_OF_A_FLOOR = 0.02
SLACK_OF_A_BUDGET = 0.05  # as a share of it
FEWEST_CAUGHT = 10  # for a precision to count, or a tenth of the positive rows; two right flags are luck
ERRORS_BEYOND_CHANCE = 3  # and not 2, because the method is the best of many
LINEAR = ("logistic", "linear-svm", "naive-bayes")


@dataclass(frozen=True)
class Tally:
    """What was decided for the test rows, summed over the folds and averaged over the repeats."""

    matrix: np.ndarray  # truth × predicted
    costs: np.ndarray | None

    @property
    def rows(self) -> float:
        return float(self.matrix.sum())

    @property
    def flagged(self) -> float:
        return float(self.matrix[:, 1].sum())

    @property
    def caught(self) -> float:
        return float(self.matrix[1, 1])

    @property
    def positives(self) -> float:
        return float(self.matrix[1].sum())

    @property
    def cost(self) -> float:
        return self.measured("cost") * self.rows

    def measured(self, name: str) -> float:
        """A metric of the counts, or `budget`: the share of the rows that are flagged."""
        if name == "budget":
            return self.flagged / self.rows
        return float(METRICS[name].formula(Confusion(self.matrix, self.costs)))

    def always(self, number: int) -> "Tally":
        """Of putting the same rows all in one class."""
        matrix = np.zeros_like(self.matrix)
        matrix[:, number] = self.matrix.sum(axis=1)
        return Tally(matrix, self.costs)


class Standing(NamedTuple):
    method: str
    score: float
    tally: Tally
    gap: Estimate | None  # its score less the leader's
    verdict: str


class Advice:
    def __init__(self, run: Run, aim: Aim) -> None:
        self.run, self.aim, self.summary = run, aim, Summary.of(run, aim.metric)
        [(self.dataset, self.about)] = run.datasets.items()

    @cached_property
    def methods(self) -> list[str]:
        """Without the baseline, and without those that the goal has made equal to an earlier one."""
        entries = {label: about["method"] for label, about in self.run.methods.items() if label != BASELINE}
        firsts = {repr(entry): label for label, entry in reversed(entries.items())}
        return [label for label in entries if label in firsts.values()]

    @cached_property
    def standings(self) -> list[Standing]:
        """Best first, of the methods that have a score on every split. Those that miss the goal come last."""
        scores = {m: sample.mean for m in self.methods if (sample := self.summary.whole(self.dataset, m))}
        tallies = {method: self.tally(method) for method in scores}
        order = sorted(scores, key=lambda m: (self.miss(tallies[m]), -self.summary.direction * scores[m]))
        standings = []
        for method in order:
            gap = self._gap(method, order[0])
            verdict = self._fault(tallies[method]) or self._verdict(method, order[0], gap)
            standings.append(Standing(method, scores[method], tallies[method], gap, verdict))
        return standings

    @cached_property
    def recommended(self) -> Standing | None:
        """The leader, unless a simpler method is as good for all that one can tell."""
        if not self.standings:
            return None
        leader, *others = self.standings
        slack = GAP_WORTH_SIMPLICITY * abs(leader.score)
        as_good = [other for other in others if other.verdict == CLOSE and abs(other.score - leader.score) <= slack]
        return min([leader, *as_good], key=lambda each: complexity(self.run.methods[each.method]["method"]))

    def tally(self, method: str) -> Tally:
        return Tally(confusion(self.run, self.dataset, method), self.run.costs(self.dataset))

    def mean(self, metric: str, method: str) -> float:
        return Summary.of(self.run, metric).samples[self.dataset, method].mean

    def shortfall(self, tally: Tally) -> float:
        """How far it is beyond the aim's limit on the test rows, or 0."""
        if self.aim.rule is None:
            return 0.0
        over = round(tally.measured(self.aim.rule) - self.aim.level, 12)
        return max(0.0, over if self.aim.rule == "budget" else -over)

    def miss(self, tally: Tally) -> float:
        """The shortfall, or 0 if it is slight. To catch next to nothing is no way to keep to a limit."""
        if self._catches_too_few(tally):
            return math.inf
        slack = SLACK_OF_A_BUDGET * self.aim.level if self.aim.rule == "budget" else SLACK_OF_A_FLOOR
        return shortfall if (shortfall := self.shortfall(tally)) > slack else 0.0

    def beats_chance(self, standing: Standing) -> bool:
        """By AUC, whose variance under chance is Mann and Whitney's. For more classes, that is an estimate."""
        counts = standing.tally.matrix.sum(axis=1)
        counts = counts[counts > 0]
        error = math.sqrt((1 / counts).sum() / 12) / (len(counts) - 1)
        return self.mean("auc", standing.method) - 0.5 > ERRORS_BEYOND_CHANCE * error

    def beats(self, standing: Standing, blind: Tally) -> bool:
        """Whether it does better than a rule that looks at no column. One that misses the goal is no rival."""
        if METRICS[self.aim.metric].from_scores or self.miss(blind):
            return True
        gain = standing.tally.measured(self.aim.metric) - blind.measured(self.aim.metric)
        return self.summary.direction * gain > 0

    def _catches_too_few(self, tally: Tally) -> bool:
        if self.aim.rule == "precision":
            return tally.caught < min(FEWEST_CAUGHT, tally.positives / 10)
        return self.aim.rule is not None and not tally.caught

    def _fault(self, tally: Tally) -> str | None:
        if self._catches_too_few(tally):
            return IDLE
        return MISSES if self.miss(tally) else None

    def _gap(self, method: str, leader: str) -> Estimate | None:
        try:
            return None if method == leader else difference(self.summary, [self.dataset], method, leader)
        except NoTest:
            return None

    def _verdict(self, method: str, leader: str, gap: Estimate | None) -> str:
        if gap is None:
            return LEADER if method == leader else UNTESTED
        if gap.times(self.summary.direction).high < 0:
            return BEHIND
        own, best = (self.summary.samples[self.dataset, name] for name in (method, leader))
        gains = self.summary.direction * per_test_set(own.values - best.values, self.about)
        loses_every_fold = len(gains) > 1 and (gains < 0).all()
        return PROBABLY_BEHIND if loses_every_fold or abs(gap.mean) > CLOSE_GAP * abs(best.mean) else CLOSE


def complexity(method: Record) -> int:
    """0 for a linear model of the rows as they are, 1 for one of weighted or sampled rows, and 2 for any other."""
    if (method.get("use") or method["learner"]["use"]) not in LINEAR:
        return 2
    return 1 if "sampler" in method or method.get("class_weight") else 0
