"""The first screen of a comparison's report, for a reader who decides and does not model."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from imbal.compare.leaderboard import Leaderboard, Standing
from imbal.compare.ranking import class_text, goal_text, ranking, rows_text, shown
from imbal.compare.recommendation import Recommendation, costs_without_a_model, interval_text, percent
from imbal.compare.record import ComparisonRecord
from imbal.errors import capitalised, counted
from imbal.report.figures.confusion import confusion_matrices
from imbal.report.figures.operating import OperatingPoint, operating_curves
from imbal.report.pictures import Picture, PictureCollection
from imbal.results.run import Run
from imbal.tables.blocks import Table, sentences


class KeyFigure(NamedTuple):
    value: str
    meaning: str
    interval: str = ""


class Opening(NamedTuple):
    basis: str
    recommendation: Recommendation
    figures: list[KeyFigure]
    warnings: list[str]
    ranking: Table
    picture: Picture | None  # of the recommended model

    @classmethod
    def of(cls, run: Run, collection: PictureCollection) -> "Opening | None":
        """The opening, or None unless the folder holds a comparison in which some method ran."""
        record = ComparisonRecord.read(run.folder)
        if record is None:
            return None
        board = Leaderboard(run, record.goal, record.target, record.unreliable)
        recommendation = Recommendation.of(board, record)
        if recommendation is None or board.best is None:
            return None
        stopped = record.race.stopped if record.race else {}
        methods = counted(len({*board.methods, *stopped, *record.unreliable}), "method")
        basis = (
            f"{methods} took part on {board.dataset}, by {goal_text(board)}. "
            f"The figures are for {rows_text(board, board.best.totals)}. No model had seen the rows that it judged."
        )
        of_the_data = [f"{capitalised(text)}." for text in board.facts.warnings]
        warnings = list(filter(None, [*recommendation.cautions, recommendation.later_rows, *of_the_data]))
        figures = list(_figures(board, board.best)) if recommendation.keeps_the_goal else []
        table = ranking(board, record.race)
        unmarked = [[box._replace(marks=()) for box in row] for row in table.rows]  # the page numbers its own notes
        picture = _picture(board, board.best, collection) if recommendation.keeps_the_goal else None
        return cls(basis, recommendation, figures, warnings, replace(table, rows=unmarked), picture)


def _picture(board: Leaderboard, best: Standing, collection: PictureCollection) -> Picture:
    """Name the model's gains and cost curves or, of more than two classes, its confusion matrix."""
    totals = best.totals
    classes = board.facts.classes
    if len(classes) > 2:
        caption = "The test rows of each true class, by the class that the model gives them."
        matrix = partial(confusion_matrices, true=classes, predicted=classes)
        return collection.add("recommended", caption, matrix, lambda: {best.method: totals.matrix})

    costs = board.facts.costs if board.goal.costs else None
    flagged, recall, precision = (totals.measured(name) for name in ("budget", "recall", "precision"))
    point = OperatingPoint(flagged, recall, precision, totals.cost if costs else None, totals.rows)
    order = "what a flag is expected to save" if board.facts.cost_columns else "the model's score"
    caption = sentences(
        f"What would happen if fewer or more rows were flagged, in the order of {order}.",
        "The dot is the model's own decision, which the command imbal decide can move.",
    )
    draw = partial(operating_curves, point=point, positive=classes[1], costs=costs)
    return collection.add("recommended", caption, draw, lambda: board.run.predictions(board.dataset, best.method))


def _figures(board: Leaderboard, best: Standing) -> Iterator[KeyFigure]:
    totals = best.totals
    classes = board.facts.classes

    def share(metric: str, meaning: str) -> KeyFigure:
        return KeyFigure(percent(totals.measured(metric)), meaning, interval_text(board, metric, best))

    if len(classes) > 2:
        worst, recall = totals.worst_class()
        yield share("accuracy", "of the rows get the right class")
        yield KeyFigure(f"{totals.measured('balanced_accuracy'):.0%}", "of a class is found, on average")
        yield KeyFigure(f"{recall:.0%}", f"of '{classes[worst]}' is found, which is the least of any class")
    else:
        yield share(
            "recall", f"of the {class_text(board, 1)} are caught: {totals.caught:,.0f} of {totals.positives:,.0f}"
        )
        yield KeyFigure(percent(totals.measured("budget")), f"of all rows are flagged: {totals.flagged:,.0f}")
        yield share("precision", f"of the flags are right, and {totals.flagged - totals.caught:,.0f} are false alarms")
    if board.goal.costs:
        meaning = f"is the cost, against {costs_without_a_model(board, totals)}"
        yield KeyFigure(shown(board, "cost", totals.cost), meaning, interval_text(board, "cost", best))
