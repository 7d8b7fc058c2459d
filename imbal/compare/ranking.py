"""A comparison's methods in a table, best first."""

import math
from collections.abc import Iterator

import numpy as np

from imbal.analysis.measuring import measure_of
from imbal.compare.advice import UNTESTED, Advice, Standing
from imbal.compare.panel import BASELINE
from imbal.compare.stored import Race
from imbal.compare.tally import Tally
from imbal.errors import counted
from imbal.results.pooling import POOLED
from imbal.tables.blocks import Box, Table, boxes, sentences
from imbal.tables.footnotes import Footnotes

FLAG_NONE = "Flag none"
FLAG_ALL = "Flag all"
COUNTS = {"flagged": "Flagged", "caught": "Caught"}


def ranking(advice: Advice, race: Race | None = None) -> Table:
    """The table. Only failures and the best method get footnotes: `imbal table` has those of the others."""
    names = columns(advice)
    ranked = [standing.method for standing in advice.standings]
    failed = [method for method in advice.methods if not advice.run.is_whole(advice.dataset, method)]
    noted = [*failed, advice.best.method] if advice.best else failed
    notes = Footnotes(advice.run, noted, [advice.dataset])

    def row(method: str, *texts: str) -> list[Box]:
        marks = notes.marks(advice.dataset, method) if method in noted else ()
        return [Box(method, marks=marks), *boxes(*texts)]

    rows = []
    for standing in advice.standings:
        texts = _texts(advice, figures(advice, standing.method))
        rows.append(row(standing.method, *texts, _gap(advice, standing), standing.verdict))
    for method in advice.methods:
        if method not in ranked:
            rows.append(row(method, *["–"] * len(names), "", "failed" if method in failed else "has no such score"))
    for method in race.stopped if race else ():
        rows.append(row(method, *["–"] * len(names), "", "stopped in the race"))
    blind = [boxes(label, *_texts(advice, found), "", "baseline") for label, found in _baselines(advice)]
    titles = [COUNTS.get(name) or measure_of(advice.run, name).title for name in names]
    header = boxes("Method", *titles, "Gap (95% interval)", "Standing")
    legend = sentences(_legend(advice), _on_the_race(advice, race) if race else None)
    return Table(f"Ranked by {aim_text(advice)}", header, rows + blind, legend, notes.texts, footer=len(blind))


def columns(advice: Advice) -> list[str]:
    """The figures to show. What the methods are ranked by comes first."""
    if not _counts_flags(advice):
        return [name for name in advice.run.config.metrics if name != "auc" or not advice.aim.costs]
    shares = ["precision"] if advice.aim.costs else ["precision", "recall"]
    return list(dict.fromkeys([advice.aim.metric, *COUNTS, *shares]))


def _counts_flags(advice: Advice) -> bool:
    return bool(advice.aim.threshold) and len(advice.about.classes) == 2


def figures(advice: Advice, method: str) -> dict[str, float]:
    """A method's figures by column. Those that stand beside counts are worked out from them."""
    tally = advice.tally(method)
    return {
        name: _of_tally(tally, name) if _counts_flags(advice) or name == "cost" else advice.mean(name, method)
        for name in columns(advice)
    }


def _of_tally(tally: Tally, name: str) -> float:
    totals = {"cost": tally.cost, "flagged": tally.flagged, "caught": tally.caught}
    return totals[name] if name in totals else tally.measured(name)


def _baselines(advice: Advice) -> Iterator[tuple[str, dict[str, float]]]:
    if not (_counts_flags(advice) and advice.standings):
        if advice.run.is_whole(advice.dataset, BASELINE):
            yield BASELINE, figures(advice, BASELINE)
        return
    for label, number in ((FLAG_ALL, 1), (FLAG_NONE, 0)):
        tally = advice.standings[0].tally.always(number)
        yield label, {name: _of_tally(tally, name) for name in columns(advice)}


def _texts(advice: Advice, found: dict[str, float]) -> list[str]:
    return [shown(advice, name, value) for name, value in found.items()]


def shown(advice: Advice, name: str, value: float, sign: str = "") -> str:
    if math.isnan(value):
        return "–"
    digits = 0 if name in COUNTS else 3
    if name == "cost":
        digits = _decimals(advice.about.costs or [1.0])
    return f"{value:{sign}z,.{digits}f}"


def _decimals(costs: list[float]) -> int:
    """As many decimals as the costs have, and at most those of three figures."""
    return max(len(np.format_float_positional(cost, 3, fractional=False).partition(".")[2]) for cost in costs)


def gap_of(advice: Advice, standing: Standing) -> tuple[float, float, float]:
    """Its score less the leader's, and the ends of the interval, in the unit of the table. NaN if there is none."""
    if standing.gap is None:
        return math.nan, math.nan, math.nan
    return standing.gap.times(standing.tally.rows if advice.aim.metric == "cost" else 1)[:3]


def _gap(advice: Advice, standing: Standing) -> str:
    texts = [shown(advice, advice.aim.metric, value, "+") for value in gap_of(advice, standing)]
    return "{} ({} to {})".format(*texts) if standing.gap else ""


def aim_text(advice: Advice) -> str:
    """What the methods are ranked by, in words."""
    aim = advice.aim
    if aim.rule:
        return f"{aim.metric}, with {aim.limit_text}"
    if not aim.costs or advice.about.costs is None:
        return advice.summary.title
    classes = advice.about.classes
    cost_columns = advice.about.cost_columns or [None] * len(classes)
    costs = [
        f"{cost:,.10g}" if column is None else f"the row's '{column}'"
        for cost, column in zip(advice.about.costs, cost_columns, strict=True)
    ]
    if len(classes) == 2:
        return f"cost, at {costs[1]} for a missed '{classes[1]}' and {costs[0]} for a false alarm"
    prices = [f"{cost} for a missed '{name}'" for name, cost in zip(classes, costs, strict=True) if cost != "1"]
    if len(prices) < len(classes):
        prices.append("1 for any other miss" if prices else "1 for any miss")
    return f"cost, at {', '.join(prices)}"


def rows_text(advice: Advice, tally: Tally) -> str:
    """The rows that a tally counts, in words."""
    if advice.about.is_weighted:
        return f"the {tally.rows:,.0f} real rows that the test rows stand for"
    return counted(round(tally.rows), "test row")


def _legend(advice: Advice) -> str:
    about = advice.about
    counts = "Counts and costs" if advice.aim.costs else "Counts"
    rows = rows_text(advice, advice.standings[0].tally) if advice.standings else "the test rows"
    is_pooled = advice.summary.average(advice.dataset) == POOLED and not _counts_flags(advice)
    return sentences(
        f"Protocol: {about.protocol_text}.",
        "Scores are of each repeat's pooled predictions." if is_pooled else None,
        f"{counts} are of {rows}." if advice.aim.threshold else None,
        "The gap is to the leader, and its interval is",
        "a paired bootstrap's." if about.fixed_test_set else "a corrected resampled t.",
        "On one test set, a random method takes --repeats 3 to be tested." if _lacks_tests(advice) else None,
    )


def _on_the_race(advice: Advice, race: Race) -> str:
    gaps = [abs(gap) for gap in race.stopped.values()] or [0]
    title = measure_of(advice.run, race.metric).title
    return (
        f"The methods first raced on {race.rows:,} rows, where those that were stopped differed from the leader by "
        f"{min(gaps):.3f} to {max(gaps):.3f} in {title}. To run all, add --no-race."
    )


def _lacks_tests(advice: Advice) -> bool:
    return advice.about.splits == 1 and any(standing.verdict == UNTESTED for standing in advice.standings)
