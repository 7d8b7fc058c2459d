"""Apply a cell's calibration and threshold to the stored scores of its fittings. Nothing here fits a method."""

from dataclasses import replace

import numpy as np

from imbal.arrays.scores import Scores
from imbal.deciding.decision import Decision, HeldOut, note_extremes
from imbal.deciding.weights_and_costs import WeightsAndCosts
from imbal.messages.notes import SEPARATOR, collected_notes
from imbal.results.measures import KAPPA_AND_ERROR
from imbal.results.outcomes import Boundary, Outcome, Predictions


def decided(
    decision: Decision, tested: Outcome, inner: Outcome | None, weighting: WeightsAndCosts, test: np.ndarray
) -> Outcome:
    """Apply a decision to stored scores. `tested` is of the fit on all training rows, and `inner` of the inner fits.

    `weighting` is that of the data set's rows, of which `test` are the test rows.
    """
    fittings = [tested] if inner is None or inner is tested else [tested, inner]
    for fitting in fittings:
        if fitting.predictions is None:
            return fitting
    if inner is not None and decision.has_limit:
        fittings = [inner]  # the inner fits predict, so the other fit's notes and times do not count
    predicting = fittings[0]
    predictions = predicting.predictions
    assert predictions is not None

    held_out = None if inner is None else _held_out_of(inner, weighting)
    of_test_rows = weighting.take(test)
    with collected_notes() as notes:
        rule = decision.rule(held_out, np.array(tested.training_counts), weighting.costs)
        scores = rule.applied_to(predictions.as_scores, of_test_rows.costs)
        note_extremes(decision, scores)
    arrays = {name: array for name, array in predicting.arrays.items() if name == KAPPA_AND_ERROR}
    boundary = Boundary.among(predicting.arrays)
    if boundary and not rule.reads_costs:  # by its own costs, each row would have another
        on_grid = rule.applied_to(Scores.of(boundary.scores, predictions.as_scores.kind, boundary.predicted))
        arrays |= Boundary(boundary.extent, np.empty(0), on_grid.predicted.astype(np.int8)).as_arrays()
    earlier_notes = [text for fitting in fittings for text in fitting.note.split(SEPARATOR) if text]
    return replace(
        tested,
        predictions=Predictions.of(predictions.rows, predictions.truth, scores, of_test_rows),
        note=SEPARATOR.join(dict.fromkeys(earlier_notes + notes)),
        details=predicting.details | rule.details,
        fit_seconds=round(sum(fitting.fit_seconds or 0 for fitting in fittings), 6),
        predict_seconds=predicting.predict_seconds,
        members=predicting.members,
        arrays=arrays,
        sample_seconds=round(sum(fitting.sample_seconds or 0 for fitting in fittings), 6),
    )


def inner_outcome(of_inner_ensemble: Outcome, held_out: HeldOut) -> Outcome:
    """Add the held-out scores to the inner ensemble's outcome on the test rows, so that any decision can follow."""
    arrays = {
        "rows": held_out.rows,
        "truth": held_out.truth,
        "scores": held_out.scores.values,
        "fit_numbers": held_out.fit_numbers,
        "units": held_out.units,
        "times": held_out.times,
    }
    present = {name: array for name, array in arrays.items() if array is not None}
    return replace(of_inner_ensemble, arrays=of_inner_ensemble.arrays | present)


def _held_out_of(inner: Outcome, weighting: WeightsAndCosts) -> HeldOut:
    assert inner.predictions is not None
    arrays = inner.arrays
    scores = Scores(arrays["scores"], inner.predictions.as_scores.kind)
    return HeldOut(
        arrays["rows"],
        arrays["truth"],
        scores,
        arrays["fit_numbers"],
        arrays.get("units"),
        arrays.get("times"),
        weighting.take(arrays["rows"]),
    )
