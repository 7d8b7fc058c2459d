"""The arrows that mark a significant difference from a baseline."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from imbal.analysis.summary import Summary
from imbal.tables.blocks import sentences

BETTER, WORSE = "↑", "↓"


class Signs(NamedTuple):
    at: dict[tuple[str | None, str], str]  # by data set and method; the data set is None for the test across them
    cautions: Sequence[str] = ()
    baseline: str | None = None
    tests: Sequence[str] = ()


def meaning_of(signs: Collection[Signs]) -> str:
    """One legend for all the signs of a table."""
    tests = dict.fromkeys(test for found in signs for test in found.tests)
    baselines = " or ".join(dict.fromkeys(str(found.baseline) for found in signs if found.tests))
    meaning = f"{BETTER} and {WORSE}: better and worse than {baselines} at Holm's p < 0.05 ({'; '.join(tests)})."
    return sentences(meaning if tests else None, *(caution for found in signs for caution in found.cautions))


def signs_against(summary: Summary, baseline: str) -> Signs:
    from imbal.analysis.across import across  # scipy's statistics take long to import
    from imbal.analysis.statistics import ALPHA
    from imbal.analysis.within import within

    tests = [within(summary, dataset, baseline) for dataset in summary.datasets]
    gains: dict[tuple[str | None, str], float] = {
        (test.dataset, gap.method): summary.direction * gap.difference
        for test in tests
        for gap in test.gaps
        if gap.p_holm < ALPHA
    }
    names = sorted({test.test for test in tests if test.test})
    cautions = [f"{test.dataset}: {test.why}" for test in tests if not test.test]
    if (overall := across(summary, baseline)) and overall.control == baseline:
        gains |= {(None, pair.method): pair.r_plus - pair.r_minus for pair in overall.pairs if pair.p_holm < ALPHA}
        names.append("for the mean rank, Wilcoxon over the data sets")
        cautions += [overall.caution] if overall.caution else []
    signs = {key: BETTER if gain > 0 else WORSE for key, gain in gains.items()}
    return Signs(signs, cautions, baseline, names)
