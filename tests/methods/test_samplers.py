from itertools import islice

import numpy as np
import pytest
from helpers import blobs, clouds, fold_of, one_feature
from helpers import sampler as named
from imblearn.combine import SMOTETomek
from imblearn.under_sampling import InstanceHardnessThreshold, TomekLinks
from scipy import sparse
from sklearn.naive_bayes import GaussianNB

from imbal import AdjustmentWarning
from imbal.arrays.matrices import Span
from imbal.arrays.scores import Scores
from imbal.datasets.corpora.store import Store
from imbal.datasets.loading import load_task
from imbal.datasets.spec import DatasetSpec
from imbal.methods.fold import Fold
from imbal.methods.samplers import informed, random, synthetic
from imbal.methods.samplers.sampler import Draw, drawn_bags


def bags(sampler, fold, count=1):
    return list(drawn_bags(sampler, fold, Draw(np.random.default_rng(0), count)))


def counts(fold, bag):
    return np.bincount(bag.labels(fold.y)).tolist()


@pytest.mark.parametrize("minority", [0, 1])
def test_a_partition_uses_each_majority_row_once_whichever_class_that_is(minority):
    X, y = blobs(74, 10)
    fold = Fold(X, y if minority else 1 - y)
    parts = bags(random.Partition(), fold, random.Partition().size(fold.ratio))
    assert np.bincount(np.concatenate([bag.rows for bag in parts])).tolist() == np.where(y, 7, 1).tolist()
    assert {len(bag.rows) for bag in parts} == {20, 21}


def test_the_repeated_samplers_have_nine_bags_per_part():
    fold = Fold(*blobs(66, 10))
    assert random.RepeatedPartition().size(fold.ratio) == random.RepeatedDraw().size(fold.ratio) == 63
    assert len({frozenset(bag.rows) for bag in bags(random.RepeatedPartition(), fold, 63)}) == 63
    drawn = bags(random.RepeatedDraw(), fold, 63)
    assert all(counts(fold, bag) == [10, 10] for bag in drawn)
    assert any(len(set(bag.rows)) < 20 for bag in drawn)


@pytest.mark.parametrize(
    ("sampler", "expected"),
    [
        (random.UnderSampler(ratio=0.5), [40, 20]),
        (random.OverSampler(), [80, 80]),
        (random.BalancedBootstrap(), [20, 20]),
        (synthetic.Smote(ratio=0.5), [80, 40]),
        (synthetic.Adasyn(), [80, 80]),
        (synthetic.Adasyn(alpha=0.2), [80, 24]),
        (synthetic.AdasynThenUnder(0.5), [30, 30]),
        (synthetic.SmoteBootstrap(), [80, 80]),
        (informed.ClusterUnder(), [20, 20]),
        (informed.NeighbourUnder(), [20, 20]),
        (named([{"use": "smote", "ratio": 0.5}, "rus"]), [40, 40]),
        (named([{"use": "rus", "ratio": 0.5}, "smote"]), [40, 40]),
    ],
)
def test_counts_are_exact(sampler, expected):
    fold = Fold(*blobs())
    assert [counts(fold, bag) for bag in bags(sampler, fold, 3)] == [expected] * 3


def test_adasyn_makes_exactly_a_fifth_more_on_ecoli(data_dir):
    ecoli = load_task(DatasetSpec(use="ecoli"), data_dir, Store(data_dir), seed=0)
    [bag] = bags(synthetic.Adasyn(alpha=0.2), Fold(ecoli.X, ecoli.y))
    assert bag.added == 7


def test_adasyn_starts_from_the_rows_that_have_majority_neighbours():
    [bag] = bags(synthetic.Adasyn(k=2), Fold(*one_feature(range(30), [29.5, 40, 41, 100, 101, 102])))
    assert bag.added == 24
    assert ((bag.new_X >= 29.5) & (bag.new_X <= 41)).all()


