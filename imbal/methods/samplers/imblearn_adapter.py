"""Adapt imbalanced-learn's samplers to a training fold: their neighbours, folds and classes, and their errors."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from imbal.arrays.matrices import dense
from imbal.arrays.splitting import folds_of_units
from imbal.errors import counted
from imbal.foreign.checking import BadReturnValue
from imbal.foreign.interfaces import is_from
from imbal.messages.notes import note
from imbal.methods.fold import Fold
from imbal.methods.samplers.sampler import SamplingError

SMOTE_K = 5  # imbalanced-learn's default
SPARE_THE_MINORITY = ("auto", "not minority", "majority")
COUNT_FREE_CLEANERS = ("TomekLinks", "EditedNearestNeighbours")


def lower_neighbours(resampler: Any, fold: Fold) -> None:
    """Lower each number of neighbours to what the fold has rows for, since the samplers would raise."""
    if not is_from(resampler, "imblearn"):
        return
    from imblearn.over_sampling import SMOTE

    minority = len(fold.minority_rows)
    has_default_smote = getattr(resampler, "smote", False) is None  # SMOTEENN and SMOTETomek make it only in fitting
    if has_default_smote and minority <= SMOTE_K:
        resampler.smote = SMOTE(sampling_strategy=resampler.sampling_strategy, random_state=resampler.random_state)
    searcher = getattr(resampler, "smote", None) or resampler
    for name, limit in _most_neighbours(searcher, fold).items():
        wanted = getattr(searcher, name, None)
        if isinstance(wanted, int) and wanted > limit >= 1:
            note(f"{name} lowered from {wanted} to {limit}: the training fold has {minority} minority rows")
            setattr(searcher, name, limit)


def _most_neighbours(resampler: Any, fold: Fold) -> dict[str, int]:
    from imblearn.over_sampling import ADASYN
    from imblearn.under_sampling import NearMiss

    minority = len(fold.minority_rows)
    limits = {"k_neighbors": minority - 1, "m_neighbors": len(fold) - 1}
    if isinstance(resampler, ADASYN):
        limits["n_neighbors"] = minority - 1
    if isinstance(resampler, NearMiss):
        limits["n_neighbors"] = minority
    if isinstance(resampler, NearMiss) and resampler.version == 3:  # it also searches within each class that it thins
        thinned = fold.larger_classes if resampler.sampling_strategy in SPARE_THE_MINORITY else fold.class_rows
        limits["n_neighbors_ver3"] = len(thinned[0])
    return limits


def needs_other_folds(resampler: Any, fold: Fold) -> bool:
    """Tell whether this is InstanceHardnessThreshold, and its own folds will not do.

    They would part the rows of a unit, which then look easy. Nor does it follow a splitter that it accepts as `cv`.
    """
    if not is_from(resampler, "imblearn") or type(resampler).__name__ != "InstanceHardnessThreshold":
        return False
    has_units = fold.groups is not None and len(np.unique(fold.groups)) < len(fold)
    return has_units or not isinstance(resampler.cv, int)


def easiest_rows(resampler: Any, fold: Fold, seed: int) -> np.ndarray:
    """Choose the rows that InstanceHardnessThreshold keeps, on folds that keep units whole or are the user's."""
    from imblearn.utils import check_sampling_strategy

    own_probability = _held_out_probabilities(resampler, fold, seed)
    wanted = check_sampling_strategy(resampler.sampling_strategy, fold.y, "under-sampling")
    is_kept = np.ones(len(fold), bool)
    for number, count in wanted.items():
        of_class = fold.y == number
        least = np.quantile(own_probability[of_class], 1 - count / of_class.sum())
        is_kept[of_class] = own_probability[of_class] >= least
    return np.flatnonzero(is_kept)


def _held_out_probabilities(resampler: Any, fold: Fold, seed: int) -> np.ndarray:
    """Give each row the probability of its own class, by a fit that did not see it."""
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.model_selection import cross_val_predict

    if isinstance(resampler.random_state, int):  # the user may have set it
        seed = resampler.random_state
    splits = resampler.cv
    if isinstance(splits, int):
        assert fold.groups is not None
        folds = folds_of_units(fold.y, fold.groups, splits, np.random.default_rng(seed))
        splits = [(train, test) for train, test in folds if len(test)]
    estimator = RandomForestClassifier(random_state=seed) if resampler.estimator is None else resampler.estimator
    probabilities = cross_val_predict(estimator, fold.X, fold.y, groups=fold.groups, cv=splits, method="predict_proba")
    return probabilities[np.arange(len(fold)), fold.y]


def may_clean_the_wrong_class(resampler: Any, fold: Fold) -> bool:
    """Tell whether this is a cleaner that could mistake the class to spare, which it finds by counting rows.

    That misleads it once the classes are even. With more than two, its own cleaning can bring that about.
    """
    is_clear = fold.n_classes == 2 and fold.counts[fold.by_rarity[0]] < fold.counts[fold.by_rarity[1]]
    return getattr(resampler, "_sampling_type", None) == "clean-sampling" and not is_clear


def spare_the_rare_class(resampler: Any, fold: Fold) -> None:
    """Tell a cleaner its classes by number, as they were before any sampling."""
    order = fold.by_rarity
    by_name = {"auto": order[1:], "not minority": order[1:], "majority": order[-1:], "not majority": order[:-1]}
    if isinstance(resampler.sampling_strategy, str):
        resampler.sampling_strategy = by_name.get(resampler.sampling_strategy, resampler.sampling_strategy)
    name = type(resampler).__name__
    if order[0] != fold.by_size[0] and name not in COUNT_FREE_CLEANERS:
        note(f"{name} looks at the smallest class, which the sampling before it has changed")


def order_for_cleaning(fold: Fold) -> np.ndarray:
    """Put the rare class's rows first if another is as small, since a cleaner takes the first for the minority.

    Otherwise the rows keep their order, which decides between neighbours at one distance.
    """
    rare = fold.by_rarity[0]
    is_smallest = np.count_nonzero(fold.counts <= fold.counts[rare]) == 1
    return fold.everything().rows if is_smallest else np.argsort(fold.y != rare, kind="stable")


@contextmanager
def failures_explained(resampler: Any, fold: Fold) -> Iterator[None]:
    """Put the cause in plain words, where one of imbalanced-learn's samplers fails in a known way."""
    try:
        yield
    except (ValueError, RuntimeError, ArithmeticError) as error:
        if isinstance(error, BadReturnValue) or not is_from(resampler, "imblearn"):
            raise
        reason = _plain_reason(resampler, fold, error)
        if reason:
            raise SamplingError(f"{type(resampler).__name__} cannot run: {reason}") from error
        raise


def _plain_reason(resampler: Any, fold: Fold, error: Exception) -> str | None:
    rows = fold.minority_rows
    if len(rows) == 1:
        return "the training fold has only one minority row"
    if len(np.unique(dense(fold.X[rows[:1000]]), axis=0)) == 1:
        return f"the {counted(len(rows), 'minority row')} are all the same"
    if type(resampler).__name__ != "KMeansSMOTE":
        return None
    if "No clusters found" in str(error):
        return "no cluster has enough minority rows"
    return "the minority rows of a cluster are all the same" if "NaN" in str(error) else None
