"""A method's figures on the latest rows, for a data set whose class share drifts."""

import numpy as np

from imbal.arrays.splitting import forward
from imbal.compare.record import TemporalHoldout
from imbal.config.methods import Method
from imbal.errors import GoalNotKept
from imbal.experiment.planning.cells import training_of
from imbal.experiment.planning.planned_dataset import PlannedDataset
from imbal.experiment.training.fitting import Fitter
from imbal.experiment.training.splits import Split
from imbal.features import take_rows
from imbal.metrics import METRICS
from imbal.predictors.pipeline import Pipeline

EARLIER_SHARE = 0.8


def temporal_holdout(planned: PlannedDataset, method: Method) -> TemporalHoldout | None:
    """Fit the method on the earlier rows as a saved model would be, and test it on the rest. None without a drift."""
    data = planned.data
    if data.drift is None:
        return None
    dated = np.flatnonzero(~np.isnan(data.drift.times))
    units = None if data.groups is None else data.groups[dated]
    [(earlier, later)] = forward(data.drift.times[dated], np.array([EARLIER_SHARE]), units, np.random.default_rng(0))
    split = Split(1, 1, dated[earlier], dated[later], planned.splits[0].seed)
    if min(len(np.unique(data.y[rows])) for rows in (split.train, split.test)) < 2:
        raise ValueError("the earlier or the later rows are all of one class")

    training = training_of(planned, method, split, condition={})
    keeps_the_goal = True
    try:
        fitted = Fitter(data).fit(method.runnable, training, method.decision)
    except GoalNotKept:
        fitted = Fitter(data).fit(method.runnable, training)
        keeps_the_goal = False
    scores = Pipeline(fitted.prepared.encoder, fitted.fit.predictor).scores(take_rows(data.X, split.test))
    weighting = data.weighting.take(split.test)
    predictions = weighting.labelled(data.y[split.test], fitted.with_row_costs(scores, weighting))
    confusion = predictions.confusion
    found = TemporalHoldout(
        time=data.drift.time,
        auc=round(float(METRICS["auc"].of(predictions)), 6),
        confusion=confusion.matrix.round().astype(int).tolist() if keeps_the_goal else None,
    )
    mean_costs = weighting.mean_costs(predictions.truth, len(data.classes))
    if mean_costs is None or confusion.total_cost is None:
        return found
    return found.model_copy(update={"costs": mean_costs.tolist(), "total_cost": float(confusion.total_cost)})
