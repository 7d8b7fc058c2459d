"""The tables and sentences of `imbal evaluate`."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from imbal.analysis.significance.p_values import p_text
from imbal.analysis.significance.statistics import ALPHA, holm
from imbal.datasets.drift.monitor import LARGE_PSI, ColumnDrift, percent
from imbal.errors import counted, listing
from imbal.intervals.estimate import Estimate
from imbal.intervals.influence import FLAGGED, POSITIVE
from imbal.models.monitoring.disparities import COMPARED_RATES
from imbal.models.monitoring.evaluation import PREDICTION, CalibrationCheck, ChallengerTest, Evaluation
from imbal.models.monitoring.goal_metrics import title_of
from imbal.tables.blocks import Block, Table, boxes, sentences

FIGURES_OF_A_SEGMENT = (POSITIVE, "precision", "recall", "auc", "cost", "accuracy", "macro_f1")
NO_FIGURE = "–"
MOST_STABLE_COLUMNS = 30  # that the table of drift lists


def evaluation_blocks(
    evaluations: Mapping[str, Evaluation], tests: Sequence[ChallengerTest], by: str | None
) -> list[Block]:
    """Put the verdicts first, and then the figures, the tests, the gains, the segments and the drift."""
    blocks: list[Block] = [_verdict(name, evaluation) for name, evaluation in evaluations.items()]
    labelled = {name: evaluation for name, evaluation in evaluations.items() if evaluation.has_labels}
    if labelled:
        blocks.append(_figures(labelled))
    if tests:
        blocks.append(_paired_tests(tests, next(iter(evaluations))))
    for name, evaluation in evaluations.items():
        blocks.extend(_gains(name, evaluation))
        if by:
            blocks.append(_segments(name, evaluation, by))
        if by and FLAGGED in evaluation.overall.figures:
            blocks.append(_flags(name, evaluation, by))
        if evaluation.column_drift:
            blocks.append(_drift(name, evaluation.column_drift))
    return blocks


def evaluation_records(evaluations: Mapping[str, Evaluation], tests: Sequence[ChallengerTest]) -> dict[str, Any]:
    """Give the same for JSON."""
    records = [
        {"model": each.model, "figure": each.figure, **each.gap._asdict(), "p_holm": p, "verdict": _outcome(each, p)}
        for each, p in zip(tests, _adjusted(tests), strict=True)
    ]
    models = [{"model": name} | evaluation.to_record() for name, evaluation in evaluations.items()]
    return {"models": models, "tests": records}


def _verdict(name: str, evaluation: Evaluation) -> str:
    overall = evaluation.overall
    if not evaluation.has_labels:
        text = f"{name} on {counted(overall.rows, 'row')} without labels: only the drift can be measured."
        return sentences(text, _on_drift(evaluation.column_drift) or "None was found." * bool(evaluation.column_drift))
    on_goal = f"its goal of {evaluation.goal} is {overall.verdict}" if evaluation.goal else "it has no goal to break"
    text = f"{name} on {counted(overall.rows, 'row')}: {on_goal}."
    broken_in = [segment for segment, performance in evaluation.by_segment.items() if performance.verdict == "broken"]
    return sentences(
        text,
        f"It is broken in {counted(len(broken_in), 'segment')}." if broken_in else None,
        _on_calibration(overall.calibration) if overall.calibration and overall.calibration.fault else None,
        _on_drift(evaluation.column_drift),
    )


def _on_drift(drift: Sequence[ColumnDrift]) -> str | None:
    names = ["the prediction" if each.column is None else f"'{each.column}'" for each in drift if each.has_drifted]
    return f"There is drift in {listing(names)}." if names else None


def _on_calibration(calibration: CalibrationCheck) -> str:
    rate, low, high = map(percent, calibration.rate)
    expected = percent(calibration.mean_score)
    shares = f"they expect {expected} of the rows to be positive, and {rate} are ({low} to {high})"
    if calibration.fault == "uneven":
        return f"Its scores are miscalibrated in some tenths, though not on average: {shares}."
    return f"Its scores are {calibration.fault or 'not clearly off'} on average: {shares}."


def _number(value: float, digits: int = 3) -> str:
    if not math.isfinite(value):
        return NO_FIGURE
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.{digits}f}"


def _p_value(p: float) -> str:
    return NO_FIGURE if math.isnan(p) else p_text(p)


def with_interval(figure: Estimate | None, digits: int = 3) -> str:
    if figure is None:
        return NO_FIGURE
    value, low, high = (_number(end, digits) for end in figure)
    return f"{value} ({low} to {high})"


def _figures(evaluations: Mapping[str, Evaluation]) -> Table:
    columns = []
    for name, evaluation in evaluations.items():
        columns.append((name if len(evaluations) > 1 else "These rows", evaluation.overall.figures))
        if evaluation.promised:
            columns.append(("Its promise" if len(evaluations) > 1 else "Promised", evaluation.promised))
    names = dict.fromkeys(name for evaluation in evaluations.values() for name in evaluation.overall.figures)
    rows = [boxes(title_of(name), *(with_interval(of.get(name)) for _, of in columns)) for name in names]
    has_promise = len(columns) > len(evaluations)
    legend = sentences(
        "In brackets are 95% intervals.", "A promise is of the rows held out at the fit." if has_promise else None
    )
    has_seen = any(evaluation.is_training_data for evaluation in evaluations.values())
    title = "Figures, on rows that were trained on" if has_seen else "Figures"
    return Table(title, boxes("Figure", *(heading for heading, _ in columns)), rows, legend)


def _adjusted(tests: Sequence[ChallengerTest]) -> list[float]:
    """Adjust each figure's p for the number of challengers."""
    adjusted: dict[tuple[str, str], float] = {}
    for figure in {each.figure for each in tests}:
        tested = [each for each in tests if each.figure == figure and not math.isnan(each.gap.p)]
        p_values = holm([each.gap.p for each in tested]) if tested else []
        adjusted |= {(each.model, figure): p for each, p in zip(tested, p_values, strict=True)}
    return [adjusted.get((each.model, each.figure), math.nan) for each in tests]


