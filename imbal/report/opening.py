"""The first screen of a comparison's report, for a reader who decides and does not model."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from imbal.compare.advice import Advice, Tally
from imbal.compare.ranking import aim_text, ranking, shown
from imbal.compare.recommendation import Recommendation, costs_without_a_model, worst_class
from imbal.compare.record import BASELINE, Comparison
from imbal.results.run import Run
from imbal.tables.blocks import Table


class Figure(NamedTuple):
    value: str
    meaning: str


class Opening(NamedTuple):
    basis: str
    recommendation: Recommendation
    figures: list[Figure]
    warnings: list[str]
    ranking: Table
    methods: list[str]  # each once

    @classmethod
    def of(cls, run: Run) -> "Opening | None":
        """None unless the folder holds a comparison that recommends a method."""
        if (stored := Comparison.read(run.folder)) is None:
            return None
        advice = Advice(run, stored.aim)
        recommendation = Recommendation.of(advice, stored.importance)
        if recommendation is None:
            return None
        tally = advice.tally(recommendation.method)
        basis = (
            f"{len(advice.methods)} methods were compared on {advice.dataset}, by {aim_text(advice)}. "
            f"The figures are for {tally.rows:,.0f} rows, each judged by a model that had not seen it."
        )
        warnings = recommendation.cautions + [f"{text[0].upper()}{text[1:]}." for text in advice.about["warnings"]]
        figures = [*_what_it_finds(advice, tally), *_what_it_costs(advice, tally)]
        table = ranking(advice)
        unmarked = [[box._replace(marks=()) for box in row] for row in table.rows]  # the page numbers its own notes
        methods = [label for label in run.methods if label in (BASELINE, *advice.methods)]
        return cls(basis, recommendation, figures, warnings, replace(table, rows=unmarked), methods)


def _what_it_finds(advice: Advice, tally: Tally) -> Iterator[Figure]:
    classes = advice.about["classes"]
    if len(classes) > 2:
        worst, recall = worst_class(tally)
        yield Figure(f"{tally.measured('accuracy'):.0%}", "of the rows get the right class")
        yield Figure(f"{tally.measured('balanced_accuracy'):.0%}", "of a class is found, on average")
        yield Figure(f"{recall:.0%}", f"of '{classes[worst]}' is found, which is the least of any class")
        return
    caught = f"{tally.caught:,.0f} of {tally.positives:,.0f}"
    yield Figure(f"{tally.measured('recall'):.0%}", f"of the '{classes[1]}' rows are caught: {caught}")
    yield Figure(f"{tally.measured('budget'):.0%}", f"of all rows are flagged: {tally.flagged:,.0f}")
    alarms = f"{tally.flagged - tally.caught:,.0f} are false alarms"
    yield Figure(f"{tally.measured('precision'):.0%}", f"of the flags are right, and {alarms}")


def _what_it_costs(advice: Advice, tally: Tally) -> Iterator[Figure]:
    if advice.aim.costs:
        yield Figure(shown(advice, "cost", tally.cost), f"is the cost, against {costs_without_a_model(advice, tally)}")
