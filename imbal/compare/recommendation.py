"""A comparison's recommendation in words: which method, why, what it does, and what to beware of."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from imbal.compare.advice import BEHIND, CLOSE, IDLE, MISSES, Advice, Standing, Tally, complexity
from imbal.compare.ranking import aim_text, limit_text, shown
from imbal.errors import counted, listing
from imbal.tables.blocks import sentences

MOST_DRIVERS = 5
LEAST_LOSS = 0.002  # of AUC; a column that matters less is not named


class Recommendation(NamedTuple):
    method: str
    reason: str
    effect: str
    cautions: list[str]
    drivers: dict[str, float]

    @classmethod
    def of(cls, advice: Advice, importance: Mapping[str, float]) -> "Recommendation | None":
        if (chosen := advice.recommended) is None:
            return None
        drivers = {name: loss for name, loss in list(importance.items())[:MOST_DRIVERS] if loss >= LEAST_LOSS}
        if not advice.beats_chance(chosen):
            drivers = {}
        cautions = [*_on_the_goal(advice, chosen), *_on_blind_rules(advice, chosen)]
        return cls(chosen.method, _reason(advice, chosen), _effect(advice, chosen.tally), cautions, drivers)

    def paragraphs(self) -> list[str]:
        drivers = listing(f"{name} ({loss:.3f})" for name, loss in self.drivers.items())
        return [
            *(f"Caution: {caution}" for caution in self.cautions),
            *([f"Driven by: {drivers}. Each figure is the AUC lost when the column is shuffled."] if drivers else []),
            sentences(f"Recommended: {self.method}.", self.reason, self.effect),
        ]


def _reason(advice: Advice, chosen: Standing) -> str:
    leader, *others = advice.standings
    metric = advice.aim.metric
    if chosen.verdict == IDLE:
        return "It catches most."
    if chosen.verdict == MISSES:
        return "It comes nearest to the goal."
    if chosen is not leader:
        gap = abs(chosen.score - leader.score) * (chosen.tally.rows if metric == "cost" else 1)
        is_linear = complexity(advice.run.methods[leader.method]["method"]) < 2
        merit = "it needs no class weights or sampling" if is_linear else "a linear model is simpler to run and explain"
        if shown(advice, metric, gap) == shown(advice, metric, 0):
            return f"It ties with the leader ({leader.method}) in {_measure(advice)}, and {merit}."
        by = f"by {shown(advice, metric, gap)} in {_measure(advice)}"
        return f"It trails the leader ({leader.method}) {by}, which is too close to call, and {merit}."
    best = "the lowest cost" if metric == "cost" else f"the best {_measure(advice)}"
    within = " of those that keep to the goal" if any(other.verdict in (MISSES, IDLE) for other in others) else ""
    if others and all(other.verdict == BEHIND for other in others):
        return f"It has {best}, and every other method is clearly behind."
    if close := sum(other.verdict == CLOSE for other in others):
        return f"It has {best}{within}, though its lead over {counted(close, 'other')} is too close to call."
    return f"It has {best}{within}."


def _measure(advice: Advice) -> str:
    return advice.aim.metric if advice.aim.threshold else advice.summary.title


def _effect(advice: Advice, tally: Tally) -> str:
    classes = advice.about["classes"]
    if len(classes) == 2:
        caught = f"{tally.caught:,.0f} of the {tally.positives:,.0f} '{classes[1]}' ({tally.measured('recall'):.0%})"
        does = f"Of {tally.rows:,.0f} test rows it flags {tally.flagged:,.0f}, and catches {caught}."
    else:
        worst, recall = worst_class(tally)
        does = f"Of {tally.rows:,.0f} test rows it gets {tally.measured('accuracy'):.0%} right"
        does += f", and does worst on '{classes[worst]}', of which it finds {recall:.0%}." if recall < 1 else "."
    if not advice.aim.costs:
        return does
    return f"{does} That costs {shown(advice, 'cost', tally.cost)}, against {costs_without_a_model(advice, tally)}."


def worst_class(tally: Tally) -> tuple[int, float]:
    """The class of which least is found, and its recall."""
    rows = tally.matrix.sum(axis=1)
    recalls = np.divide(tally.matrix.diagonal(), rows, out=np.full(len(rows), np.inf), where=rows > 0)
    return int(recalls.argmin()), float(recalls.min())


def costs_without_a_model(advice: Advice, tally: Tally) -> str:
    rules = _blind_rules(advice, tally)
    return " and ".join(f"{shown(advice, 'cost', blind.cost)} for {name}" for name, blind in rules.items())


def _blind_rules(advice: Advice, tally: Tally) -> dict[str, Tally]:
    """The ways to decide without a model. Of more classes, only the best one."""
    classes = advice.about["classes"]
    if len(classes) == 2:
        return {"flagging all": tally.always(1), "flagging none": tally.always(0)}
    best = int((tally.matrix.sum(axis=1) * (1 if tally.costs is None else tally.costs)).argmax())
    return {f"always saying '{classes[best]}'": tally.always(best)}


def _on_the_goal(advice: Advice, chosen: Standing) -> Iterator[str]:
    if (rule := advice.aim.rule) is None:
        return
    value, goal = chosen.tally.measured(rule), f"The goal of {limit_text(advice)}"
    reached = f"flags {value:.2%} of the rows" if rule == "budget" else f"has a {rule} of {value:.3f}"
    mend = "Change the goal, or add rows or columns."
    if chosen.verdict == IDLE:
        yield f"{goal} is out of reach here: tuned to it, no method catches more than a few test rows. {mend}"
    elif chosen.verdict == MISSES:
        missed = "every method missed it on the test rows"
        if any(other.verdict == IDLE for other in advice.standings):
            missed += ", or caught too few to tell"
        yield f"{goal} is out of reach here: {missed}. The nearest {reached}. {mend}"
    elif advice.shortfall(chosen.tally):
        yield (
            f"{goal} was narrowly missed on the test rows, where the recommended method {reached}. "
            "If the limit is strict, ask for a margin."
        )


def _on_blind_rules(advice: Advice, chosen: Standing) -> Iterator[str]:
    if not advice.beats_chance(chosen):
        yield (
            f"With an AUC of {advice.mean('auc', chosen.method):.2f}, the recommended method is not clearly better "
            "than chance. There are too few rows, or too little signal, to choose by."
        )
        return
    for name, blind in _blind_rules(advice, chosen.tally).items():
        if not advice.beats(chosen, blind):
            yield f"By {aim_text(advice)}, {name} does at least as well as the recommended method, and needs no model."