def _outcome(test: ChallengerTest, p: float) -> str:
    if test.breaks_the_limit:
        return "breaks the goal"
    if math.isnan(p):
        return "no test"
    if p > ALPHA:
        return "too close to call"
    return "better" if test.gain > 0 else "worse"


def _paired_tests(tests: Sequence[ChallengerTest], first: str) -> Table:
    rows = []
    for each, p in zip(tests, _adjusted(tests), strict=True):
        gap = with_interval(Estimate(*each.gap[:3]))
        rows.append(boxes(each.model, title_of(each.figure), gap, _p_value(p), _outcome(each, p)))
    legend = "Each gap is the challenger's figure less the first model's, on the same rows. The first figure decides."
    return Table(f"Against {first}", boxes("Challenger", "Figure", "Gap", "p", "Verdict"), rows, legend, stubs=2)


def _gains(name: str, evaluation: Evaluation) -> Iterator[Table]:
    if not evaluation.overall.gains:
        return
    header = boxes("Tenth", "Lowest score", "Mean score", "Share positive", "Lift", "Recall so far", "Precision so far")
    rows = [
        boxes(
            number,
            *map(_number, (band.lowest_score, band.mean_score, band.rate)),
            NO_FIGURE if math.isnan(band.lift) else f"{band.lift:.2f}",
            *map(_number, (band.recall, band.precision)),
        )
        for number, band in enumerate(evaluation.overall.gains, 1)
    ]
    calibration = evaluation.overall.calibration
    legend = sentences(
        "The rows go from the highest scores down.",
        _on_calibration(calibration) if calibration and not calibration.fault else None,
    )
    yield Table(f"Gains and calibration of {name}", header, rows, legend)


def _segments(name: str, evaluation: Evaluation, by: str) -> Table:
    overall = evaluation.overall
    names = [figure for figure in overall.figures if figure in FIGURES_OF_A_SEGMENT]
    with_intervals = [figure for figure in names if figure != POSITIVE][:2]
    header = [by, "Rows", *map(title_of, names)]
    header += ["Mean score"] * bool(overall.calibration) + ["Goal"] * bool(overall.verdict)
    rows = []
    for segment, performance in evaluation.by_segment.items():
        texts = [segment, f"{performance.rows:,}"]
        for figure in names:
            found = performance.figures.get(figure)
            texts.append(with_interval(found) if figure in with_intervals or not found else _number(found.value))
        texts += [_number(performance.calibration.mean_score)] if performance.calibration else []
        rows.append(boxes(*texts, *filter(None, [performance.verdict])))
    return Table(f"{name} by {by}", boxes(*header), rows, "--format json has every interval, and each segment's gains.")


def _flags(name: str, evaluation: Evaluation, by: str) -> Table:
    rows = []
    for segment, performance in evaluation.by_segment.items():
        texts = [segment]
        for rate in COMPARED_RATES:
            ratio = "1" if segment == evaluation.largest_segment else with_interval(performance.ratios.get(rate), 2)
            texts += [with_interval(performance.figures.get(rate)), ratio]
        rows.append(boxes(*texts))
    header = [by, *(title for rate in COMPARED_RATES for title in (title_of(rate), "Ratio"))]
    legend = (
        f"A ratio is to the largest segment, '{evaluation.largest_segment}'. The false-positive rate is the share "
        "flagged of the rows that are not positive."
    )
    return Table(f"Flags of {name} by {by}", boxes(*header), rows, legend)


def _drift(name: str, drift: Sequence[ColumnDrift]) -> Table:
    shown = drift[: sum(each.has_drifted for each in drift) + MOST_STABLE_COLUMNS]
    rows = [
        boxes(
            each.column or PREDICTION,
            f"{each.psi:.3f}",
            _p_value(each.p),
            f"{each.values} in {percent(each.share)}, against {percent(each.training_share)}"
            if each.has_drifted
            else "no",
        )
        for each in shown
    ]
    legend = sentences(
        f"PSI is the population stability index against the training rows. {LARGE_PSI} is much, but a small "
        "sample reaches that by chance, so p must be low too.",
        f"--format json has all {len(drift):,} columns." if len(shown) < len(drift) else None,
    )
    return Table(f"Drift for {name}", boxes("Column", "PSI", "p", "Drift"), rows, legend)
