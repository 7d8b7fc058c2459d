"""The pictures of the tests across data sets. Each takes one metric's tests, of a whole run or of some of its parts."""

from collections.abc import Sequence

from imbal.analysis.significance.across_datasets import gains_over
from imbal.analysis.significance.statistics import posterior_samples, region_probabilities
from imbal.report.figures.ranks import Ranks, critical_difference_diagrams
from imbal.report.figures.simplex import Simplex, simplex_plots
from imbal.report.pictures import Picture, PictureCollection
from imbal.tables.runs.significance import Tests

RIVALS_DRAWN = 3
MOST_RIVALS_DRAWN = 24  # on request


def rank_diagrams(tests: Sequence[Tests], collection: PictureCollection) -> Picture:
    diagrams = {}
    for title, test in _by_title(tests).items():
        assert test.across
        means = {test.name_of(method): rank for method, rank in test.across.mean_ranks.items()}
        diagrams[title] = Ranks(means, test.across.critical_difference)
    caption = (
        f"Mean ranks by {_subject(tests)}. A bar joins methods that differ by less than the critical difference (CD) "
        "of Nemenyi's test at the 5% level."
    )
    return collection.add(f"ranks-{tests[0].summary.metric}", caption, critical_difference_diagrams, lambda: diagrams)


def posterior_plots(tests: Sequence[Tests], collection: PictureCollection, detail: bool) -> Picture:
    """The control against its best-ranked rivals or, in detail, against all."""
    most = MOST_RIVALS_DRAWN if detail else RIVALS_DRAWN
    is_cut = any(len(test.across.against_control) > most for test in tests if test.across)
    rivals = f"the {most} best-ranked other methods" if is_cut else "each other method"
    caption = (
        f"The posterior of the Bayesian signed-rank test by {_subject(tests)}, against {rivals}. "
        "A corner gives the probability that its method is better, or that the difference lies in the region of "
        f"practical equivalence (ROPE), ±{tests[0].rope:g}."
    )

    def simplexes() -> dict[str, list[Simplex]]:
        return {title: _simplexes(test, most) for title, test in _by_title(tests).items()}

    return collection.add(f"simplex-{tests[0].summary.metric}", caption, simplex_plots, simplexes)


def _simplexes(test: Tests, most: int) -> list[Simplex]:
    assert test.across
    control = test.across.control
    rivals = [rival.method for rival in test.across.against_control[:most]]
    posteriors = posterior_samples(gains_over(test.summary, control, rivals), test.rope)
    return [
        Simplex(test.name_of(rival), test.name_of(control), samples, region_probabilities(samples))
        for rival, samples in zip(rivals, posteriors, strict=True)
    ]


def _by_title(tests: Sequence[Tests]) -> dict[str, Tests]:
    """The tests by the title of their panel. One alone has none, as its caption names it."""
    return {"": tests[0]} if len(tests) == 1 else {test.part_name: test for test in tests}


def _subject(tests: Sequence[Tests]) -> str:
    first = tests[0]
    counts = {len(test.summary.datasets) for test in tests}
    datasets = f" on {counts.pop()} data sets" if len(counts) == 1 else ""
    if len(tests) == 1:
        return first.title + datasets
    return f"{first.summary.title}{datasets}, for each {first.part_axis}"
