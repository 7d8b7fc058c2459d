"""The quicker cleaners keep the very rows that imbalanced-learn's keep."""

import numpy as np
import pytest
from helpers import clouds, fold_of, sampler
from imblearn.combine import SMOTEENN, SMOTETomek
from imblearn.under_sampling import EditedNearestNeighbours, NeighbourhoodCleaningRule, TomekLinks
from sklearn.base import clone

from imbal.methods.catalogue import SAMPLERS, imported
from imbal.methods.samplers.cleaners import quickened
from imbal.methods.samplers.sampler import Draw

CLEANERS = [
    EditedNearestNeighbours(),
    EditedNearestNeighbours(n_neighbors=5, kind_sel="mode", sampling_strategy="all"),
    EditedNearestNeighbours(n_neighbors=4, kind_sel="mode"),
    TomekLinks(),
    TomekLinks(sampling_strategy="all"),
    NeighbourhoodCleaningRule(),
    NeighbourhoodCleaningRule(n_neighbors=4, threshold_cleaning=2),
    SMOTEENN(random_state=0),
    SMOTETomek(random_state=0),
]
FORMS = {
    "plain": lambda X: X,
    "one huge column": lambda X: X * np.r_[1e5, np.ones(X.shape[1] - 1)] + 1e3,
    "ties": lambda X: np.round(X / 2),
    "copies of other classes": lambda X: X[np.arange(len(X)) // 2],
}


@pytest.mark.parametrize("counts", [(600, 90), (400, 200, 60)])
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("cleaner", CLEANERS, ids=str)
def test_a_quicker_cleaner_keeps_the_same_rows(cleaner, counts, form, monkeypatch):
    monkeypatch.setattr("imbal.methods.samplers.neighbourhoods.ROWS_PER_REGION", 200)
    X, y = clouds(counts, features=16 if len(counts) == 2 else 9, gap=1.5)
    X = FORMS[form](X)
    quick = quickened(clone(cleaner), X)
    assert "Quick" in repr(quick)
    for ours, theirs in zip(quick.fit_resample(X, y), clone(cleaner).fit_resample(X, y), strict=True):
        np.testing.assert_array_equal(ours, theirs)


@pytest.mark.parametrize("name", ["enn", "all-knn", "tomek-links", "neighbourhood-cleaning"])
def test_a_named_cleaner_breaks_ties_among_three_classes_as_imbalanced_learn_does(name):
    X, y = clouds((400, 200, 60), features=9, gap=1.5)
    X = FORMS["ties"](X)
    theirs, _ = imported(SAMPLERS[name].make)().fit_resample(X, y)
    ours = next(sampler(name).bags(fold_of(X, y), Draw(np.random.default_rng(0))))
    assert sorted(X[ours.rows].tolist()) == sorted(theirs.tolist())
