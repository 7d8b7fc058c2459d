"""What the report says of a data set beyond its counts: a view of it, and the types of its minority rows."""

import logging
import math
import warnings

import numpy as np

from imbal.arrays.matrices import Matrix, mean_and_spread, without_empty_columns
from imbal.datasets.dataset import Dataset
from imbal.experiment.training.preparing import Preparation, prepare
from imbal.experiment.training.projections import some_of_each_class, two_dimensions
from imbal.foreign.calling import what_failed
from imbal.methods.fold import Fold
from imbal.methods.samplers.synthetic import neighbours
from imbal.results.folder import Folder
from imbal.results.outcomes import DatasetView

TYPES = ("safe", "borderline", "rare", "outlying")
SAFE, BORDERLINE, RARE, OUTLYING = range(len(TYPES))
TYPE_BY_NEIGHBOURS_ALIKE = np.array([OUTLYING, RARE, BORDERLINE, BORDERLINE, SAFE, SAFE])
NEIGHBOURS = 5
MOST_ROWS_TYPED = 1000
log = logging.getLogger(__name__)


def minority_types(name: str, data: Dataset, folder: Folder) -> dict[str, float] | None:
    """The share of each type among the minority rows, or None if that cannot be worked out. It never fails a run.

    The shares are stored in the folder's view of the data set, which is made if it is absent or damaged.
    """
    try:
        view = folder.read_view(data.fingerprint)
        if view is None or view.types is None:
            with warnings.catch_warnings(action="ignore"):
                view = _dataset_view(data)
            folder.save_view(data.fingerprint, view)
        assert view.types is not None
        return dict(zip(TYPES, view.types.round(4).tolist(), strict=True))
    except Exception as error:  # of memory, or of the data's scale
        log.warning("%s: the report will have no view of it (%s).", name, what_failed(error))
        return None


def _dataset_view(data: Dataset) -> DatasetView:
    own_rows = np.sort(data.own_rows)
    fold = prepare(data, own_rows, 0, Preparation()).fold.narrowed()
    shown = some_of_each_class(fold.y)
    return DatasetView(two_dimensions(fold.X[shown]), data.y[own_rows[shown]], type_shares(fold))


def type_shares(fold: Fold) -> np.ndarray:
    """The shares of the types of Napierała and Stefanowski (2016), by a minority row's five nearest neighbours.

    With four or five of its class it is safe, with two or three borderline, and with none outlying. With one it is
    rare, unless that neighbour has two or more of its own, which makes it borderline.
    """
    X = _for_distances(fold)
    step = math.ceil(len(fold.minority_rows) / MOST_ROWS_TYPED)
    rows = fold.minority_rows[::step]
    near, alike = _neighbours_and_alike(X, fold.y, rows)
    types = TYPE_BY_NEIGHBOURS_ALIKE[alike.sum(axis=1)]
    has_one_alike = types == RARE
    if has_one_alike.any():
        partners = near[has_one_alike][alike[has_one_alike]]
        _, alike_of_partners = _neighbours_and_alike(X, fold.y, partners)
        types[has_one_alike] = np.where(alike_of_partners.sum(axis=1) >= 2, BORDERLINE, RARE)
    return np.bincount(types, minlength=len(TYPES)) / len(rows)


def _neighbours_and_alike(X: Matrix, y: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's nearest neighbours, and which of them are of its class."""
    near = neighbours(X, rows, min(NEIGHBOURS, len(y) - 1))
    return near, y[near] == y[rows, None]


def _for_distances(fold: Fold) -> Matrix:
    """Features whose Euclidean distance is the HVDM: numbers in units of four sd, and categories as class shares."""
    if fold.is_sparse:
        return without_empty_columns(fold.X)
    numbers = fold.X[:, [span.features.start for span in fold.spans if not span.is_category]]
    mean, spread = mean_and_spread(numbers) if numbers.size else (0, 1)
    blocks = [(numbers - mean) / (4 * spread)]
    classes = np.eye(fold.n_classes)[fold.y]
    for span in fold.spans:
        if span.is_category and span.features:
            one_hot = fold.X[:, span.features]
            rows_per_category = np.maximum(one_hot.sum(axis=0), 1)
            class_shares = one_hot.T @ classes / rows_per_category[:, None]
            blocks.append(one_hot @ class_shares)
    return np.hstack(blocks) if len(blocks) > 1 else blocks[0]
