"""The first screen of a comparison's report, for a reader who decides and does not model."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from imbal.compare.advice import Advice, Standing
from imbal.compare.ranking import aim_text, ranking, rows_text, shown
from imbal.compare.recommendation import Recommendation, costs_without_a_model, interval_text
from imbal.compare.stored import ComparisonRecord
from imbal.errors import counted
from imbal.report.figures.confusion import confusion_matrices
from imbal.report.figures.operating import OperatingPoint, operating_curves
from imbal.report.pictures import Album, Picture
from imbal.results.run import Run
from imbal.tables.blocks import Table, sentences


class Figure(NamedTuple):
    value: str
    meaning: str
    interval: str = ""


class Opening(NamedTuple):
    basis: str
    recommendation: Recommendation
    figures: list[Figure]
    warnings: list[str]
    ranking: Table
    picture: Picture | None  # of the recommended model

    @classmethod
    def of(cls, run: Run, album: Album) -> "Opening | None":
        """The opening, or None unless the folder holds a comparison in which some method ran."""
        record = ComparisonRecord.read(run.folder)
        if record is None:
            return None
        advice = Advice(run, record.aim)
        recommendation = Recommendation.of(advice, record)
        if recommendation is None or advice.best is None:
            return None
        stopped = record.race.stopped if record.race else {}
        methods = counted(len(advice.methods) + len(stopped), "method")
        basis = (
            f"{methods} took part on {advice.dataset}, by {aim_text(advice)}. "
            f"The figures are for {rows_text(advice, advice.best.tally)}. No model had seen the rows that it judged."
        )
        of_the_data = [f"{text[0].upper()}{text[1:]}." for text in advice.about.warnings]
        warnings = list(filter(None, [*recommendation.cautions, recommendation.later_rows, *of_the_data]))
        figures = list(_figures(advice, advice.best)) if recommendation.keeps_the_goal else []
        table = ranking(advice, record.race)
        unmarked = [[box._replace(marks=()) for box in row] for row in table.rows]  # the page numbers its own notes
        picture = _picture(advice, advice.best, album) if recommendation.keeps_the_goal else None
        return cls(basis, recommendation, figures, warnings, replace(table, rows=unmarked), picture)


def _picture(advice: Advice, best: Standing, album: Album) -> Picture:
    """Name the model's gains and cost curves or, of more than two classes, its confusion matrix."""
    tally = best.tally
    classes = advice.about.classes
    if len(classes) > 2:
        caption = "The test rows of each true class, by the class that the model gives them."
        matrix = partial(confusion_matrices, true=classes, said=classes)
        return album.add("recommended", caption, matrix, lambda: {best.method: tally.matrix})

    costs = advice.about.costs if advice.aim.costs else None
    flagged, recall, precision = (tally.measured(name) for name in ("budget", "recall", "precision"))
    point = OperatingPoint(flagged, recall, precision, tally.cost if costs else None, tally.rows)
    order = "what a flag is expected to save" if advice.about.cost_columns else "the model's score"
    caption = sentences(
        f"What would happen if fewer or more rows were flagged, in the order of {order}.",
        "The dot is the model's own decision, which the command imbal decide can move.",
    )
    draw = partial(operating_curves, point=point, positive=classes[1], costs=costs)
    return album.add("recommended", caption, draw, lambda: advice.run.predictions(advice.dataset, best.method))


def _figures(advice: Advice, best: Standing) -> Iterator[Figure]:
    tally = best.tally
    classes = advice.about.classes

    def share(metric: str, meaning: str) -> Figure:
        return Figure(f"{tally.measured(metric):.0%}", meaning, interval_text(advice, metric, best))

    if len(classes) > 2:
        worst, recall = tally.worst_class()
        yield share("accuracy", "of the rows get the right class")
        yield Figure(f"{tally.measured('balanced_accuracy'):.0%}", "of a class is found, on average")
        yield Figure(f"{recall:.0%}", f"of '{classes[worst]}' is found, which is the least of any class")
    else:
        yield share("recall", f"of the '{classes[1]}' rows are caught: {tally.caught:,.0f} of {tally.positives:,.0f}")
        yield Figure(f"{tally.measured('budget'):.0%}", f"of all rows are flagged: {tally.flagged:,.0f}")
        yield share("precision", f"of the flags are right, and {tally.flagged - tally.caught:,.0f} are false alarms")
    if advice.aim.costs:
        meaning = f"is the cost, against {costs_without_a_model(advice, tally)}"
        yield Figure(shown(advice, "cost", tally.cost), meaning, interval_text(advice, "cost", best))
