"""Columns of categories, each under one spelling."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from imbal.datasets.names import TRUTH_VALUES, folded, label_key, usual_spelling, usual_spellings
from imbal.datasets.parsing.numbers import GAPS, MISSING
from imbal.datasets.readers.file_cells import FileCells, distinct
from imbal.datasets.schema import NULLS, Notation
from imbal.errors import listing
from imbal.features.rare import FEWEST_ROWS

GAP = ""  # the category of a missing value
NAMED_GAPS = (*GAPS, *NULLS, "n/a", "#N/A", "<NA>", "None")  # what pandas and R turn into empty cells
NUMERIC_CODE = re.compile(r"(?P<sign>-?)0*(?P<whole>\d+)(\.(?P<fraction>\d*?)0*)?")


def read_categories(file_cells: FileCells, name: str, missing: Sequence[str]) -> pd.Categorical:
    """A column of a training file, and of the files that go with it."""
    written, codes = distinct(file_cells.cells[name])
    gaps = {*NULLS, *map(usual_spelling, missing)}
    declared = file_cells.nominal.get(name)
    if declared:
        return _as_categorical(_spelled_as_declared(written, declared), codes, gaps)

    # Texts are numbered as they first appear, so the first file's come first.
    in_first_file = codes[file_cells.file == 0].max(initial=-1) + 1
    spellings = usual_spellings(written[:in_first_file])
    merged = [text for text, spelling in spellings.items() if spelling != text and spelling in spellings]
    if merged:
        file_cells.warnings.append(f"read '{min(merged)}' in '{name}' as '{spellings[min(merged)]}', which it also has")
    known = frozenset(GAP if category in gaps else category for category in spellings.values())
    in_other_files = _spelled_as_known(written[in_first_file:], known, gaps, _word_for_gaps(known))
    return _as_categorical([*spellings.values(), *in_other_files], codes, gaps)


def read_categories_as_trained(
    file_cells: FileCells, name: str, missing: Sequence[str], trained: Notation
) -> pd.Categorical:
    """A column of new rows, with the categories of training wherever only one of them fits."""
    written, codes = distinct(file_cells.cells[name])
    known = frozenset(trained.categories.get(name, ()))
    gaps = {*trained.nulls, *map(usual_spelling, missing)}
    spelled = _spelled_as_known(written, known, gaps, trained.synonyms.get(name, {}), trained.lookalikes.get(name, ()))
    return _as_categorical(spelled, codes, gaps)


def columns_holding(file_cells: FileCells, label: str) -> list[str]:
    key = label_key(label)
    return [
        name for name in file_cells.cells.column_names if key in map(label_key, distinct(file_cells.cells[name])[0])
    ]


def remembered(columns: Mapping[str, pd.Categorical], file_cells: FileCells) -> Notation:
    """What a model may hold of these columns. A warning tells of categories that are nearly the same."""
    known = {}
    lookalikes = {}
    synonyms = {}
    with_near_twins = []
    for name, column in columns.items():
        known[name], alike = _common_and_lookalikes(column, file_cells.nominal.get(name, ()))
        if alike:
            lookalikes[name] = alike
        if word := _word_for_gaps(known[name]):
            synonyms[name] = word
        written = column.categories.tolist()
        if name not in file_cells.nominal and len(set(map(label_key, written))) < len(written):
            with_near_twins.append(name)
    if with_near_twins:
        have = f"{listing(map(repr, with_near_twins))} {'has' if len(with_near_twins) == 1 else 'have'}"
        file_cells.warnings.append(f"{have} categories that differ only in case, spacing or a stop; they stay apart")
    return Notation(categories=known, lookalikes=lookalikes, synonyms=synonyms)


def _common_and_lookalikes(column: pd.Categorical, declared: Sequence[str]) -> tuple[list[str], list[str]]:
    """The categories that a model may hold, the commonest first, and those of them that have a lookalike.

    A lookalike is too rare to be held, or is only declared. New rows that have it must not get the common one.
    """
    counts = np.bincount(column.codes, minlength=len(column.categories))
    order = np.argsort(-counts, kind="stable")
    by_count = dict(zip(column.categories[order].tolist(), counts[order].tolist(), strict=True))
    common = [category for category, count in by_count.items() if count >= FEWEST_ROWS or category == GAP]
    rare = {*by_count, *map(usual_spelling, declared)}.difference(common, NULLS)
    rare_meanings = set(map(_meaning, rare))
    return common, [category for category in common if _meaning(category) in rare_meanings]


def _spelled_as_declared(written: list[str], declared: Sequence[str]) -> list[str]:
    """The usual spellings, except that what a header declares apart stays apart."""
    times = Counter(map(usual_spelling, declared))
    return [text if times[usual_spelling(text)] > 1 else usual_spelling(text) for text in written]


def _spelled_as_known(
    written: list[str],
    known: frozenset[str],
    gaps: Collection[str],
    synonyms: Mapping[str, str],
    lookalikes: Collection[str] = (),
) -> list[str]:
    """Each text as it is known. One that is like several known categories is none of them."""
    if known.issuperset(written):
        return written
    by_letters, by_meaning = _known_by_key(known)
    of_synonyms = {_meaning(text): category for text, category in synonyms.items()}

    def as_known(text: str) -> str:
        if text in known:
            return text
        if text != GAP and text in synonyms:
            return synonyms[text]
        text = usual_spelling(text)
        if text in known:
            return text
        letters = folded(text)
        meaning = GAP if text in gaps else _meaning_of_folded(letters)
        match = by_letters.get(letters, of_synonyms.get(meaning, by_meaning.get(meaning)))
        return text if match is None or match in lookalikes else match

    return [as_known(text) for text in written]


@lru_cache(maxsize=256)
def _known_by_key(known: frozenset[str]) -> tuple[Mapping[str, str | None], Mapping[str, str | None]]:
    """The categories by their letters and by their meaning. Cached, as each block of new rows asks again."""
    by_meaning = _unique_by(_meaning, known) | _by_truth_word(known)
    by_meaning[GAP] = GAP if GAP in known else None
    return _unique_by(folded, known), by_meaning


def _meaning(text: str) -> str:
    """What is left of a category once a program has rewritten it: 1067 of 01067, and the gap of NA."""
    return _meaning_of_folded(folded(text))


def _meaning_of_folded(text: str) -> str:
    if text in MISSING:
        return GAP
    may_be_padded = "." in text or text.startswith(("0", "-0"))
    code = may_be_padded and NUMERIC_CODE.fullmatch(text)
    if code:
        return f"{code['sign']}{code['whole']}.{code['fraction'] or ''}".removesuffix(".")
    return text


def _unique_by(key: Callable[[str], str], categories: Collection[str]) -> dict[str, str | None]:
    """The category of each key, or None for a key that several share."""
    unique: dict[str, str | None] = {}
    for category in categories:
        found = key(category)
        unique[found] = None if found in unique else category
    return unique


def _by_truth_word(known: Collection[str]) -> dict[str, str]:
    """The category of each word for true or false, if the column has just these two. F beside M is not false."""
    meanings = [(_meaning(category), category) for category in known]
    truths = [(TRUTH_VALUES.get(meaning), category) for meaning, category in meanings if meaning != GAP]
    category_of = dict(truths)
    if len(truths) != 2 or category_of.keys() != {"0", "1"}:
        return {}
    return {word: category_of[truth] for word, truth in TRUTH_VALUES.items()}


def _word_for_gaps(known: Collection[str]) -> dict[str, str]:
    """The gap as a synonym of a word such as N/A, if a column has one such word in place of empty cells.

    None is no such word, since it is as often an answer.
    """
    words = [word for word in NAMED_GAPS if word in known and word != "None" and not is_abbreviation(word, known)]
    return {GAP: words[0]} if len(words) == 1 and GAP not in known else {}


def is_abbreviation(word: str, others: Collection[str]) -> bool:
    """Whether it is one among words in capitals, as NA is beside EU and APAC."""
    return word == "NA" and len(others) > 1 and all(other.isupper() for other in others)


def _as_categorical(spelled: list[str], codes: np.ndarray, gaps: Collection[str]) -> pd.Categorical:
    """The column whose rows have the texts of these numbers."""
    words = [GAP if usual_spelling(word) in gaps else word for word in spelled]
    code_of = {word: code for code, word in enumerate(sorted(set(words)))}
    new_codes = np.array([code_of[word] for word in words], int)[codes]
    dtype = _dtype_of_one(words[0]) if len(code_of) == 1 else _dtype_of(list(code_of))
    return pd.Categorical.from_codes(new_codes, dtype=dtype, validate=False)


def _dtype_of(categories: list[str]) -> pd.CategoricalDtype:
    """As Python's texts, which the encoders look up. Those of Arrow would be converted each time."""
    return pd.CategoricalDtype(pd.Index(categories, object))


@lru_cache(maxsize=4096)
def _dtype_of_one(category: str) -> pd.CategoricalDtype:
    """Cached, because making these would be most of the time that a single row takes."""
    return _dtype_of([category])
