"""A config's data set, with the settings that stand elsewhere in the config: its costs and its labels' delay."""

from collections.abc import Callable

import numpy as np

from imbal.config import Config
from imbal.config.schema import DatasetEntry
from imbal.datasets.corpora.store import Store
from imbal.datasets.dataset import Dataset
from imbal.datasets.delays import with_delay
from imbal.datasets.weights_and_costs import with_costs

Loader = Callable[..., Dataset]


def load_entry(config: Config, entry: DatasetEntry, store: Store, load: Loader) -> Dataset:
    """Load a data set, for a run and for a saved model alike."""
    settings = config.settings
    costs = entry.costs or settings.costs
    priced = entry.model_copy(update={"costs": costs})  # so that their columns are read with the file
    data = with_costs(load(priced, config.document.folder, store, settings.seed, settings.copies_of(entry)), costs)

    protocol = entry.protocol or settings.protocol
    return with_delay(data, entry, protocol.delay if protocol else 0)


def recipe_costs(data: Dataset, rows: np.ndarray) -> tuple[float, ...] | None:
    """Give the cost of missing a training row of each class, for a recipe that tunes by cost.

    A recipe knows no row's own weight and costs, so it gets the mean of weight times cost over each class's rows.
    """
    weighting = data.weighting.take(rows)
    truth = data.y[rows]
    n_classes = len(data.classes)
    costs = weighting.mean_costs(truth, n_classes)
    if costs is None:
        return None
    if weighting.weights is not None:
        costs = costs * weighting.class_totals(truth, n_classes) / np.bincount(truth, minlength=n_classes).clip(min=1)
    return tuple(costs.tolist())
