"""A comparison's methods in a table, best first."""

import math
from collections.abc import Iterator

import numpy as np

from imbal.analysis.measuring import measure_of
from imbal.compare.advice import Advice, Standing, Tally
from imbal.compare.record import BASELINE
from imbal.errors import counted
from imbal.tables.blocks import Box, Table, boxes, sentences
from imbal.tables.footnotes import Footnotes

FLAG_NONE, FLAG_ALL = "Flag none", "Flag all"
COUNTS = {"flagged": "Flagged", "caught": "Caught"}


def ranking(advice: Advice) -> Table:
    """Only failures and the recommended method get footnotes. `imbal table` has those of the others."""
    names, ranked = columns(advice), [standing.method for standing in advice.standings]
    failed = [method for method in advice.methods if not advice.run.is_whole(advice.dataset, method)]
    noted = failed + ([advice.recommended.method] if advice.recommended else [])
    notes = Footnotes(advice.run, noted, [advice.dataset])
    rows = [
        boxes(each.method, *_texts(advice, figures(advice, each.method)), _gap(advice, each), each.verdict)
        for each in advice.standings
    ]
    for method in (method for method in advice.methods if method not in ranked):
        rows.append(boxes(method, *["–"] * len(names), "", "failed" if method in failed else "has no such score"))
    for row in (row for row in rows if row[0].text in noted):
        row[0] = Box(row[0].text, marks=notes.marks(advice.dataset, row[0].text))
    blind = [boxes(label, *_texts(advice, found), "", "baseline") for label, found in _baselines(advice)]
    titles = [COUNTS.get(name) or measure_of(advice.run, name).title for name in names]
    header = boxes("Method", *titles, "Gap (95% interval)", "Standing")
    return Table(f"Ranked by {aim_text(advice)}", header, rows + blind, _legend(advice), notes.texts, footer=len(blind))


def columns(advice: Advice) -> list[str]:
    """What the methods are ranked by comes first."""
    if not _counts_flags(advice):
        return [name for name in advice.run.config["metrics"] if name != "auc" or not advice.aim.costs]
    return list(dict.fromkeys([advice.aim.metric, *COUNTS, "precision", *([] if advice.aim.costs else ["recall"])]))


def _counts_flags(advice: Advice) -> bool:
    return bool(advice.aim.threshold) and len(advice.about["classes"]) == 2


def figures(advice: Advice, method: str) -> dict[str, float]:
    """By column. What stands beside counts is worked out from them, but for a score that ranks."""
    tally, means = advice.tally(method), [name for name in columns(advice) if name not in (*COUNTS, "cost")]
    if _counts_flags(advice):
        means = [name for name in means if name == advice.aim.metric]
    return {name: advice.mean(name, method) if name in means else _of_tally(tally, name) for name in columns(advice)}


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
    digits = _decimals(advice.about["costs"]) if name == "cost" else 0 if name in COUNTS else 3
    return f"{value:{sign}z,.{digits}f}"


def _decimals(costs: list[float]) -> int:
    """As many as the costs have, and at most those of three figures."""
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
    aim, classes, costs = advice.aim, advice.about["classes"], advice.about["costs"]
    if aim.rule:
        return f"{aim.metric}, with {limit_text(advice)}"
    if not aim.costs:
        return advice.summary.title
    if len(classes) == 2:
        return f"cost, at {costs[1]:,.10g} for a missed '{classes[1]}' and {costs[0]:,.10g} for a false alarm"
    named = [f"{cost:,.10g} for a missed '{name}'" for name, cost in zip(classes, costs, strict=True) if cost != 1]
    others = [f"1 for any {'other ' if named else ''}miss"] if len(named) < len(classes) else []
    return f"cost, at {', '.join(named + others)}"


def limit_text(advice: Advice) -> str:
    aim = advice.aim
    if aim.rule == "budget":
        return f"at most {100 * aim.level:g}% of the rows flagged"
    return f"a {aim.rule} of at least {aim.level:g}"


def _legend(advice: Advice) -> str:
    about = advice.about
    counts = "Counts and costs" if advice.aim.costs else "Counts"
    rows = counted(round(advice.standings[0].tally.rows), "test row") if advice.standings else "the test rows"
    return sentences(
        f"Protocol: {about['protocol_text']}.",
        f"{counts} are of {rows}." if advice.aim.threshold else None,
        "The gap is to the leader, and its interval is",
        "a paired bootstrap's." if about["fixed_test_set"] else "a corrected resampled t.",
    )
