"""Random search, each built-in's own space, and one budget for all methods."""

import json

import numpy as np
import pytest
from helpers import config, recipe
from scipy import stats

import imbal
from imbal.config import load_config
from imbal.config.tuning import values_to_try
from imbal.methods.spaces import METHOD_SPACES, SAMPLER_SPACES


def candidates(entry):
    return [candidate.values for candidate in recipe(entry).candidates]


@pytest.mark.parametrize(
    ("kind", "to_unit"),
    [("log", lambda values: np.log10(values) / 2), ("uniform", lambda values: (values - 1) / 99)],
)
def test_a_range_is_drawn_evenly_on_its_scale(kind, to_unit):
    drawn = values_to_try({"C": {kind: [1, 100]}, "other": {"uniform": [0, 1]}}, 400, seed=0)
    assert stats.kstest(to_unit(np.array([values["C"] for values in drawn][:400])), "uniform").pvalue > 0.01


def test_whole_numbers_include_both_ends_and_are_not_tried_twice():
    found = candidates({"use": "knn", "tune": {"tries": 30, "grid": {"k": {"whole": [1, 4]}}}})
    assert sorted(values["k"] for values in found) == [1, 2, 3, 4]


def test_more_tries_go_on_from_the_same_first_ones():
    few, more = (candidates({"use": "svm", "tune": {"tries": tries}}) for tries in (3, 8))
    assert len(more) == 8
    assert more[:3] == few


def test_a_parameter_that_the_entry_sets_is_not_searched():
    assert set(candidates({"use": "svm", "C": 2, "tune": {"tries": 2}})[-1]) == {"gamma"}


@pytest.mark.parametrize("name", METHOD_SPACES)
def test_each_methods_own_space_builds(name):
    assert len(candidates({"use": name, "tune": {"tries": 4}})) == 4


@pytest.mark.parametrize("name", SAMPLER_SPACES)
def test_each_samplers_own_space_builds(name):
    entry = {"sampler": name, "ensemble": "bagging", "learner": "logistic", "tune": {"tries": 4}}
    assert any(key.startswith("sampler.") for key in candidates(entry)[-1])


def test_one_line_tunes_every_method_but_those_that_opt_out(cli):
    methods = {"A": "logistic", "B": {"use": "random-forest", "size": 5}, "C": {"use": "cart", "tune": "none"}}
    results = imbal.run(config(methods, tune={"tries": 3}), jobs=1)
    details = results.scores.groupby("method")["details"].first().map(json.loads)
    assert ["tuned" in each for each in details] == [True, True, False]
    lines = cli("table", results.folder, "--metric", "effort").stdout.splitlines()
    assert [line.split()[:3] for line in lines if line[:2] in ("A ", "B ", "C ")] == [
        ["A", "1", "3"],
        ["B", "5", "3"],
        ["C", "1", "1"],
    ]


def test_a_table_of_times_says_when_it_sets_compiled_trees_against_others(cli):
    folder = imbal.run(config(["cart", "sklearn.tree.DecisionTreeClassifier"]), jobs=1).folder
    assert "compiled trees: cart" in " ".join(cli("table", folder, "--metric", "fit_seconds").stdout.split())


@pytest.mark.parametrize(
    ("tune", "message"),
    [
        ({"grid": {"C": {"log": [1, 10]}}}, "Add `tries: 30`"),
        ({"tries": 5, "grid": {"C": {"log": [0, 10]}}}, "must start above 0"),
        ({"tries": 5, "grid": {"C": {"uniform": [3, 1]}}}, "the lower one first"),
        ({"tries": 0}, "tries"),
    ],
)
def test_a_bad_search_is_refused(tune, message):
    with pytest.raises(imbal.InputError, match=message):
        load_config(config({"M": {"use": "svm", "tune": tune}}))


def test_someone_elses_class_is_not_left_untuned_in_silence():
    with pytest.raises(imbal.InputError, match="no space for this class"):
        load_config(config(["sklearn.svm.SVC"], tune={"tries": 3}))
