"""A comparison's recommendation in words: which method, why, what it does, and what to beware of."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from imbal.compare.confusion_totals import ConfusionTotals
from imbal.compare.leaderboard import BEHIND, CLOSE, MISSES, TOO_FEW, Leaderboard, Standing
from imbal.compare.panel import LOGISTIC
from imbal.compare.ranking import class_text, goal_text, rows_text, shown
from imbal.compare.record import ComparisonRecord, ReachableLimit, TemporalHoldout
from imbal.datasets.file_options import ROW_ORDER
from imbal.deciding.goal import Goal
from imbal.deciding.goal_options import as_option
from imbal.errors import counted, listing
from imbal.tables.blocks import sentences

MOST_DRIVERS = 5
LEAST_LOSS = 0.002  # of AUC; a column that matters less is not named


class Recommendation(NamedTuple):
    method: str
    keeps_the_goal: bool  # if not, the method is only the nearest
    reason: str
    effect: str
    later_rows: str
    cautions: list[str]
    drivers: dict[str, float]

    @classmethod
    def of(cls, board: Leaderboard, record: ComparisonRecord) -> "Recommendation | None":
        """The recommendation in words, or None if every method failed."""
        best = board.best
        if best is None:
            return None
        if board.recommended is None:
            reason = sentences(_why_out_of_reach(board, best), _what_to_ask(board, record.within_reach))
            return cls(best.method, False, reason, "", "", list(_on_chance(board, board.best_by_auc)), {})
        largest = list(record.importance.items())[:MOST_DRIVERS] if board.beats_chance(best) else []
        return cls(
            method=best.method,
            keeps_the_goal=True,
            reason=_reason(board, best),
            effect=_effect(board, best),
            later_rows=_on_later_rows(board, best, record.later_rows) if record.later_rows else "",
            cautions=[*_on_the_goal(board, best), *_on_chance(board, best), *_on_trivial_rules(board, best)],
            drivers={name: loss for name, loss in largest if loss >= LEAST_LOSS},
        )

    def warnings(self) -> list[str]:
        """What must not be overlooked by someone who takes only the method's label."""
        texts = [*self.cautions, self.later_rows] if self.keeps_the_goal else [self.reason, *self.cautions]
        return [text for text in texts if text]

    def paragraphs(self) -> list[str]:
        verdict = f"Recommended: {self.method}." if self.keeps_the_goal else "No method is recommended."
        paragraphs = [sentences(verdict, self.reason, self.effect, self.later_rows)]
        paragraphs += [f"Caution: {caution}" for caution in self.cautions]
        if self.drivers:
            drivers = listing(f"{name} ({loss:.3f})" for name, loss in self.drivers.items())
            paragraphs.append(f"Driven by: {drivers}. Each figure is the AUC lost when the column is shuffled.")
        return paragraphs


def _why_out_of_reach(board: Leaderboard, nearest: Standing) -> str:
    if not board.is_reliable(nearest.method):
        why = "the training rows give no method a threshold that can be relied on to keep it"
    elif nearest.verdict == TOO_FEW:
        why = "tuned to it, no method catches more than a few test rows"
    else:
        why = f"the nearest method, {nearest.method}, {_reached(board, nearest)} on the test rows"
    return f"The goal of {board.goal.limit_text} is out of reach here: {why}."


def _what_to_ask(board: Leaderboard, easier: ReachableLimit | None) -> str:
    if easier is None:
        return "Ease the goal, or add rows or columns."
    limit = Goal(easier.rule, level=easier.level)
    return (
        f"A goal within reach is {limit.limit_text} ({as_option(limit)}): flagging {percent(easier.flagged)} of all "
        f"rows catches about {easier.recall:.0%} of the {class_text(board, 1)}."
    )


def _reached(board: Leaderboard, standing: Standing) -> str:
    rule = str(board.goal.rule)
    value = standing.totals.measured(rule)
    return f"flags {value:.2%} of the rows" if rule == "budget" else f"has a {rule} of {value:.3f}"


def _reason(board: Leaderboard, leader: Standing) -> str:
    others = board.standings[1:]
    if not others:
        return "It is the only method that finished." if len(board.methods) > 1 else ""
    best = _merit(board, leader)
    if all(other.verdict == BEHIND for other in others):
        return f"It has {best}, and every other method that finished is clearly behind."
    if any(other.verdict in (MISSES, TOO_FEW) for other in others):
        best += " of those that keep to the goal"
    close = [other.method for other in others if other.verdict == CLOSE]
    if not close:
        return f"It has {best}."
    rivals = close[0] if len(close) == 1 else counted(len(close), "other")
    simpler = f"{LOGISTIC} is simpler to explain, and may do as well." if LOGISTIC in close else None
    return sentences(f"It has {best}, though its lead over {rivals} is too close to call.", simpler)


def _merit(board: Leaderboard, leader: Standing) -> str:
    if board.goal.metric == "cost":
        return "the lowest cost"
    if board.goal.metric in ("auc", "auprc"):
        return f"the best ordering of the rows ({_measure(board)} {leader.score:.3f})"
    return f"the {'lowest' if board.summary.direction < 0 else 'best'} {_measure(board)}"


