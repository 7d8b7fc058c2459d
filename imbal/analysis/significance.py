"""Choose the test that fits the results, apply it, and say why."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from imbal.analysis import statistics
from imbal.analysis.statistics import ALPHA, Estimate, Friedman
from imbal.analysis.summary import Summary
from imbal.errors import counted, listing
from imbal.results.bootstrap import SAMPLES
from imbal.results.run import NoPredictions, TooFewGroups


class Gap(NamedTuple):
    """A method's mean less the reference's, within a data set."""

    method: str
    difference: float
    low: float
    high: float
    p: float
    p_holm: float


class Pair(NamedTuple):
    """`method` against `other`, across data sets."""

    method: str
    other: str
    wins: int
    ties: int
    losses: int
    difference: float
    p: float
    p_holm: float


@dataclass(frozen=True)
class Within:
    dataset: str
    why: str
    test: str | None = None
    reference: str | None = None
    gaps: list[Gap] = field(default_factory=list)
    conclusion: str = ""


@dataclass(frozen=True)
class Across:
    why: str
    mean_ranks: dict[str, float]
    friedman: Friedman
    critical_difference: float
    pairs: list[Pair]
    left_out: list[str]
    caution: str | None
    conclusion: str


def difference(summary: Summary, datasets: Sequence[str], first: str, second: str) -> Estimate | None:
    """The first method's lead over the second, averaged over data sets on which both are whole.

    None for several data sets with a fixed test set among them: no test here covers that.
    """
    abouts = [summary.experiment.datasets[name] for name in datasets]
    pairs = [(summary.entries[name, first], summary.entries[name, second]) for name in datasets]
    if not any(about["fixed_test_set"] for about in abouts):
        gaps = [_per_test_set(a.values - b.values, about) for (a, b), about in zip(pairs, abouts, strict=True)]
        overlaps = [about["test_rows"] / about["train_rows"] for about in abouts]
        return statistics.corrected_t(list(zip(gaps, overlaps, strict=True)))
    if len(datasets) > 1:
        return None
    [(a, b)] = pairs
    if a.method == b.method:
        return Estimate(0.0, 0.0, 0.0, 1.0)
    stored = summary.experiment.bootstrap(datasets[0], summary.metric)["pairs"]
    if b.method in stored.get(a.method, {}):
        return Estimate(a.mean - b.mean, *stored[a.method][b.method])
    low, high, p = stored[b.method][a.method]
    return Estimate(a.mean - b.mean, -high, -low, p)


def _per_test_set(values: np.ndarray, about: dict[str, Any]) -> np.ndarray:
    """Repeats of one split differ only in the seed, so they count once."""
    sets = about.get("test_set_of_split")
    return values if sets is None else np.bincount(sets, values) / np.bincount(sets)


def within(summary: Summary, dataset: str, baseline: str | None = None) -> Within:
    """Each method against the baseline, or else against the leader."""
    ranks = summary.including(baseline).ranks(dataset)
    if baseline and baseline not in ranks:
        return Within(dataset, f"No test: {baseline} is not ranked here, as it failed, did not run or is derived.")
    if len(ranks) < 2:
        return Within(dataset, "No test: fewer than two methods are ranked here.")
    order = sorted(ranks, key=ranks.__getitem__)
    reference = baseline or order[0]
    others = [method for method in order if method != reference]
    try:
        estimates: list[Any] = [difference(summary, [dataset], method, reference) for method in others]
    except (NoPredictions, TooFewGroups) as error:
        return Within(dataset, f"No test: one fixed test set needs a bootstrap of the predictions. {error}")
    adjusted = statistics.holm([estimate.p for estimate in estimates])
    gaps = [Gap(m, e.mean, e.low, e.high, e.p, p) for m, e, p in zip(others, estimates, adjusted, strict=True)]
    test, why = _test_within(
        summary.experiment.datasets[dataset], summary.entries[dataset, reference].values, len(gaps)
    )
    conclusion = _against_baseline(reference, gaps) if baseline else _on_the_leader(reference, gaps)
    return Within(dataset, why, test, reference, gaps, conclusion)


def _test_within(about: dict[str, Any], values: np.ndarray, comparisons: int) -> tuple[str, str]:
    if about["fixed_test_set"]:
        units = "groups" if "test_groups" in about else "rows"
        why = f"There is one fixed test set, so its {units} are resampled {SAMPLES:,} times, alike for all methods."
        beyond = 2 * comparisons / (SAMPLES + 1) >= ALPHA
        return (
            "paired bootstrap",
            why + beyond * " So many comparisons cannot reach significance: name fewer methods.",
        )
    splits = len(_per_test_set(values, about))
    why = f"The {splits} splits share training rows, so the t-test has Nadeau and Bengio's correction."
    why += (splits < len(values)) * " Repeats of one split count once, with their mean."
    return "corrected resampled t-test", why + (splits < 5) * " So few splits can show only a very large difference."


def _on_the_leader(leader: str, gaps: list[Gap]) -> str:
    if not (close := [gap.method for gap in gaps if gap.p_holm >= ALPHA]):
        return f"{leader} leads, and is significantly ahead of every other method."
    place = "shares first place" if gaps[0].difference == 0 else "leads"
    return f"{leader} {place}, but is not significantly ahead of {listing(close, most=5)}."


def _against_baseline(baseline: str, gaps: list[Gap]) -> str:
    signs = [gap.difference > 0 for gap in gaps if gap.p_holm < ALPHA]
    tally = f"{signs.count(True)} significantly better, {signs.count(False)} significantly worse"
    return f"Against {baseline}: {tally}, {len(gaps) - len(signs)} not told apart."


def across(summary: Summary, baseline: str | None = None) -> Across | None:
    """None unless two methods are ranked on each of two data sets."""
    summary = summary.including(baseline)
    means, ranks = summary.complete, summary.mean_ranks.sort_values(kind="stable")
    k, n = means.shape
    if k < 2 or n < 2:
        return None
    against = [(method, baseline) for method in ranks.index if method != baseline]
    names = against if baseline in ranks else list(combinations(ranks.index, 2))
    gaps = [means.loc[first].to_numpy() - means.loc[second].to_numpy() for first, second in names]
    p_values = [statistics.wilcoxon(gap) for gap in gaps]
    pairs = [
        Pair(a, str(b), int((g > 0).sum()), int((g == 0).sum()), int((g < 0).sum()), float(g.mean()), p, p_holm)
        for (a, b), g, p, p_holm in zip(names, gaps, p_values, statistics.holm(p_values), strict=True)
    ]
    friedman = statistics.friedman(means.rank(ascending=False).to_numpy().T)
    critical = statistics.critical_difference(k, n)
    why = f"Folds are not independent, so each of the {n} data sets counts once, with its mean."
    left_out = [method for method in summary.methods if method not in ranks]
    conclusion = _on_the_ranks(ranks.to_dict(), friedman, critical, n)
    return Across(why, ranks.to_dict(), friedman, critical, pairs, left_out, _caution(n, len(pairs)), conclusion)


def _caution(datasets: int, comparisons: int) -> str | None:
    if datasets >= (needed := statistics.datasets_needed(comparisons)):
        return None
    corrected = f", and {needed} with Holm's correction for {counted(comparisons, 'comparison')}" * (needed > 6)
    return f"Pairwise Wilcoxon cannot reach significance on {datasets} data sets: it needs at least 6{corrected}."


def _on_the_ranks(ranks: dict[str, float], friedman: Friedman, critical: float, datasets: int) -> str:
    (leader, best), *others = ranks.items()
    has = "shares" if others[0][1] == best else "has"
    lead = f"{leader} {has} the best mean rank over {datasets} data sets ({best:.2f})"
    if (p := friedman.permutation_p or friedman.p) >= ALPHA:
        return f"{lead}, but Friedman's test finds no significant difference among the methods (p = {p:.2g})."
    if close := [method for method, rank in others if rank - best <= critical]:
        return f"{lead}, but is within Nemenyi's critical difference ({critical:.2f}) of {listing(close, most=5)}."
    return f"{lead}, and leads every other method by more than Nemenyi's critical difference ({critical:.2f})."
