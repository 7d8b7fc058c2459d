"""One contract for every entry of the catalogue, on the input that it declares."""

import doctest
from pathlib import Path

import imblearn
import numpy as np
import pytest
from helpers import blobs
from scipy import sparse
from sklearn.base import clone
from sklearn.metrics import roc_auc_score
from sklearn.utils.estimator_checks import check_estimator

import imbal
from imbal.experiment.config.imports import Importer
from imbal.experiment.config.parts import Builder
from imbal.methods import papers
from imbal.methods.base import ask, train
from imbal.methods.catalogue import METHODS, SAMPLERS
from imbal.methods.fold import Fold
from imbal.methods.learners import matching

SETTINGS = {"smote-nc": {"categorical_features": [0]}, "instance-hardness": {"cv": 2}}
# Every entry must fit, repeat, leave its input alone and take string labels. These need not also score well:
MAY_SCORE_POORLY = {
    "constant": "it ignores the features",
    "near-miss": "it keeps only the majority rows nearest the minority",
}
ENTRIES = [("method", name, entry) for name, entry in METHODS.items()]
ENTRIES += [("sampler", name, entry) for name, entry in SAMPLERS.items()]
CASES = [
    pytest.param(slot, name, form, id=f"{slot}-{name}-{form}")
    for slot, name, entry in ENTRIES
    for form in (["dense", "sparse"] if entry.takes in ("sparse", "transfer") else [entry.takes])
]


def build(slot, name):
    part = {"use": name, **SETTINGS.get(name, {})}
    ensemble = "bagging" if name.startswith("rus-") else {"use": "bagging", "size": 2}  # those fix the size
    entry = part if slot == "method" else {"sampler": part, "learner": "cart", "ensemble": ensemble}
    return Builder(Importer(Path())).method(entry, ()).made


def data(form):
    X, y = blobs(90, 30, gap=0)
    X = np.abs(X + 3 * np.column_stack([y, y, 1 - y, 1 - y]))  # told apart by size and by proportion
    if form == "votes":
        return np.column_stack([y + 1.0, (y + 1) * (X[:, 0] > 1)]), y
    return sparse.csr_matrix(X) if form == "sparse" else X, y


@pytest.mark.parametrize(("slot", "name", "form"), CASES)
def test_contract(slot, name, form):
    (X, y), estimator = data(form), build(slot, name)
    labels, before = np.array(["no", "yes"])[y], X.copy()
    if "random_state" in estimator.get_params(deep=False):
        estimator.random_state = 7
    first, second = (clone(estimator).fit(X, labels) for _ in range(2))
    scores = first.predict_proba(X)[:, 1]
    assert set(first.predict(X)) <= {"no", "yes"}
    assert ((scores >= 0) & (scores <= 1)).all()
    assert name in MAY_SCORE_POORLY or roc_auc_score(y, scores) > 0.9
    assert scores == pytest.approx(second.predict_proba(X)[:, 1], abs=1e-4 * (name == "linear-svm"))
    # As the runner trains it, where the seed reaches every part, and some rows may be of a source domain.
    fold = Fold(X, y, source=np.arange(len(y)) % 2 == 0 if slot == "method" else None)
    runs = [ask(train(build(slot, name), fold, 5), X).scores for _ in range(2)]
    assert np.array_equal(*runs)
    assert not (before != X).sum() and (y == (labels == "yes")).all()


def test_every_sampler_of_imbalanced_learn_has_a_name():
    offered = {entry.make.rpartition(".")[2] for entry in SAMPLERS.values() if isinstance(entry.make, str)}
    ours = {"RandomUnderSampler", "RandomOverSampler", "SMOTE", "ADASYN"}
    modules = imblearn.over_sampling, imblearn.under_sampling, imblearn.combine
    assert offered | ours == {name for module in modules for name in module.__all__}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "name", ["RUSOnce", "RUSMultiple", "RUSReplacement", "ARIRF", "MixedEnsemble", "ATTB", "MatchingClustering"]
)
def test_the_papers_methods_pass_scikit_learns_checks(name):
    results = check_estimator(getattr(imbal, name)(), on_fail=None)
    assert len(results) > 40
    assert [result["check_name"] for result in results if result["status"] == "failed"] == []


@pytest.mark.parametrize("module", [papers, matching])
def test_the_examples_in_docstrings_hold(module):
    outcome = doctest.testmod(module)
    assert outcome.attempted and not outcome.failed


def test_python_callers_get_the_same_checks_as_configs():
    with pytest.raises(ValueError, match=r"alpha must be .* a range \[low, high\], not \(0.5, 0.2\)"):
        imbal.ARIRF(alpha=(0.5, 0.2)).fit(*blobs())
