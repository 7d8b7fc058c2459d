"""Check that a data set meets the requirements of a method, before anything is fitted."""

import numpy as np

from imbal.config.methods import Method
from imbal.datasets.dataset import Dataset
from imbal.methods.parameters import MOST_MEMBERS

MOST_BYTES_MADE_DENSE = 200 * 2**20


def obstacle(method: Method, data: Dataset, ratio: float = 1) -> str | None:
    """Say why the method cannot run on the data, or give None. `ratio` is an imbalance that a condition will cause."""
    size = 8 * data.X.shape[0] * data.X.shape[1]
    counts = data.counts
    if "dense" in method.needs and data.is_sparse and size > MOST_BYTES_MADE_DENSE:
        shape = "{:,} × {:,}".format(*data.X.shape)
        return f"it needs dense input, and {shape} sparse values would take {size / 1e9:,.2f} GB"
    if data.schema.monotone and not method.runnable.keeps_monotone():
        return "it cannot keep `monotone`, as additive, blend, gradient-boosting and logistic can"
    if "transfer" in method.needs and data.domain is None:
        return "it needs source rows and the transfer protocol"
    if "votes" in method.needs and not (isinstance(data.X, np.ndarray) and np.isin(data.X, (0, 1, 2)).all()):
        return "it needs votes: 1, 2, or 0 for none"
    if "two classes" in method.needs and len(counts) > 2:
        return f"it, or its threshold, needs two classes, and there are {len(counts)} unless `positive` names one"
    if "costs" in method.needs and data.prices is None:
        return "it needs `costs`, as in `costs: {fn: 20, fp: 1}`"
    ratio = max(ratio, counts.max() / counts[counts > 0].min())
    if (members := method.runnable.members(ratio)) > MOST_MEMBERS:
        return f"at 1:{ratio:.0f} it has {members:,} members, over the limit of {MOST_MEMBERS:,}"
    return None
