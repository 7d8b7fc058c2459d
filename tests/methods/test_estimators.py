import numpy as np
import pandas as pd
import pytest
from helpers import blobs, clouds
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

import imbal

SMALL = [
    *(imbal.RUSOnce(), imbal.RUSMultiple(3), imbal.RUSReplacement(3), imbal.ARIRF(size=9)),
    *(imbal.MixedEnsemble(size=2), imbal.ATTB(size=2), imbal.MatchingClustering(), imbal.Blend()),
]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator", SMALL, ids=lambda estimator: type(estimator).__name__)
def test_it_passes_scikit_learns_checks(estimator):
    results = check_estimator(estimator, on_fail=None)
    assert len(results) > 40
    assert [result["check_name"] for result in results if result["status"] == "failed"] == []
    assert estimator.__sklearn_tags__().classifier_tags.multi_class != isinstance(estimator, imbal.MatchingClustering)


def test_a_parameter_is_checked_as_in_a_config():
    with pytest.raises(ValueError, match=r"alpha must be .* a range \[low, high\], not \(0.5, 0.2\)"):
        imbal.ARIRF(alpha=(0.5, 0.2)).fit(*blobs())


def test_the_limit_on_members_holds_as_in_a_config():
    with pytest.raises(ValueError, match="400,000 members"):
        imbal.ARIRF(size={"per_ratio": 100_000}).fit(*blobs())


@pytest.mark.parametrize(
    ("name", "of_numpy", "of_python"),
    [("max_features", np.float32(0.25), 0.25), ("max_features", np.int64(2), 2), ("alpha", np.array([1, 2]), (1, 2))],
)
def test_numpys_numbers_count_as_pythons(name, of_numpy, of_python):
    X, y = blobs(gap=0.5)
    first, second = (imbal.ARIRF(size=5, random_state=0, **{name: v}).fit(X, y) for v in (of_numpy, of_python))
    assert np.array_equal(first.predict_proba(X), second.predict_proba(X))


def test_a_search_may_take_its_grid_from_numpy():
    search = GridSearchCV(imbal.ARIRF(size=5), {"max_features": np.arange(1, 4)}, cv=2, error_score="raise")
    assert search.fit(*blobs()).cv_results_["mean_test_score"].min() > 0.7


@pytest.mark.parametrize("learner", [None, SVC(), imbal.ARIRF(size=3)])
def test_the_number_of_threads_changes_no_prediction(learner):
    X, y = clouds(gap=1)
    one, two = (imbal.RUSMultiple(2, learner, random_state=0, n_jobs=jobs).fit(X, y) for jobs in (1, 2))
    assert np.array_equal(one.predict_proba(X), two.predict_proba(X))


def test_forests_give_feature_importances():
    X, y = blobs(gap=0)
    X[:, 2] += 5 * y
    importances = imbal.ARIRF(random_state=0).fit(X, y).feature_importances_
    assert importances.argmax() == 2
    assert importances.sum() == pytest.approx(1)


def test_a_seed_given_by_position_is_refused_and_not_taken_for_odd():
    with pytest.raises(TypeError, match="positional"):
        imbal.RUSOnce(None, 0)


def noise(rows, seed):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(rng.normal(size=(rows, 5))).add_prefix("x"), 1 * (rng.random(rows) < 0.2)


@pytest.mark.parametrize("form", [pd.DataFrame, np.asarray])
def test_copies_of_rows_do_not_make_blend_sure_of_noise(form):
    X, y = noise(150, 0)
    model = imbal.Blend(random_state=0).fit(form(pd.concat([X] * 3)), np.tile(y, 3))
    new_X, new_y = noise(2000, 1)
    scores = model.predict_proba(form(new_X))[:, 1]
    assert np.mean((scores - new_y) ** 2) < 1.1 * new_y.var()
    assert scores.mean() == pytest.approx(y.mean(), abs=0.04)


def test_blend_reads_a_frame_by_the_keys_of_a_data_set_and_warns_of_a_leak():
    X, y = noise(200, 0)
    X = X.assign(y=y + 0.01 * X["x0"])
    labels = np.where(y, "a", "b")  # the rarer one comes first
    with pytest.warns(imbal.AdjustmentWarning, match="'y'.*leaks"):
        assert imbal.Blend().fit(X, labels).predict(X).tolist() == labels.tolist()
    without = imbal.Blend(dataset={"drop": "y"}).fit(X, labels)
    assert np.array_equal(without.predict_proba(X), without.predict_proba(X.assign(y=0)))
    with pytest.raises(ValueError, match="cannot take base_rate"):
        imbal.Blend(dataset={"base_rate": 0.1}).fit(X, labels)
