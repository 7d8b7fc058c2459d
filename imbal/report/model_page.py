"""The report on a saved model: one page for a reviewer, made from the model's file alone."""

import json
from functools import partial
from pathlib import Path

from imbal.arrays.matrices import batches
from imbal.compare.recommendation import percent
from imbal.datasets.schema import DATE
from imbal.errors import InputError
from imbal.models.fitted_model import FittedModel, ModelMetadata
from imbal.models.model import Model
from imbal.models.prediction.mean_effects import mean_effects
from imbal.models.scorecard import Scorecard, scorecard_of
from imbal.report.drawing import draw_without_files
from imbal.report.figures.scorecard import scorecard_curves
from imbal.report.opening import KeyFigure
from imbal.report.page import REPORT
from imbal.report.pictures import Picture
from imbal.report.templates import template
from imbal.tables import model_card, points

CURVES_IN_A_PICTURE = 12
MOST_CURVES_DRAWN = 120
MOST_DRIVERS = 30
MEANINGS = {
    "recall": "of the positive rows are caught",
    "flagged": "of all rows are flagged",
    "precision": "of the flags are right",
    "accuracy": "of the rows get the right class",
    "balanced_accuracy": "of a class is found, on average",
}
MOST_KEY_FIGURES = 3


def write_model_report(name: str, metadata: ModelMetadata, fitted: FittedModel, output: Path) -> None:
    """Write the page of the model whose file has this name."""
    REPORT.check(output)
    effects, on_effects = _effects(metadata, fitted)
    card = scorecard_of(fitted)
    pictures = _curve_pictures(card, metadata, fitted, list(effects)) if card else []
    if card:
        letters = [*metadata.classes, *(text for curve in card.curves for text in (curve.title, *curve.labels))]
        draw_without_files(pictures, "".join(letters))
    page = template("model.html").render(
        name=name,
        summary=Model(metadata, fitted).summary,
        figures=_key_figures(metadata),
        warnings=model_card.cautions(metadata, fitted),
        goal=model_card.goal_blocks(metadata),
        promise=model_card.promise_blocks(metadata),
        constraints=model_card.constraint_blocks(fitted.schema),
        drivers={column: effect for column, effect in list(effects.items())[:MOST_DRIVERS] if effect},
        on_drivers=on_effects,
        pictures=pictures,
        scale=points.scale_blocks(card, metadata, fitted.schema) if card else [],
        points=[points.points_table(curve, metadata.classes) for curve in card.curves] if card else [],
        has_more_classes=len(metadata.classes) > 2,
        data=model_card.data_blocks(metadata, fitted),
        method=json.dumps((metadata.model_extra or {}).get("method"), ensure_ascii=False, indent=1),
        record=model_card.provenance(metadata),
    )
    REPORT.write(output, page.encode(errors="backslashreplace"))


def _key_figures(metadata: ModelMetadata) -> list[KeyFigure]:
    figures = []
    for name, meaning in MEANINGS.items():
        if name in metadata.promised:
            value, low, high = map(percent, metadata.promised[name])
            figures.append(KeyFigure(value, meaning, f"{low} to {high}"))
    return figures[:MOST_KEY_FIGURES]


def _effects(metadata: ModelMetadata, fitted: FittedModel) -> tuple[dict[str, float], str]:
    """Give each column's mean effect, and what they mean or why there are none."""
    try:
        effects = mean_effects(metadata, fitted)
    except InputError as error:
        return {}, f"This cannot be measured, as {error}"
    if not effects:
        return {}, "This model's file does not record it. Fit the model again to see it."
    rows = "training rows" if metadata.mean_effects else "made-up rows, in which each column is spread as in training"
    of_class = "the positive class" if len(metadata.classes) == 2 else "a row's predicted class"
    text = (
        f"How far each moves the log-odds of {of_class}, on average over {rows}. "
        "This shows what the model uses, and not what causes the outcome."
    )
    used = sum(map(bool, effects.values()))
    if used > MOST_DRIVERS:
        text += f" These are the first {MOST_DRIVERS} of {used:,}."
    return effects, text


def _curve_pictures(card: Scorecard, metadata: ModelMetadata, fitted: FittedModel, order: list[str]) -> list[Picture]:
    """Name the pictures of the curves, in this order of their columns and all on one scale."""
    place = {column: number for number, column in enumerate(order)}
    curves = sorted(card.curves, key=lambda curve: place.get(curve.column, len(place)))[:MOST_CURVES_DRAWN]
    if not curves:
        return []
    ends = (min(curve.log_odds.min() for curve in curves), max(curve.log_odds.max() for curve in curves))
    dates = {name for name, kind in fitted.schema.features.items() if kind == DATE}
    draw = partial(scorecard_curves, classes=metadata.classes, dates=dates, log_odds_range=ends)
    caption = "The points that each column adds, all on one scale. Each curve averages 0 over the training rows."
    if len(curves) < len(card.curves):
        caption += f" The strongest {len(curves)} of {len(card.curves):,} curves are drawn."
    parts = (curves[part] for part in batches(len(curves), CURVES_IN_A_PICTURE))
    return [Picture(caption, draw, some.copy, Path()) for some in parts]
