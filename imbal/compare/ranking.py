"""A comparison's methods in a table, best first."""

import math
from collections.abc import Iterator

import numpy as np

from imbal.analysis.summaries.measures import measure_of
from imbal.compare.confusion_totals import ConfusionTotals
from imbal.compare.leaderboard import UNTESTED, Leaderboard, Standing
from imbal.compare.panel import BASELINE
from imbal.compare.record import Race
from imbal.errors import counted
from imbal.results.pooling import POOLED
from imbal.tables.blocks import Box, Table, boxes, sentences
from imbal.tables.runs.footnotes import Footnotes

FLAG_NONE = "Flag none"
FLAG_ALL = "Flag all"
COUNTS = {"flagged": "Flagged", "caught": "Caught"}


def ranking(board: Leaderboard, race: Race | None = None) -> Table:
    """The table. Only failures and the best method get footnotes: `imbal table` has those of the others."""
    names = columns(board)
    ranked = [standing.method for standing in board.standings]
    failed = [method for method in board.methods if not board.run.is_whole(board.dataset, method)]
    noted = [*failed, board.best.method] if board.best else failed
    notes = Footnotes(board.run, noted, [board.dataset])

    def row(method: str, *texts: str) -> list[Box]:
        marks = notes.marks(board.dataset, method) if method in noted else ()
        return [Box(method, marks=marks), *boxes(*texts)]

    rows = []
    for standing in board.standings:
        texts = _texts(board, figures(board, standing.method))
        rows.append(row(standing.method, *texts, _gap(board, standing), standing.verdict))
    for method in board.methods:
        if method not in ranked:
            rows.append(row(method, *["–"] * len(names), "", "failed" if method in failed else "has no such score"))
    for method in race.stopped if race else ():
        rows.append(row(method, *["–"] * len(names), "", "stopped in the race"))
    trivial = [boxes(label, *_texts(board, found), "", "baseline") for label, found in _baselines(board)]
    titles = [COUNTS.get(name) or measure_of(board.run, name).title for name in names]
    header = boxes("Method", *titles, "Gap (95% interval)", "Standing")
    legend = sentences(_legend(board), _on_the_race(board, race) if race else None)
    apart = [[first._replace(sums_up=True), *others] for first, *others in trivial]
    return Table(f"Ranked by {goal_text(board)}", header, rows + apart, legend, notes.texts)


def columns(board: Leaderboard) -> list[str]:
    """The figures to show. What the methods are ranked by comes first."""
    if not _counts_flags(board):
        return [name for name in board.run.config.metrics if name != "auc" or not board.goal.costs]
    shares = ["precision"] if board.goal.costs and not board.goal.is_limit else ["precision", "recall"]
    return list(dict.fromkeys([board.goal.metric, *COUNTS, *shares]))


def _has_counts(board: Leaderboard) -> bool:
    return board.goal.is_limit or bool(board.goal.costs)


def _counts_flags(board: Leaderboard) -> bool:
    return _has_counts(board) and len(board.facts.classes) == 2


def figures(board: Leaderboard, method: str) -> dict[str, float]:
    """A method's figures by column. Those that stand beside counts are worked out from them."""
    totals = board.totals(method)
    return {
        name: _of_totals(totals, name) if _counts_flags(board) or name == "cost" else board.mean(name, method)
        for name in columns(board)
    }


def _of_totals(totals: ConfusionTotals, name: str) -> float:
    sums = {"cost": totals.cost, "flagged": totals.flagged, "caught": totals.caught}
    return sums[name] if name in sums else totals.measured(name)


def _baselines(board: Leaderboard) -> Iterator[tuple[str, dict[str, float]]]:
    if not (_counts_flags(board) and board.standings):
        if board.run.is_whole(board.dataset, BASELINE):
            yield BASELINE, figures(board, BASELINE)
        return
    for label, number in ((FLAG_ALL, 1), (FLAG_NONE, 0)):
        totals = board.standings[0].totals.always(number)
        yield label, {name: _of_totals(totals, name) for name in columns(board)}