def test_adasyn_without_majority_neighbours_uses_uniform_weights():
    with pytest.warns(AdjustmentWarning, match="uniform weights"):
        [bag] = bags(synthetic.Adasyn(), Fold(*one_feature(range(12), range(100, 106))))
    assert bag.added == 6
    assert ((bag.new_X >= 100) & (bag.new_X <= 105)).all()


@pytest.mark.parametrize("sampler", [synthetic.Smote(), named("borderline-smote"), named("smote-enn")])
def test_k_is_lowered_to_fit(sampler):
    with pytest.warns(AdjustmentWarning, match="lowered from 5 to 3"):
        bags(sampler, Fold(*blobs(20, 4)))


def test_one_minority_row_is_copied():
    with pytest.warns(AdjustmentWarning, match="lowered from 5 to 0"):
        [bag] = bags(synthetic.Smote(), Fold(*one_feature(range(4), [9])))
    assert bag.new_X.tolist() == [[9]] * 3


def test_a_ranged_alpha_differs_by_bag_and_neighbours_are_searched_once(monkeypatch):
    searches = []
    search = synthetic.neighbours
    monkeypatch.setattr(synthetic, "neighbours", lambda *given: searches.append(1) or search(*given))
    drawn = bags(synthetic.AdasynThenUnder((0.2, 0.5)), Fold(*blobs()), 100)
    assert {bag.added for bag in drawn} == set(range(4, 11))
    assert all(len(set(bag.rows)) == len(bag.rows) for bag in drawn)
    assert len(searches) == 2  # among the minority, and among all rows


def test_a_sampler_that_changes_nothing_says_so():
    with pytest.warns(AdjustmentWarning, match="changed nothing"):
        bags(named("borderline-smote"), Fold(*one_feature(range(30), range(100, 112))))


def test_the_adapter_gives_imbalanced_learns_rows_as_row_numbers():
    X, y = blobs(gap=0.5)
    [bag] = bags(named("tomek-links"), Fold(X, y))
    assert not bag.added
    assert np.array_equal(X[bag.rows], TomekLinks().fit_resample(X, y)[0])


def test_cluster_quotas_follow_the_ratios():
    assert informed._apportion(12, np.array([1.0, 2, 3]), np.array([50, 50, 50])).tolist() == [2, 4, 6]


def test_cluster_quotas_spill_over_from_a_one_row_cluster():
    with pytest.warns(AdjustmentWarning, match="fewer majority rows"):
        assert informed._apportion(10, np.array([9.0, 1, 2]), np.array([1, 50, 50])).tolist() == [1, 3, 6]


