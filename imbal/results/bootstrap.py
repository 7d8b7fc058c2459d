"""A paired bootstrap over the rows of one fixed test set."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from imbal.results.cells import Predictions

SAMPLES = 2000
FEWEST_GROUPS = 20  # with fewer, the intervals are far too narrow
BATCH_VALUES = 2_000_000


def bootstrap(repeats_of: Mapping[str, Sequence[Predictions]], metric: str, groups: Any = None) -> dict[str, Any]:
    """95% intervals of each method's mean over its repeats, and of each pair's difference with its p.

    Every method is measured on the same samples, and each sample keeps the classes' sizes. With `groups`,
    one per row, whole groups are drawn.
    """
    if not repeats_of:
        return {"methods": {}, "pairs": {}}
    truth, rng = next(iter(repeats_of.values()))[0].truth, np.random.default_rng(0)
    unit_of_row = np.arange(len(truth)) if groups is None else np.unique(groups, return_inverse=True)[1]
    positive_share = np.bincount(unit_of_row, truth) / np.bincount(unit_of_row)
    kinds = np.floor(positive_share) + np.ceil(positive_share)  # negative, mixed or positive
    batches: dict[str, list[np.ndarray]] = {method: [] for method in repeats_of}
    for batch in np.array_split(np.arange(SAMPLES), min(SAMPLES, 1 + SAMPLES * len(truth) // BATCH_VALUES)):
        weights = _times_drawn(kinds, len(batch), rng)[:, unit_of_row]
        for method, repeats in repeats_of.items():
            batches[method].append(np.mean([p.measure([metric], weights)[metric] for p in repeats], axis=0))
    values = {method: np.concatenate(parts) for method, parts in batches.items()}
    pairs: dict[str, dict[str, list[float]]] = {}
    for first, second in combinations(values, 2):
        gaps = values[first] - values[second]
        p = min(1.0, 2 * (1 + int(min((gaps <= 0).sum(), (gaps >= 0).sum()))) / (SAMPLES + 1))
        pairs.setdefault(first, {})[second] = [*_interval(gaps), round(p, 6)]
    return {"methods": {method: _interval(samples) for method, samples in values.items()}, "pairs": pairs}


def _times_drawn(kinds: np.ndarray, samples: int, rng: np.random.Generator) -> np.ndarray:
    weights = np.empty((samples, len(kinds)))
    for kind in np.unique(kinds):
        size = int((kinds == kind).sum())
        weights[:, kinds == kind] = rng.multinomial(size, np.full(size, 1 / size), samples)
    return weights


def _interval(samples: np.ndarray) -> list[float]:
    return np.quantile(samples, [0.025, 0.975]).round(6).tolist()
