import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from imbal.features.tabular import MOST_CATEGORIES, TableEncoder
from imbal.features.text import TextEncoder, Words, split_words


def test_gaps_are_filled_from_the_training_rows_and_unseen_categories_are_zeros():
    rows = pd.DataFrame({"n": [1, 2, 9, np.nan, 1000], "empty": np.nan, "c": pd.Categorical(list("abaaz"))})
    encoded = TableEncoder().fit(rows[:3]).transform(rows[3:])
    assert encoded.tolist() == [[2, 0, 1, 0], [1000, 0, 0, 0]]


def test_a_column_of_many_categories_keeps_only_the_commonest():
    rows = pd.DataFrame({"c": pd.Categorical([*map(str, range(5000)), "4999"])})
    encoded = TableEncoder().fit(rows).transform(rows)
    assert encoded.shape == (5001, MOST_CATEGORIES) and encoded[-1].sum() == 1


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
    words, theirs = Words.of(TEXTS, bool(stop_words)), TfidfVectorizer(stop_words=stop_words, **options).fit(TEXTS[:3])
    ours = TextEncoder(weights).fit(words[np.arange(3)])
    assert list(ours.vocabulary) == list(theirs.get_feature_names_out())
    assert ours.transform(words).toarray() == pytest.approx(theirs.transform(TEXTS).toarray())
    alone = ours.transform(Words.of(TEXTS[3:], bool(stop_words)))
    assert alone.toarray() == pytest.approx(theirs.transform(TEXTS[3:]).toarray())
