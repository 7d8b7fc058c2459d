"""From labelled rows to a task: two classes, of which one is positive, or more."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NoReturn

import numpy as np
import pandas as pd

from imbal.datasets.dataset import NOISE, Dataset
from imbal.datasets.names import TRUTH_VALUES, label_key, words_of
from imbal.datasets.parsing.labels import MOST_CLASSES, NEGATIVE_WORDS, says_no
from imbal.errors import InputError, counted, listing
from imbal.messages.option_hints import option
from imbal.messages.questions import Answer, OpenQuestions, Question

MOST_NUMBERS_AS_CLASSES = 30
TARGET_WORDS = {"class", "label", "target", "outcome", "y"}
MOST_TARGETS_OFFERED = 3
ROWS_LOOKED_AT = 5000
EVEN_SHARE = 0.25  # a class with more of the rows is not plainly the rare one


def as_task(data: Dataset, positive: Sequence[str], is_thinned: bool = False) -> Dataset:
    """The data set with its positive class as class 1, or with all its classes if it has more than two.

    The positive class is `positive`, or else the one that the data set names, or else the rarer of two. Where the
    two are of like size, it is the one that says yes. A file that `is_thinned` does not show which is rarer.
    """
    labelled = data.y if data.domain is None else data.y[data.domain != NOISE]
    present = np.unique(labelled)
    found = listing((f"'{data.classes[number]}' ({data.counts[number]:,})" for number in present), most=30)
    if len(present) < 2:
        _refuse_target(data, f"has one class, {found}")
    data = _without_weightless_rows(data)
    named = [_class_number(label, data.classes, found) for label in positive or data.positive]
    if named:
        return _one_against_the_rest(data, list(dict.fromkeys(named)), present, found)
    if len(present) > 2:
        return _with_all_classes(data, present, found)
    negative = [number for number in present if data.classes[number].lower() in NEGATIVE_WORDS]
    says_yes_or_no = is_thinned or all(label_key(data.classes[number]).lower() in TRUTH_VALUES for number in present)
    shares = data.weighted_counts / data.weighted_counts.sum()
    if says_yes_or_no and len(negative) == 1 and shares[negative[0]] > EVEN_SHARE:
        return _one_against_the_rest(data, [number for number in present if number not in negative], present, found)
    rarer = _rarer(data, present, found)
    if is_thinned and shares[rarer] > EVEN_SHARE and not says_no(data.classes[rarer]):
        other = data.classes[present[present != rarer][0]]
        message = f"base_rate is taken as the share of '{data.classes[rarer]}', which is rarer in the file"
        data = data.with_warnings(f"{message}. If it is that of '{other}', add {option('positive', other)}")
    return _one_against_the_rest(data, [rarer], present, found)


def _without_weightless_rows(data: Dataset) -> Dataset:
    """A row of weight 0 stands for no real row, so no check, split or fit sees it."""
    if data.row_weights is None or data.row_weights.all():
        return data
    weightless = np.flatnonzero((data.counts > 0) & (data.weighted_counts == 0))
    if len(weightless):
        raise InputError(f"every row of class '{data.classes[weightless[0]]}' has the weight 0. Correct the weights.")
    kept = data.take(np.flatnonzero(data.row_weights))
    message = f"left out {counted(len(data.y) - len(kept.y), 'row')} of weight 0"
    return kept.with_reading(message)


def _one_against_the_rest(data: Dataset, positive: list[int], present: np.ndarray, found: str) -> Dataset:
    others = [number for number in present if number not in positive]
    if not others:
        raise InputError(f"positive lists every class. Leave some out of: {found}.")
    name = " or ".join(data.classes[number] for number in positive)
    negative_name = data.classes[others[0]] if len(others) == 1 else f"not {name}"
    reading = (f"classes {found}, of which {name} is positive",) if len(present) > 2 else ()
    y = np.isin(data.y, positive).astype(np.int64)
    data = replace(data, positive_labels=tuple(data.classes[number] for number in positive), has_rest=len(others) > 1)
    return replace(data, y=y, classes=(negative_name, name), reading=data.reading + reading)


def _with_all_classes(data: Dataset, present: np.ndarray, found: str) -> Dataset:
    names = [data.classes[number] for number in present]
    numbers = pd.to_numeric(pd.Series(names).str.replace(",", "."), errors="coerce")
    _refuse_if_no_classes(data, numbers, found)
    order = present[np.argsort(numbers, kind="stable")] if numbers.notna().all() else present
    renumbered = np.zeros(len(data.classes), np.int64)  # noise rows get random labels anyway
    renumbered[order] = np.arange(len(order))
    classes = tuple(data.classes[number] for number in order)
    return replace(data, y=renumbered[data.y], classes=classes).with_reading(f"classes {found}")


def _refuse_if_no_classes(data: Dataset, numbers: pd.Series, found: str) -> None:
    """Refuse a target that is an amount or a name. `numbers` has each label as a number, or NaN."""
    count = len(numbers)
    are_numbers = numbers.notna().mean() > 0.9
    are_whole = (numbers.dropna() % 1 == 0).all()
    if are_numbers and count > (MOST_NUMBERS_AS_CLASSES if are_whole else MOST_NUMBERS_AS_CLASSES // 3):
        _refuse_target(data, f"has {count:,} different numbers, from {numbers.min():g} to {numbers.max():g}")
    if 2 * count > len(data.own_rows):
        _refuse_target(data, f"has {count:,} values in {len(data.own_rows):,} rows")
    if count > MOST_CLASSES:
        mend = f"Name the class column with target, or the classes to find, as in {option('positive', data.classes[0])}"
        raise InputError(f"the target has {count:,} classes, over the limit of {MOST_CLASSES}: {found}. {mend}.")


def _refuse_target(data: Dataset, finding: str) -> NoReturn:
    """Say which column was taken for the class and why, and offer the likely ones."""
    target = data.schema.by_name.get(data.schema.target or "")
    which = f"the target is '{target.name}', {target.why}. It" if target else "the target"
    answers = [Answer(f"the class is in '{name}'", {"target": name}) for name in _likely_targets(data)]
    answers.append(Answer("the class is in another column", {}, mend="name the class column with target"))
    doubt = f"{which} {finding}, so it is probably not the class"
    raise OpenQuestions([Question(doubt, tuple(answers), data.schema.target)])


def _likely_targets(data: Dataset) -> list[str]:
    """The features with few values: first those named like a class, then those with the fewest."""
    rows = data.some_rows(ROWS_LOOKED_AT)
    ranks = {}
    for column in (column.take(rows) for column in data.feature_columns()):
        count = len(pd.unique(column.values[~column.gaps]))
        if 2 <= count <= MOST_NUMBERS_AS_CLASSES // 3:
            ranks[column.name] = (TARGET_WORDS.isdisjoint(words_of(column.name)), count, column.gaps.any())
    return sorted(ranks, key=ranks.__getitem__)[:MOST_TARGETS_OFFERED]


def _class_number(label: str, classes: tuple[str, ...], found: str) -> int:
    exact = [number for number, name in enumerate(classes) if name == label]
    loose = [number for number, name in enumerate(classes) if label_key(name) == label_key(label)]
    if len(matches := exact or loose) != 1:
        raise InputError(f"positive is '{label}', but the classes are {found}. Write one of them as it is.")
    return matches[0]


def _rarer(data: Dataset, present: np.ndarray, found: str) -> int:
    classes = data.classes
    counts = data.weighted_counts
    if len(set(counts[present])) == 1:
        answers = [
            Answer(f"'{classes[number]}' is the one to find", {"positive": classes[number]}) for number in present
        ]
        raise OpenQuestions([Question(f"the classes are equally large: {found}", tuple(answers), data.schema.target)])
    return int(present[counts[present].argmin()])


def with_imbalance(data: Dataset, ratio: float, seed: int) -> Dataset:
    """The data set with positive rows dropped at random, until there are `ratio` negative rows to each."""
    own = data.own_rows
    positives = own[data.y[own] == 1]
    wanted = round((len(own) - len(positives)) / ratio)
    if len(data.classes) > 2 or len(data.official) > 1:
        raise InputError("imbalance cuts the positive class of one file. Use `conditions: {imbalance: [...]}` instead.")
    if not 1 <= wanted <= len(positives):
        has = counted(len(positives), "positive row")
        raise InputError(f"imbalance {ratio:g} needs {wanted:,} of its {has}. Choose another ratio.")
    dropped = np.random.default_rng(seed).permutation(positives)[wanted:]
    cut = data.take(np.delete(np.arange(len(data.y)), dropped))
    reached = (len(own) - len(positives)) / wanted
    return cut.with_reading(f"the positive class was cut to 1:{reached:.3g}")
