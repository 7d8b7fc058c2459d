import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from imbal.features.cross_fitting import TrainingLabels
from imbal.features.encoding import encode_training_rows
from imbal.features.text import TextEncoder, Words, split_words


def encoder_of(X, **options):
    return encode_training_rows(X, TrainingLabels(np.arange(len(X)) % 2), **options).encoder


def test_gaps_are_filled_from_the_training_rows_and_unseen_categories_are_zeros():
    rows = pd.DataFrame({"n": [1, 2, 9, np.nan, 1000], "empty": np.nan, "c": pd.Categorical(list("abaaz"))})
    encoded = encoder_of(rows[:3], impute="median").transform(rows[3:])
    assert encoded.tolist() == [[2, 0, 1, 0], [1000, 0, 0, 0]]


def test_a_gap_gets_a_flag_only_in_a_column_that_had_one_in_training():
    X = np.array([[1, 5], [np.nan, 6], [3, 7], [np.nan, np.nan]])
    assert encoder_of(X[:3]).transform(X[2:]).tolist() == [[3, 7, 0], [2, 6, 1]]


@pytest.mark.parametrize(("scale", "theirs"), [("minmax", MinMaxScaler), ("standard", StandardScaler)])
def test_scaling_is_fitted_on_the_training_rows(scale, theirs):
    X = np.random.default_rng(0).normal(size=(20, 3)) * [1, 1000, 0]
    assert encoder_of(X[:9], scale=scale).transform(X) == pytest.approx(theirs().fit(X[:9]).transform(X))


def test_the_median_of_the_largest_numbers_is_finite():
    assert encoder_of(np.array([[1.7e308], [1.7e308], [np.nan]])).medians.tolist() == [1.7e308]


def test_of_many_categories_only_the_common_ones_get_a_feature_of_their_own():
    rows = pd.DataFrame({"c": pd.Categorical([*map(str, range(500)), *["common"] * 100])})
    assert encoder_of(rows).categories == [["common"]]


def test_chinese_keeps_single_characters_and_punctuation():
    assert split_words("房间很小，不 好!") == ["房间", "很小", "，", "不", "好", "!"]
    assert split_words("A room, NOT good!") == ["room", "not", "good"]


TEXTS = ["the cat sat on the cat", "a dog sat", "dogs and cats", "an unseen zebra sat sat"]


@pytest.mark.parametrize("stop_words", [None, "english"])
@pytest.mark.parametrize(
    ("weights", "options"),
    [
        ("tfidf", {}),
        ("counts", {"use_idf": False, "norm": None}),
        ("binary", {"use_idf": False, "norm": None, "binary": True}),
    ],
)
def test_features_equal_those_of_a_vectorizer_that_never_saw_the_test_texts(weights, options, stop_words):
    words = Words.of(TEXTS, bool(stop_words))
    theirs = TfidfVectorizer(stop_words=stop_words, **options).fit(TEXTS[:3])
    ours = TextEncoder.fitted(words[np.arange(3)], weights)
    assert list(ours.vocabulary) == list(theirs.get_feature_names_out())
    assert ours.transform(words).toarray() == pytest.approx(theirs.transform(TEXTS).toarray())
    alone = ours.transform(Words.of(TEXTS[3:], bool(stop_words)))
    assert alone.toarray() == pytest.approx(theirs.transform(TEXTS[3:]).toarray())
