"""What qualifies a score: a significant difference from a baseline, a probable leak, and how it was averaged."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from imbal.analysis.summaries.summary import Summary
from imbal.errors import listing
from imbal.messages.notes import Note
from imbal.messages.questions import SYNTHETIC_ROWS
from imbal.results.measures import TYPE_RECALLS
from imbal.results.pooling import FOLDS, POOLED
from imbal.results.run import Run
from imbal.tables.blocks import sentences

BETTER = "↑"
WORSE = "↓"
LEAK = "!"


class SignificanceMarks(NamedTuple):
    at: dict[tuple[str | None, str], str]  # by data set and method; the data set is None for the test across them
    cautions: Sequence[str] = ()
    baseline: str | None = None
    tests: Sequence[str] = ()


def significance_legend(signs: Collection[SignificanceMarks]) -> str:
    """One legend for all the signs of a table."""
    tests = dict.fromkeys(test for found in signs for test in found.tests)
    baselines = " or ".join(dict.fromkeys(str(found.baseline) for found in signs if found.tests))
    meaning = f"{BETTER} and {WORSE}: better and worse than {baselines} at Holm's p < 0.05 ({'; '.join(tests)})."
    return sentences(meaning if tests else None, *(caution for found in signs for caution in found.cautions))


def significance_marks(summary: Summary, baseline: str) -> SignificanceMarks:
    from imbal.analysis.significance.across_datasets import across  # scipy's statistics take long to import
    from imbal.analysis.significance.statistics import ALPHA
    from imbal.analysis.significance.within_dataset import untested_notes, within

    tests = [within(summary, dataset, baseline) for dataset in summary.datasets]
    gains: dict[tuple[str | None, str], float] = {
        (test.dataset, gap.method): summary.direction * gap.difference
        for test in tests
        for gap in test.gaps
        if gap.p_holm < ALPHA
    }
    names = sorted({test.test for test in tests if test.test})
    cautions = untested_notes(tests)
    overall = across(summary, baseline)
    if overall and overall.control == baseline:
        gains |= {(None, pair.method): pair.r_plus - pair.r_minus for pair in overall.pairs if pair.p_holm < ALPHA}
        names.append("for the mean rank, Wilcoxon over the data sets")
        cautions += [overall.caution] if overall.caution else []
    signs = {key: BETTER if gain > 0 else WORSE for key, gain in gains.items()}
    return SignificanceMarks(signs, cautions, baseline, names)


def leak_note(run: Run, datasets: Iterable[str]) -> str:
    """The footnote on the scores of data sets with a probable leak, or nothing."""
    leaks = {name: run.leaks(name) for name in datasets}
    oversampled = [name for name in leaks if SYNTHETIC_ROWS in leaks[name]]
    columns = {name: [f"'{column}'" for column in found if column != SYNTHETIC_ROWS] for name, found in leaks.items()}
    places = "; ".join(f"{listing(leaking)} in {name}" for name, leaking in columns.items() if leaking)
    on_columns = Note.advising(
        f"Probably too good, as the class seems to leak into {places}.",
        "Name such a column in `drop` or `group`, or in `allow` if it is known before the class is.",
    )
    on_rows = Note.advising(
        f"Probably too good, as {listing(oversampled)} seems to have been over-sampled beforehand.",
        "Use the original file, or add `synthetic_rows: drop`.",
    )
    return sentences(on_columns if places else None, on_rows if oversampled else None)


def averaging_note(summaries: Sequence[Summary]) -> str:
    """Where the folds of a repeat were pooled, and where they should have been. All are of the same data sets."""
    summaries = [summary for summary in summaries if summary.metric not in TYPE_RECALLS]  # which have their own note
    if not summaries:
        return ""
    run = summaries[0].run
    datasets = summaries[0].datasets
    pooled = [name for name in datasets if run.pools(name) and any(s.average(name) == POOLED for s in summaries)]
    lacking = [summary.title for summary in summaries if any(map(summary.lacks_pooled_scores, datasets))]
    alone = [summary.title for summary in summaries if any(map(summary.is_pooled_alone, datasets))]
    apart = [name for name in datasets if run.folds(name) > 1 and any(s.average(name) == FOLDS for s in summaries)]
    apart = [name for name in apart if not run.pools(name)]
    parts = []
    if pooled:
        where = "" if pooled == datasets else f" on {listing(pooled, most=5)}, which counts as one split"
        parts.append(f"Each repeat's folds are pooled{where}.")
    if apart and (pooled or any(len(run.datasets[name].classes) > 2 for name in apart)):
        parts.append(f"{'Elsewhere, each' if pooled else 'Each'} fold is scored by itself.")
    if alone:
        parts.append(f"Pooled over each repeat's folds: {listing(alone)}.")
    if lacking:
        finding = f"Scored fold by fold, as this folder has too little to pool it: {listing(lacking)}."
        parts.append(Note.advising(finding, "Run its config again."))
    return sentences(*parts)