def test_neighbour_under_keeps_one_row_of_each_tight_group():
    angles = np.repeat([0.1, 0.7, 1.3], 4) + np.tile(np.arange(4), 3) / 1000
    X = np.vstack([np.column_stack([np.cos(angles), np.sin(angles)]), -np.ones((3, 2))])
    for bag in bags(informed.NeighbourUnder(), Fold(X, np.repeat([0, 1], [12, 3])), 5):
        assert sorted(bag.rows[3:] // 4) == [0, 1, 2]


def hard_rows_per_bag(sampler, hard=100):
    """Of 1,000 majority rows, the ensemble gets the first few wrong."""
    fold = Fold(np.zeros((1050, 1)), np.repeat([0, 1], [1000, 50]))
    draw = Draw(np.random.default_rng(0), 20, Scores.of(np.where(np.arange(1050) < hard, 0.9, 0.0), "votes"))
    return [(bag.rows < hard).sum() for bag in islice(sampler.bags(fold, draw), 20)]


def test_self_paced_moves_from_easy_rows_to_an_even_share_per_bin():
    hard = hard_rows_per_bag(informed.SelfPaced())
    assert np.mean(hard[1:4]) < 12
    assert np.mean(hard[-3:]) == pytest.approx(23, abs=7)


@pytest.mark.parametrize(("replace", "last"), [(True, [24, 25]), (False, [3])])
def test_a_small_bin_gives_its_whole_share_by_repeats_unless_told_not_to(replace, last):
    assert hard_rows_per_bag(informed.SelfPaced(replace=replace), hard=3)[-1] in last


def test_the_cascade_ends_with_the_hardest_rows():
    hard = hard_rows_per_bag(informed.Cascade())
    assert hard[0] < 15
    assert hard[-1] == 50


@pytest.mark.parametrize(("majority", "parts"), [(12, 1), (69, 7), (176, 17), (179, 17), (181, 19)])
def test_an_odd_number_of_parts_is_the_nearest_to_the_ratio(majority, parts):
    assert random.Partition(odd=True).size(majority / 10) == parts


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
def test_real_rows_keep_their_numbers_and_so_their_weights_through_any_sampler(form):
    X, y = blobs(gap=0.2, features=2)
    [bag] = bags(named({"use": "smote-tomek", "random_state": 0}), Fold(form(X), y))
    theirs, _ = SMOTETomek(random_state=0).fit_resample(X, y)
    real = (theirs[:, None] == X).all(axis=2).any(axis=1)
    assert np.array_equal(X[bag.rows], theirs[real])
    assert bag.added == (~real).sum()
    assert real.sum() < 100


def test_copies_that_a_users_sampler_appends_are_known_as_copies(own_classes):
    fold = Fold(*blobs())
    [bag] = bags(named("own.Doubler"), fold)
    assert not bag.added
    assert np.array_equal(np.bincount(bag.rows), 1 + fold.y)


CLEANERS = [
    "enn",
    "repeated-enn",
    "all-knn",
    "tomek-links",
    "neighbourhood-cleaning",
    "one-sided-selection",
    "condensed-nn",
]


@pytest.mark.parametrize("cleaner", CLEANERS)
@pytest.mark.parametrize("first", ["rus", "smote", "ros"])
def test_a_cleaner_after_balancing_spares_the_class_that_was_rare(first, cleaner):
    X, y = blobs(90, 24, gap=0.7, features=2)
    [balanced] = bags(named(first), Fold(X, y))
    chain = named([first, cleaner])
    [bag] = bags(chain, Fold(X, y))
    [swapped] = bags(chain, Fold(X, 1 - y))
    before = counts(Fold(X, y), balanced)
    after = counts(Fold(X, y), bag)
    assert after[1] == before[1]
    assert after[0] < before[0] or first == "ros"
    assert np.array_equal(bag.rows, swapped.rows)


def test_a_chain_names_the_step_that_changed_nothing():
    with pytest.warns(AdjustmentWarning, match="step 2 of the chain, tomek-links, changed nothing"):
        bags(named(["rus", "tomek-links"]), Fold(*blobs(gap=9)))


@pytest.mark.parametrize(("fallback", "expected"), [("none", [40, 10]), ("ros", [40, 40])])
def test_a_sampler_that_cannot_run_says_why_and_may_fall_back(fallback, expected):
    fold = Fold(*one_feature(range(40), [99] * 10))
    with pytest.raises(ValueError, match="the 10 minority rows are all the same"):
        bags(named("kmeans-smote"), fold)
    with pytest.warns(AdjustmentWarning, match=r"kmeans-smote fell back to .* all the same\)$"):
        [bag] = bags(named({"use": "kmeans-smote", "on_failure": fallback}), fold)
    assert counts(fold, bag) == expected


def test_smote_nc_says_what_it_lacks_in_rows_that_are_no_table():
    with pytest.raises(ValueError, match="needs a column of categories"):
        bags(named("smote-nc"), Fold(*blobs()))


@pytest.mark.parametrize(("names", "whole"), [(None, False), (["rooms"], True)])
def test_smote_nc_keeps_the_files_categories_and_the_columns_named_whole(names, whole):
    X, y = blobs(features=2)
    X = np.column_stack([X[:, 0], (3 * X[:, 1]).round(), np.eye(3)[np.arange(100) % 3]])
    spans = (Span("size", range(1), False), Span("rooms", range(1, 2), False), Span("town", range(2, 5), True))
    [bag] = bags(named({"use": "smote-nc", "categorical_features": names}), Fold(X, y, spans=spans))
    assert bag.added == 60
    assert np.array_equal(np.sort(bag.new_X[:, 2:]), np.tile([0, 0, 1], (60, 1)))
    assert (bag.new_X[:, 1] % 1 == 0).all() == whole
    assert len(set(bag.new_X[:, 0])) == 60


def test_synthetic_rows_lie_within_their_own_class():
    X, y = clouds(gap=20)
    [bag] = bags(synthetic.Smote(), fold_of(X, y))
    assert np.array_equal(bag.new_X.argmax(axis=1), bag.new_y)
    assert np.bincount(bag.new_y).tolist() == [0, 45, 69]


@pytest.mark.parametrize("entry", ["near-miss", {"use": "borderline-smote", "random_state": 1}])
def test_bags_that_are_all_alike_are_noted(entry):
    with pytest.warns(AdjustmentWarning, match="gave every member the same rows"):
        bags(named(entry), Fold(*blobs(gap=1)), 3)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("entry", ["rus", "smote", "borderline-smote", "none"])
def test_bags_that_differ_or_are_not_sampled_get_no_note(entry):
    assert len(bags(named(entry), Fold(*blobs(gap=1)), 3)) == 3


def test_near_miss_3_lowers_its_neighbours_to_the_smallest_class_that_it_thins():
    fold = fold_of(*clouds((30, 2, 2)))
    with pytest.warns(AdjustmentWarning, match="n_neighbors_ver3 lowered from 3 to 2"):
        [bag] = bags(named({"use": "near-miss", "version": 3}), fold)
    assert counts(fold, bag) == [2, 2, 2]


def test_instance_hardness_does_not_find_a_row_easy_by_its_copy():
    X, y = one_feature([*range(20), 104.5], range(100, 110))
    copies = np.repeat(np.arange(31), 3)
    fold = Fold(X[copies], y[copies], groups=copies)
    nearest = {"use": "sklearn.neighbors.KNeighborsClassifier", "n_neighbors": 1}
    [bag] = bags(named({"use": "instance-hardness", "estimator": nearest}), fold)
    assert set(copies[bag.rows]) == set(range(31)) - {20}


def test_instance_hardness_on_a_splitter_keeps_the_rows_that_imbalanced_learn_keeps():
    X, y = blobs(gap=0.7)
    splitter = {"use": "sklearn.model_selection.StratifiedKFold", "shuffle": True, "random_state": 3}
    entry = {"use": "instance-hardness", "estimator": {"use": "sklearn.naive_bayes.GaussianNB"}, "cv": splitter}
    [bag] = bags(named(entry), Fold(X, y))
    theirs = InstanceHardnessThreshold(estimator=GaussianNB(), random_state=3)
    theirs.fit_resample(X, y)
    assert sorted(bag.rows) == sorted(theirs.sample_indices_)


@pytest.mark.parametrize("entry", ["smote", "imblearn.over_sampling.SMOTE"])
def test_a_synthetic_row_has_the_category_of_the_nearer_of_its_two_rows(entry):
    X = np.array([[5, 0, 1]] * 40 + [[0, 1, 0], [1, 0, 0]], float)
    spans = (Span("size", range(1), False), Span("town", range(1, 3), True))
    [bag] = bags(named(entry), Fold(X, np.repeat([0, 1], [40, 2]), spans=spans))
    assert bag.new_X[:, 1:].tolist() == [[1, 0] if size < 0.5 else [0, 0] for size in bag.new_X[:, 0]]
    assert 0 < bag.new_X[:, 1].mean() < 1
