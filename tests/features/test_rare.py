import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from imbal.features.rare import common_categories, masked_statistic, row_support, without_rare_values


def known_categories(rows):
    towns = rows["town"].array
    return towns.categories[common_categories(towns, row_support(rows))].tolist()


def test_a_category_needs_five_rows_but_a_gap_does_not():
    towns = ["four"] * 4 + ["five"] * 5 + [""]
    assert known_categories(pd.DataFrame({"town": pd.Categorical(towns), "age": np.arange(10.0)})) == ["", "five"]


def test_copies_count_once_until_they_are_plenty():
    towns = ["copied"] * 49 + ["plenty"] * 50 + ["varied"] * 900
    ages = np.append(np.zeros(99), np.arange(900))
    assert known_categories(pd.DataFrame({"town": pd.Categorical(towns), "age": ages})) == ["plenty", "varied"]


def test_rows_that_are_equal_by_chance_all_count():
    towns = pd.Categorical([f"town {number}" for number in range(100)] * 6)
    assert len(known_categories(pd.DataFrame({"town": towns, "member": np.arange(600.0) // 300}))) == 100


def test_ordinary_numbers_stay_as_they_are():
    X = np.random.default_rng(0).lognormal(size=(50, 3))
    assert without_rare_values(X, row_support(X)) is X


@pytest.mark.parametrize("others", [0, np.nan])
def test_a_lone_number_keeps_two_digits(others):
    X = np.column_stack([np.arange(20.0), [-8123.47, *[others] * 19]])
    assert without_rare_values(X, row_support(X))[0].tolist() == [0, -8100]


def test_a_lone_number_of_sparse_rows_keeps_two_digits():
    X = sparse.csr_matrix(np.column_stack([np.arange(20) + 0.125, [8123.47, *[0] * 19]]))
    assert without_rare_values(X, row_support(X))[0].toarray().tolist() == [[0.125, 8100]]


def test_a_common_number_is_not_masked():
    column = np.array([1.25] * 5 + [2, 3, 4])
    assert masked_statistic(1.25, column, np.ones(8)) == 1.25


def test_a_rare_number_becomes_the_mean_of_those_around_it():
    assert masked_statistic(50.0, np.arange(101.0), np.ones(101)) == 49.5


def test_the_largest_numbers_are_masked_by_a_finite_one():
    column = np.array([-1.79e308, 1.78e308, 1.79e308])
    assert np.isfinite(masked_statistic(1.79e308, column, np.ones(3)))
