"""A cell's outcome from those of its fittings. Nothing here fits a method."""

from dataclasses import replace

import numpy as np

from imbal.deciding.decision import Decision, HeldOut, note_extremes
from imbal.notes import SEPARATOR, collected_notes
from imbal.results.cells import Outcome, Predictions


def decided(decision: Decision, tested: Outcome, inner: Outcome | None, costs: np.ndarray | None) -> Outcome:
    if tested.predictions is None:
        return tested
    held = None
    if inner is not None:
        if inner.predictions is None:
            return inner
        held = HeldOut(inner.predictions.rows, inner.predictions.truth, inner.predictions.as_scores)
    with collected_notes() as notes:
        rule = decision.rule(held, np.array(tested.training_counts), costs)
        scores = rule.applied_to(tested.predictions.as_scores)
        note_extremes(decision, scores)
    parts = [tested] if inner is None else [tested, inner]
    earlier = [text for part in parts for text in part.note.split(SEPARATOR) if text]
    return replace(
        tested,
        predictions=Predictions.of(tested.predictions.rows, tested.predictions.truth, scores),
        note=SEPARATOR.join(dict.fromkeys(earlier + notes)),
        details=tested.details | rule.details,
        fit_seconds=round(sum(part.fit_seconds or 0 for part in parts), 6),
        sample_seconds=round(sum(part.sample_seconds or 0 for part in parts), 6),
    )
