"""A comparison's recommendation in words: which method, why, what it does, and what to beware of."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from imbal.compare.advice import BEHIND, CLOSE, IDLE, MISSES, NOT_LINEAR, Advice, Standing
from imbal.compare.ranking import aim_text, rows_text, shown
from imbal.compare.stored import ComparisonRecord, LaterRows
from imbal.compare.tally import Tally
from imbal.datasets.file_options import ROW_ORDER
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
    def of(cls, advice: Advice, record: ComparisonRecord) -> "Recommendation | None":
        """The advice in words, or None if every method failed."""
        best = advice.best
        if best is None:
            return None
        if advice.recommended is None:
            return cls(best.method, False, _why_out_of_reach(advice, best), "", "", list(_on_chance(advice, best)), {})
        largest = list(record.importance.items())[:MOST_DRIVERS] if advice.beats_chance(best) else []
        return cls(
            method=best.method,
            keeps_the_goal=True,
            reason=_reason(advice, best),
            effect=_effect(advice, best),
            later_rows=_on_later_rows(advice, best, record.later_rows) if record.later_rows else "",
            cautions=[*_on_the_goal(advice, best), *_on_chance(advice, best), *_on_blind_rules(advice, best)],
            drivers={name: loss for name, loss in largest if loss >= LEAST_LOSS},
        )

    def warnings(self) -> list[str]:
        """What must not be overlooked by someone who takes only the method's label."""
        texts = [*self.cautions, self.later_rows] if self.keeps_the_goal else [self.reason, *self.cautions]
        return [text for text in texts if text]

    def paragraphs(self) -> list[str]:
        paragraphs = [f"Caution: {caution}" for caution in self.cautions]
        if self.drivers:
            drivers = listing(f"{name} ({loss:.3f})" for name, loss in self.drivers.items())
            paragraphs.append(f"Driven by: {drivers}. Each figure is the AUC lost when the column is shuffled.")
        verdict = f"Recommended: {self.method}." if self.keeps_the_goal else "No method is recommended."
        return [*paragraphs, sentences(verdict, self.reason, self.effect, self.later_rows)]


def _why_out_of_reach(advice: Advice, nearest: Standing) -> str:
    if not advice.vouches(nearest.method):
        why = "the training rows give no method a threshold that can be relied on to keep it"
    elif nearest.verdict == IDLE:
        why = "tuned to it, no method catches more than a few test rows"
    else:
        why = f"the nearest method, {nearest.method}, {_reached(advice, nearest)} on the test rows"
    return f"The goal of {advice.aim.limit_text} is out of reach here: {why}. Ease the goal, or add rows or columns."


def _reached(advice: Advice, standing: Standing) -> str:
    rule = str(advice.aim.rule)
    value = standing.tally.measured(rule)
    return f"flags {value:.2%} of the rows" if rule == "budget" else f"has a {rule} of {value:.3f}"


def _reason(advice: Advice, chosen: Standing) -> str:
    leader, *others = advice.standings
    if chosen is not leader:
        return _why_the_simpler(advice, chosen, leader)
    best = "the lowest cost" if advice.aim.metric == "cost" else f"the best {_measure(advice)}"
    if others and all(other.verdict == BEHIND for other in others):
        return f"It has {best}, and every other method that finished is clearly behind."
    if any(other.verdict in (MISSES, IDLE) for other in others):
        best += " of those that keep to the goal"
    close = sum(other.verdict == CLOSE for other in others)
    if close:
        return f"It has {best}, though its lead over {counted(close, 'other')} is too close to call."
    return f"It has {best}."


def _why_the_simpler(advice: Advice, chosen: Standing, leader: Standing) -> str:
    metric = advice.aim.metric
    gap = abs(chosen.score - leader.score) * (chosen.tally.rows if metric == "cost" else 1)
    merit = "it needs no class weights or sampling"
    if advice.complexity(leader.method) == NOT_LINEAR:
        merit = "a linear model is simpler to run and explain"
    if shown(advice, metric, gap) == shown(advice, metric, 0):
        return f"It ties with the leader ({leader.method}) in {_measure(advice)}, and {merit}."
    by = f"by {shown(advice, metric, gap)} in {_measure(advice)}"
    return f"It trails the leader ({leader.method}) {by}, which is too close to call, and {merit}."


def _measure(advice: Advice) -> str:
    return advice.aim.metric if advice.aim.threshold else advice.summary.title


