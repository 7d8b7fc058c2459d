"""What a run says of a data set beyond its counts: how hard it is, and a view of it in two dimensions."""

import logging
from collections.abc import Sequence

import numpy as np
from joblib import Parallel, delayed

from imbal.datasets.dataset import Dataset
from imbal.datasets.difficulty.facts import Difficulty
from imbal.datasets.difficulty.measuring import difficulty_of
from imbal.experiment.planning.planned_dataset import PlannedDataset
from imbal.experiment.training.preparing import Preparation, prepare
from imbal.experiment.training.projections import some_of_each_class, two_dimensions
from imbal.foreign.calling import what_failed
from imbal.methods.threads import cores_for
from imbal.results.folder import Folder
from imbal.results.outcomes import MOST_ROWS_AS_THEY_ARE, DatasetView

MOST_THREADS = 4  # each may hold 200 MB of distances
log = logging.getLogger(__name__)


def difficulties(datasets: Sequence[PlannedDataset], folder: Folder, jobs: int | None) -> dict[str, Difficulty | None]:
    """Give each data set's difficulty by its name, or None if that cannot be measured. It never fails a run.

    It is stored in the folder's view of the data set, which is made if it is absent or damaged.
    """
    distinct = {planned.data.fingerprint: planned for planned in datasets}
    views = {fingerprint: folder.read_view(fingerprint) for fingerprint in distinct}
    lacking = [distinct[fingerprint] for fingerprint, view in views.items() if not (view and view.difficulty)]
    in_threads = Parallel(min(MOST_THREADS, cores_for(jobs)), backend="threading", return_as="generator")
    for planned, view in zip(lacking, in_threads(map(delayed(_view_or_none), lacking)), strict=True):
        views[planned.data.fingerprint] = view
        if view:
            folder.save_view(planned.data.fingerprint, view)
    of_datasets = {planned.name: views[planned.data.fingerprint] for planned in datasets}
    return {name: view.difficulty if view else None for name, view in of_datasets.items()}


def _view_or_none(planned: PlannedDataset) -> DatasetView | None:
    try:
        with np.errstate(all="ignore"):
            return DatasetView(*_in_two_dimensions(planned.data), difficulty_of(planned.data))
    except Exception as error:  # of memory, or of the data's scale
        log.warning("%s: the results have no view of it, and no difficulty (%s).", planned.name, what_failed(error))
        return None


def _in_two_dimensions(data: Dataset) -> tuple[np.ndarray, np.ndarray]:
    own_rows = np.sort(data.own_rows)
    if data.has_two_features:
        shown = own_rows[some_of_each_class(data.y[own_rows], MOST_ROWS_AS_THEY_ARE)]
        return np.asarray(data.X)[shown], data.y[shown]
    shown = own_rows[some_of_each_class(data.y[own_rows])]
    return two_dimensions(prepare(data, shown, 0, Preparation()).fold.X), data.y[shown]
