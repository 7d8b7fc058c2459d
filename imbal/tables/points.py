"""A scorecard as tables of points, which add up to a row's score."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import logit

from imbal.datasets.schema import DATE, Schema
from imbal.models.fitted_model import ModelMetadata
from imbal.models.scorecard import Curve, Scorecard
from imbal.tables.blocks import Block, Table, boxes, sentences

POINTS_TO_DOUBLE_THE_ODDS = 20  # as is usual in credit scoring
POINTS_PER_LOG_ODDS = POINTS_TO_DOUBLE_THE_ODDS / math.log(2)
SCORES_LISTED = (0.001, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9, 0.99)
DIRECTIONS = {"up": "may only rise", "down": "may only fall"}


def curve_title(curve: Curve) -> str:
    return f"{curve.title} ({DIRECTIONS[curve.monotone]})" if curve.monotone else curve.title


def points_table(curve: Curve, classes: Sequence[str]) -> Table:
    rows = [boxes(label, *map(_points, log_odds)) for label, log_odds in zip(curve.labels, curve.log_odds, strict=True)]
    return Table(curve_title(curve), boxes("Value", *_headings(classes)), rows)


def scale_blocks(card: Scorecard, metadata: ModelMetadata, schema: Schema) -> list[Block]:
    """Say how points are added up, and what their total means."""
    doubling = POINTS_TO_DOUBLE_THE_ODDS
    adding = (
        "Start from the base points, and add one line from each table below. A value at the end of a range belongs "
        "to the lower one, and a column without a table adds nothing. The points are rounded to a tenth."
    )
    if DATE in schema.features.values():
        adding += " Take a time that has a zone to UTC before you look up its day or hour."
    base = Table("", boxes("", *_headings(metadata.classes)), [boxes("Base points", *map(_points, card.baselines))])
    if len(metadata.classes) > 2:
        return [f"{adding} The classes' scores are in proportion to 2^(total / {doubling}).", base]
    meaning = (
        f"Every {doubling} points double the odds of '{metadata.classes[1]}', "
        f"so the score is 1 / (1 + 2^(−total / {doubling}))."
    )
    totals = boxes("Total", *map(_points, logit(np.array(SCORES_LISTED))))
    scale = Table("", boxes("Score", *(f"{score:g}" for score in SCORES_LISTED)), [totals])
    return [sentences(adding, meaning, _on_the_threshold(metadata)), base, scale]


def _on_the_threshold(metadata: ModelMetadata) -> str | None:
    threshold = metadata.details.get("threshold", 0.5)
    if metadata.decides_by_row_costs or not 0 < threshold < 1:
        return None
    return f"A row is flagged if its total is above {_points(logit(threshold))}."


def _headings(classes: Sequence[str]) -> Sequence[str]:
    return ["Points"] if len(classes) == 2 else classes


def _points(log_odds: float) -> str:
    return f"{POINTS_PER_LOG_ODDS * log_odds:+z.1f}".replace("-", "−")