def _effect(advice: Advice, chosen: Standing) -> str:
    """What it does to the test rows, and what that costs."""
    tally = chosen.tally
    classes = advice.about.classes

    def share(metric: str) -> str:
        return with_interval(f"{tally.measured(metric):.0%}", metric)

    def with_interval(figure: str, metric: str) -> str:
        ends = interval_text(advice, metric, chosen)
        return f"{figure} ({ends})" if ends else figure

    if len(classes) == 2:
        does = (
            f"Of {rows_text(advice, tally)} it flags {tally.flagged:,.0f}, and catches {tally.caught:,.0f} of the "
            f"{tally.positives:,.0f} '{classes[1]}': a recall of {share('recall')} "
            f"at a precision of {share('precision')}."
        )
    else:
        worst, recall = tally.worst_class()
        does = f"Of {rows_text(advice, tally)} it gets {share('accuracy')} right"
        does += f", and does worst on '{classes[worst]}', of which it finds {recall:.0%}." if recall < 1 else "."
    if advice.aim.costs:
        cost = with_interval(shown(advice, "cost", tally.cost), "cost")
        does += f" That costs {cost}, against {costs_without_a_model(advice, tally)}."
    return f"{does} The ranges are 95% intervals."


def interval_text(advice: Advice, metric: str, standing: Standing) -> str:
    ends = advice.interval(metric, standing)
    if ends is None:
        return ""
    low, high = ends
    if metric != "cost":
        return f"{low:.0%} to {high:.0%}"
    rows = standing.tally.rows
    return f"{shown(advice, 'cost', low * rows)} to {shown(advice, 'cost', high * rows)}"


def _on_later_rows(advice: Advice, chosen: Standing, later: LaterRows) -> str:
    order = "in the file's order" if later.time == ROW_ORDER else f"by '{later.time}'"
    text = (
        f"On later rows (the last fifth {order}, after a fit on the rest) its AUC is {later.auc:.2f}, "
        f"against {advice.mean('auc', chosen.method):.2f} in shuffled folds."
    )
    if later.confusion is None:
        return f"{text} The earlier rows alone gave no threshold that keeps the goal."
    costs = chosen.tally.costs if later.costs is None else np.array(later.costs)
    tally = Tally(np.array(later.confusion, float), costs, later.total_cost)
    if len(later.confusion) > 2:
        text += f" It gets {tally.measured('accuracy'):.0%} of those {tally.rows:,.0f} rows right"
    else:
        text += f" It flags {tally.measured('budget'):.0%} of those {tally.rows:,.0f} rows"
        text += f", for a recall of {tally.measured('recall'):.0%} at a precision of {tally.measured('precision'):.0%}"
    if advice.aim.costs:
        text += f", and costs {shown(advice, 'cost', tally.cost)}, against {costs_without_a_model(advice, tally)}"
    return f"{text}."


def costs_without_a_model(advice: Advice, tally: Tally) -> str:
    rules = _blind_rules(advice, tally)
    return " and ".join(f"{shown(advice, 'cost', blind.cost)} for {name}" for name, blind in rules.items())


def _blind_rules(advice: Advice, tally: Tally) -> dict[str, Tally]:
    """The ways to decide without a model. Of more classes, only the best one."""
    classes = advice.about.classes
    if len(classes) == 2:
        return {"flagging all": tally.always(1), "flagging none": tally.always(0)}
    costs = 1 if tally.costs is None else tally.costs
    best = int((tally.matrix.sum(axis=1) * costs).argmax())
    return {f"always saying '{classes[best]}'": tally.always(best)}


def _on_the_goal(advice: Advice, chosen: Standing) -> Iterator[str]:
    if advice.shortfall(chosen.tally):
        yield (
            f"The goal of {advice.aim.limit_text} was narrowly missed on the test rows, where the recommended method "
            f"{_reached(advice, chosen)}. If the limit is strict, ask for a margin."
        )


def _on_chance(advice: Advice, best: Standing) -> Iterator[str]:
    if not advice.beats_chance(best):
        yield (
            f"With an AUC of {advice.mean('auc', best.method):.2f}, {best.method} is not clearly better than chance. "
            "There are too few rows, or too little signal, to choose by."
        )


def _on_blind_rules(advice: Advice, chosen: Standing) -> Iterator[str]:
    if not advice.beats_chance(chosen):  # which has been said
        return
    for name, blind in _blind_rules(advice, chosen.tally).items():
        if not advice.beats(chosen, blind):
            yield f"By {aim_text(advice)}, {name} does at least as well as the recommended method, and needs no model."
