"""Where imbalanced-learn's samplers need to be told, or to be translated."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from imbal.errors import counted
from imbal.foreign.checking import BadAnswer
from imbal.foreign.interfaces import is_from
from imbal.matrices import dense
from imbal.methods.fold import Fold
from imbal.methods.samplers.base import STAND_IN_ADVICE
from imbal.notes import note

SMOTE_K = 5  # imbalanced-learn's default
COUNT_FREE_CLEANERS = ("TomekLinks", "EditedNearestNeighbours")


def lower_neighbours(resampler: Any, fold: Fold) -> None:
    """They raise where a fold has fewer rows than they want neighbours."""
    if not is_from(resampler, "imblearn"):
        return
    from imblearn.over_sampling import ADASYN, SMOTE
    from imblearn.under_sampling import NearMiss

    minority = len(fold.minority_rows)
    if getattr(resampler, "smote", False) is None and minority <= SMOTE_K:
        resampler.smote = SMOTE(sampling_strategy=resampler.sampling_strategy, random_state=resampler.random_state)
    resampler = getattr(resampler, "smote", None) or resampler
    limits = {"k_neighbors": minority - 1, "m_neighbors": len(fold) - 1}
    if isinstance(resampler, ADASYN | NearMiss):
        limits["n_neighbors"] = minority - isinstance(resampler, ADASYN)
    for name, limit in limits.items():
        wanted = getattr(resampler, name, None)
        if isinstance(wanted, int) and wanted > limit >= 1:
            note(f"{name} lowered from {wanted} to {limit}: the training fold has {minority} minority rows")
            setattr(resampler, name, limit)


def may_clean_the_wrong_class(resampler: Any, fold: Fold) -> bool:
    """Cleaners find the class to spare by counting rows, which misleads them once the classes are even.

    With more than two classes, their own cleaning can bring that about.
    """
    is_clear = fold.n_classes == 2 and fold.counts[fold.by_rarity[0]] < fold.counts[fold.by_rarity[1]]
    return getattr(resampler, "_sampling_type", None) == "clean-sampling" and not is_clear


def spare_the_rare_class(resampler: Any, fold: Fold) -> None:
    order = fold.by_rarity
    by_name = {"auto": order[1:], "not minority": order[1:], "majority": order[-1:], "not majority": order[:-1]}
    if isinstance(resampler.sampling_strategy, str):
        resampler.sampling_strategy = by_name.get(resampler.sampling_strategy, resampler.sampling_strategy)
    if order[0] != fold.by_size[0] and (name := type(resampler).__name__) not in COUNT_FREE_CLEANERS:
        note(f"{name} looks at the smallest class, which the sampling before it has changed")


@contextmanager
def failures_explained(resampler: Any, fold: Fold) -> Iterator[None]:
    try:
        yield
    except (ValueError, RuntimeError, ArithmeticError) as error:
        if isinstance(error, BadAnswer) or not is_from(resampler, "imblearn"):
            raise
        if reason := _plain_reason(resampler, fold, error):
            raise ValueError(f"{type(resampler).__name__} cannot run: {reason}{STAND_IN_ADVICE}") from error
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
