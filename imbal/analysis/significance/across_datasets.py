"""The tests of methods across data sets, in which each data set counts once."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from imbal.analysis.significance import statistics
from imbal.analysis.significance.p_values import p_statement
from imbal.analysis.significance.statistics import ALPHA, Friedman, bayesian_signed_rank
from imbal.analysis.summaries.summary import Ranked
from imbal.errors import counted, listing
from imbal.intervals.estimate import Difference

ROPE = 0.01  # the usual region of practical equivalence


class WilcoxonTest(NamedTuple):
    """`method` against `other`, by Wilcoxon's test. Wins and R+ are the first one's gains."""

    method: str
    other: str
    wins: int
    ties: int
    losses: int
    difference: float
    p: float
    p_holm: float
    r_plus: float
    r_minus: float


class AgainstControl(NamedTuple):
    """A method's mean rank against the control's."""

    method: str
    z: float  # positive where the method ranks worse
    p: float
    p_holm: float


class Posterior(NamedTuple):
    """How probable it is that a method is better than the control, practically equivalent, or worse."""

    method: str
    better: float
    equivalent: float
    worse: float


@dataclass(frozen=True)
class AcrossDatasets:
    why: str
    mean_ranks: dict[str, float]
    friedman: Friedman
    critical_difference: float
    pairs: list[WilcoxonTest]
    left_out: list[str]
    caution: str | None
    conclusion: str
    control: str  # the baseline, or else the leader
    against_control: list[AgainstControl]


def across(summary: Ranked, baseline: str | None = None) -> AcrossDatasets | None:
    """The tests across data sets, or None unless two methods are ranked on each of two."""
    summary = summary.including(baseline)
    ranks = summary.mean_ranks
    datasets = len(summary.datasets)
    if len(ranks) < 2 or datasets < 2:
        return None
    control = baseline if baseline in ranks else next(iter(ranks))
    with_control = [(method, control) for method in ranks if method != control]
    pairs = _pairs(summary, with_control if control == baseline else list(combinations(ranks, 2)))
    friedman = statistics.friedman(summary.complete_ranks.to_numpy().T)
    critical = statistics.critical_difference(len(ranks), datasets)
    return AcrossDatasets(
        why=summary.why_means_count,
        mean_ranks=ranks,
        friedman=friedman,
        critical_difference=critical,
        pairs=pairs,
        left_out=[method for method in summary.methods if method not in ranks],
        caution=_caution(datasets, len(pairs)),
        conclusion=_on_the_ranks(ranks, friedman, critical, datasets),
        control=control,
        against_control=_against_control(ranks, control, datasets),
    )


def bayesian_tests(summary: Ranked, test: AcrossDatasets, rope: float = ROPE) -> list[Posterior]:
    """The Bayesian signed-rank test of each method against the control."""
    others = [method for method in test.mean_ranks if method != test.control]
    probabilities = bayesian_signed_rank(gains_over(summary, test.control, others), rope)
    return [Posterior(method, *shares) for method, shares in zip(others, probabilities, strict=True)]


def gains_over(summary: Ranked, control: str, methods: list[str]) -> np.ndarray:
    """Each method's gain over the control on each data set."""
    means = summary.including(control).complete
    return summary.direction * (means.loc[methods] - means.loc[control]).to_numpy()


def median_gain(gains: np.ndarray) -> Difference:
    """Estimate the median gain over data sets as Hodges and Lehmann do, with the exact interval of Wilcoxon's test.

    The interval holds the gains that the test would not reject. It takes at least `datasets_needed(1)` data sets.
    """
    means_of_pairs = _walsh_averages(gains)
    chance_of_rank_sum = statistics.rank_sum_distribution(np.arange(1, len(gains) + 1))
    cut = int((chance_of_rank_sum.cumsum() <= ALPHA / 2).sum())
    low = float(means_of_pairs[cut - 1])
    high = float(means_of_pairs[-cut])
    return Difference(hodges_lehmann(gains), low, high, statistics.wilcoxon(gains).p)


def hodges_lehmann(gains: np.ndarray) -> float:
    return float(np.median(_walsh_averages(gains)))


def _walsh_averages(gains: np.ndarray) -> np.ndarray:
    """The means of all pairs, in rising order."""
    first, second = np.triu_indices(len(gains))
    return np.sort((gains[first] + gains[second]) / 2).round(10)


def wins_ties_losses(gains: np.ndarray) -> tuple[int, int, int]:
    return int((gains > 0).sum()), int((gains == 0).sum()), int((gains < 0).sum())


def _pairs(summary: Ranked, names: Sequence[tuple[str, str]]) -> list[WilcoxonTest]:
    means = dict(zip(summary.complete.index, summary.complete.to_numpy(), strict=True))
    gaps = [means[first] - means[second] for first, second in names]
    tests = [statistics.wilcoxon(summary.direction * gap) for gap in gaps]
    adjusted = statistics.holm([test.p for test in tests])
    pairs = []
    for pair, gap, test, p_holm in zip(names, gaps, tests, adjusted, strict=True):
        outcomes = wins_ties_losses(summary.direction * gap)
        pairs.append(WilcoxonTest(*pair, *outcomes, float(gap.mean()), test.p, p_holm, test.r_plus, test.r_minus))
    return pairs


def _against_control(ranks: dict[str, float], control: str, datasets: int) -> list[AgainstControl]:
    others = [method for method in ranks if method != control]
    tests = [statistics.rank_test(ranks[method] - ranks[control], len(ranks), datasets) for method in others]
    adjusted = statistics.holm([p for _, p in tests])
    return [AgainstControl(method, *test, p) for method, test, p in zip(others, tests, adjusted, strict=True)]


def _caution(datasets: int, comparisons: int) -> str | None:
    needed = statistics.datasets_needed(comparisons)
    needed_alone = statistics.datasets_needed(1)
    if datasets >= needed:
        return None
    caution = f"Pairwise Wilcoxon cannot reach significance on {datasets} data sets: it needs at least {needed_alone}"
    if needed > needed_alone:
        caution += f", and {needed} with Holm's correction for {counted(comparisons, 'comparison')}"
    return caution + "."


def _on_the_ranks(ranks: dict[str, float], friedman: Friedman, critical: float, datasets: int) -> str:
    (leader, best), *others = ranks.items()
    has = "shares" if others[0][1] == best else "has"
    lead = f"{leader} {has} the best mean rank over {datasets} data sets ({best:.2f})"
    p = friedman.permutation_p or friedman.p
    if p >= ALPHA:
        return f"{lead}, but Friedman's test finds no significant difference among the methods ({p_statement(p)})."
    close = [method for method, rank in others if rank - best <= critical]
    if close:
        return f"{lead}, but is within Nemenyi's critical difference ({critical:.2f}) of {listing(close, most=5)}."
    return f"{lead}, and leads every other method by more than Nemenyi's critical difference ({critical:.2f})."