def _measure(board: Leaderboard) -> str:
    return board.goal.metric if board.goal.is_limit or board.goal.costs else board.summary.title


def _effect(board: Leaderboard, chosen: Standing) -> str:
    """What it does to the test rows, and what that costs."""
    totals = chosen.totals
    classes = board.facts.classes

    def share(metric: str) -> str:
        return with_interval(percent(totals.measured(metric)), metric)

    def with_interval(figure: str, metric: str) -> str:
        ends = interval_text(board, metric, chosen)
        return f"{figure} ({ends})" if ends else figure

    if len(classes) == 2:
        does = (
            f"Of {rows_text(board, totals)} it flags {totals.flagged:,.0f}, and catches {totals.caught:,.0f} of the "
            f"{totals.positives:,.0f} {class_text(board, 1)}: a recall of {share('recall')} "
            f"at a precision of {share('precision')}."
        )
    else:
        worst, recall = totals.worst_class()
        does = f"Of {rows_text(board, totals)} it gets {share('accuracy')} right"
        does += (
            f", and does worst on the {class_text(board, worst)}, of which it finds {recall:.0%}."
            if recall < 1
            else "."
        )
    if board.goal.costs:
        cost = with_interval(shown(board, "cost", totals.cost), "cost")
        does += f" That costs {cost}, against {costs_without_a_model(board, totals)}."
    return f"{does} The ranges are 95% intervals."


def percent(share: float) -> str:
    """A share with two figures at least, since that of a rare class may be far below 1%."""
    if share >= 0.1:
        return f"{share:.0%}"
    return np.format_float_positional(100 * share, 2, fractional=False, trim="-") + "%"


def interval_text(board: Leaderboard, metric: str, standing: Standing) -> str:
    ends = board.interval(metric, standing)
    if ends is None:
        return ""
    low, high = ends
    if metric != "cost":
        return f"{percent(low)} to {percent(high)}"
    rows = standing.totals.rows
    return f"{shown(board, 'cost', low * rows)} to {shown(board, 'cost', high * rows)}"


def _on_later_rows(board: Leaderboard, chosen: Standing, later: TemporalHoldout) -> str:
    order = "in the file's order" if later.time == ROW_ORDER else f"by '{later.time}'"
    text = (
        f"On later rows (the last fifth {order}, after a fit on the rest) its AUC is {later.auc:.2f}, "
        f"against {board.mean('auc', chosen.method):.2f} in shuffled folds."
    )
    if later.confusion is None:
        return f"{text} The earlier rows alone gave no threshold that keeps the goal."
    costs = chosen.totals.costs if later.costs is None else np.array(later.costs)
    totals = ConfusionTotals(np.array(later.confusion, float), costs, later.total_cost)
    if len(later.confusion) > 2:
        text += f" It gets {totals.measured('accuracy'):.0%} of those {totals.rows:,.0f} rows right"
    else:
        text += f" It flags {totals.measured('budget'):.0%} of those {totals.rows:,.0f} rows"
        text += (
            f", for a recall of {totals.measured('recall'):.0%} at a precision of {totals.measured('precision'):.0%}"
        )
    if board.goal.costs:
        text += f", and costs {shown(board, 'cost', totals.cost)}, against {costs_without_a_model(board, totals)}"
    return f"{text}."


def costs_without_a_model(board: Leaderboard, totals: ConfusionTotals) -> str:
    rules = _trivial_rules(board, totals)
    return " and ".join(f"{shown(board, 'cost', trivial.cost)} for {name}" for name, trivial in rules.items())


def _trivial_rules(board: Leaderboard, totals: ConfusionTotals) -> dict[str, ConfusionTotals]:
    """The ways to decide without a model. Of more classes, only the best one."""
    classes = board.facts.classes
    if len(classes) == 2:
        return {"flagging all": totals.always(1), "flagging none": totals.always(0)}
    costs = 1 if totals.costs is None else totals.costs
    best = int((totals.matrix.sum(axis=1) * costs).argmax())
    return {f"always saying '{classes[best]}'": totals.always(best)}


def _on_the_goal(board: Leaderboard, chosen: Standing) -> Iterator[str]:
    if board.shortfall(chosen.totals):
        yield (
            f"The goal of {board.goal.limit_text} was narrowly missed on the test rows, where the recommended method "
            f"{_reached(board, chosen)}. If the limit is strict, ask for a margin."
        )


def _on_chance(board: Leaderboard, best: Standing) -> Iterator[str]:
    if not board.beats_chance(best):
        yield (
            f"With an AUC of {board.mean('auc', best.method):.2f}, {best.method} is not clearly better than chance. "
            "There are too few rows, or too little signal, to choose by."
        )


def _on_trivial_rules(board: Leaderboard, chosen: Standing) -> Iterator[str]:
    if not board.beats_chance(chosen):  # which has been said
        return
    for name, trivial in _trivial_rules(board, chosen.totals).items():
        if not board.beats(chosen, trivial):
            yield f"By {goal_text(board)}, {name} does at least as well as the recommended method, and needs no model."