def _texts(board: Leaderboard, found: dict[str, float]) -> list[str]:
    return [shown(board, name, value) for name, value in found.items()]


def shown(board: Leaderboard, name: str, value: float, sign: str = "") -> str:
    if math.isnan(value):
        return "–"
    digits = 0 if name in COUNTS else 3
    if name == "cost":
        digits = _decimals(board.facts.costs or [1.0])
    return f"{value:{sign}z,.{digits}f}"


def _decimals(costs: list[float]) -> int:
    """As many decimals as the costs have, and at most those of three figures."""
    return max(len(np.format_float_positional(cost, 3, fractional=False).partition(".")[2]) for cost in costs)


def gap_of(board: Leaderboard, standing: Standing) -> tuple[float, float, float]:
    """Its score less the leader's, and the ends of the interval, in the unit of the table. NaN if there is none."""
    if standing.gap is None:
        return math.nan, math.nan, math.nan
    return standing.gap.times(standing.totals.rows if board.goal.metric == "cost" else 1)[:3]


def _gap(board: Leaderboard, standing: Standing) -> str:
    texts = [shown(board, board.goal.metric, value, "+") for value in gap_of(board, standing)]
    return "{} ({} to {})".format(*texts) if standing.gap else ""


def goal_text(board: Leaderboard) -> str:
    """What the methods are ranked by, in words."""
    goal = board.goal
    if not goal.is_limit:
        return _cost_text(board) if goal.costs else board.summary.title
    return f"{_cost_text(board) if goal.costs else goal.metric}, with {goal.limit_text}"


def _cost_text(board: Leaderboard) -> str:
    assert board.facts.costs is not None
    classes = board.facts.classes
    cost_columns = board.facts.cost_columns or [None] * len(classes)
    costs = [
        f"{cost:,.10g}" if column is None else f"the row's '{column}'"
        for cost, column in zip(board.facts.costs, cost_columns, strict=True)
    ]
    if len(classes) == 2:
        return f"cost, at {costs[1]} for a missed '{classes[1]}' and {costs[0]} for a false alarm"
    prices = [f"{cost} for a missed '{name}'" for name, cost in zip(classes, costs, strict=True) if cost != "1"]
    if len(prices) < len(classes):
        prices.append("1 for any other miss" if prices else "1 for any miss")
    return f"cost, at {', '.join(prices)}"


def class_text(board: Leaderboard, number: int) -> str:
    """The rows of a class, in the file's own words."""
    label = board.facts.classes[number]
    return f"rows whose {board.target} is '{label}'" if board.target else f"rows of class '{label}'"


def rows_text(board: Leaderboard, totals: ConfusionTotals) -> str:
    """The rows that the totals count, in words."""
    if board.facts.is_weighted:
        return f"the {totals.rows:,.0f} real rows that the test rows stand for"
    return counted(round(totals.rows), "test row")


def _legend(board: Leaderboard) -> str:
    facts = board.facts
    counts = "Counts and costs" if board.goal.costs else "Counts"
    rows = rows_text(board, board.standings[0].totals) if board.standings else "the test rows"
    is_pooled = board.summary.average(board.dataset) == POOLED and not _counts_flags(board)
    return sentences(
        f"Protocol: {facts.protocol_text}.",
        "Scores are of each repeat's pooled predictions." if is_pooled else None,
        f"{counts} are of {rows}." if _has_counts(board) else None,
        "The gap is to the leader." if len(board.standings) > 1 else None,
        "On one test set, a random method takes --repeats 3 to be tested." if _lacks_tests(board) else None,
    )


def _on_the_race(board: Leaderboard, race: Race) -> str:
    gaps = [abs(gap) for gap in race.stopped.values()] or [0]
    title = measure_of(board.run, race.metric).title
    return (
        f"The methods first raced on {race.rows:,} rows, where those that were stopped differed from the leader by "
        f"{min(gaps):.3f} to {max(gaps):.3f} in {title}. To run all, add --no-race."
    )


def _lacks_tests(board: Leaderboard) -> bool:
    return board.facts.splits == 1 and any(standing.verdict == UNTESTED for standing in board.standings)
