"""From labelled rows to a task: two classes, of which one is positive, or more."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from imbal.advising import option
from imbal.datasets.dataset import NOISE, Dataset
from imbal.datasets.labels import says_no
from imbal.datasets.names import label_key
from imbal.errors import InputError, counted, listing

MOST_CLASSES = 100
MOST_NUMBERS_AS_CLASSES = 30
EVEN_SHARE = 0.25  # a class with more of a thinned file may be the one that was thinned


def as_task(data: Dataset, positive: Sequence[str], is_thinned: bool = False) -> Dataset:
    """The data set with its positive class as class 1, or with all its classes if it has more than two.

    The positive class is `positive`, or else the one that the data set names, or else the rarer of two.
    A file that `is_thinned` does not show which is rarer, so there a class such as 0 or no is the negative one.
    """
    labelled = data.y if data.domain is None else data.y[data.domain != NOISE]
    present = np.unique(labelled)
    found = listing((f"'{data.classes[number]}' ({data.counts[number]:,})" for number in present), most=30)
    if len(present) < 2:
        raise InputError(f"the target has one class, {found}. Name the class column with target.")
    data = _without_weightless_rows(data)
    data = data.warning_of(*_doubts([data.classes[number] for number in present]))
    named = [_class_number(label, data.classes, found) for label in positive or data.positive]
    if named:
        return _one_against_the_rest(data, list(dict.fromkeys(named)), present, found)
    if len(present) > 2:
        return _with_all_classes(data, present, found)
    affirming = [number for number in present if not says_no(data.classes[number])]
    if is_thinned and len(affirming) == 1:
        return _one_against_the_rest(data, affirming, present, found)
    rarer = _rarer(data.classes, present, data.weighted_counts, found)
    if is_thinned and data.counts[rarer] > EVEN_SHARE * data.counts.sum():
        other = data.classes[present[present != rarer][0]]
        told = f"base_rate is taken as the share of '{data.classes[rarer]}', which is rarer in the file"
        data = data.warning_of(f"{told}. If it is that of '{other}', add {option('positive', other)}")
    return _one_against_the_rest(data, [rarer], present, found)


def _without_weightless_rows(data: Dataset) -> Dataset:
    """A row of weight 0 stands for no real row, so no check, split or fit sees it."""
    if data.row_weights is None or data.row_weights.all():
        return data
    weightless = np.flatnonzero((data.counts > 0) & (data.weighted_counts == 0))
    if len(weightless):
        raise InputError(f"every row of class '{data.classes[weightless[0]]}' has the weight 0. Correct the weights.")
    kept = data.take(np.flatnonzero(data.row_weights))
    told = f"left out {counted(len(data.y) - len(kept.y), 'row')} of weight 0"
    return replace(kept, reading=(*data.reading, told))


def _one_against_the_rest(data: Dataset, positive: list[int], present: np.ndarray, found: str) -> Dataset:
    others = [number for number in present if number not in positive]
    if not others:
        raise InputError(f"positive lists every class. Leave some out of: {found}.")
    name = " or ".join(data.classes[number] for number in positive)
    negative_name = data.classes[others[0]] if len(others) == 1 else f"not {name}"
    reading = (f"classes {found}, of which {name} is positive",) if len(present) > 2 else ()
    y = np.isin(data.y, positive).astype(np.int64)
    return replace(data, y=y, classes=(negative_name, name), reading=data.reading + reading)


def _with_all_classes(data: Dataset, present: np.ndarray, found: str) -> Dataset:
    names = [data.classes[number] for number in present]
    numbers = pd.to_numeric(pd.Series(names).str.replace(",", "."), errors="coerce")
    _refuse_if_no_classes(data, numbers, found)
    order = present[np.argsort(numbers, kind="stable")] if numbers.notna().all() else present
    renumbered = np.zeros(len(data.classes), np.int64)  # noise rows get random labels anyway
    renumbered[order] = np.arange(len(order))
    classes = tuple(data.classes[number] for number in order)
    return replace(data, y=renumbered[data.y], classes=classes, reading=(*data.reading, f"classes {found}"))


def _refuse_if_no_classes(data: Dataset, numbers: pd.Series, found: str) -> None:
    """Refuse a target that is an amount or a name. `numbers` has each label as a number, or NaN."""
    count = len(numbers)
    mend = f"Name the class column with target, or the classes to find, as in {option('positive', data.classes[0])}."
    are_numbers = numbers.notna().mean() > 0.9
    are_whole = (numbers.dropna() % 1 == 0).all()
    if are_numbers and count > (MOST_NUMBERS_AS_CLASSES if are_whole else MOST_NUMBERS_AS_CLASSES // 3):
        span = f"from {numbers.min():g} to {numbers.max():g}"
        raise InputError(f"the target has {count:,} different numbers, {span}, so it is probably not a class. {mend}")
    if count > MOST_CLASSES:
        raise InputError(f"the target has {count:,} classes, over the limit of {MOST_CLASSES}: {found}. {mend}")
    if 2 * count > len(data.own_rows):
        raise InputError(
            f"the target has {count:,} values in {len(data.own_rows):,} rows, so it is probably not a class. {mend}"
        )


def _doubts(classes: Sequence[str]) -> Iterator[str]:
    """Tell of a class NA. Beside EU it is one, and beside two others it may mark the rows without a label."""
    for label in classes:
        if label.lower() == "na" and len(classes) > 2:
            yield f"'{label}' counts as a class. If it means unlabelled, add {option('missing', label)}"


def _class_number(label: str, classes: tuple[str, ...], found: str) -> int:
    exact = [number for number, name in enumerate(classes) if name == label]
    loose = [number for number, name in enumerate(classes) if label_key(name) == label_key(label)]
    if len(matches := exact or loose) != 1:
        raise InputError(f"positive is '{label}', but the classes are {found}. Write one of them as it is.")
    return matches[0]


def _rarer(classes: tuple[str, ...], present: np.ndarray, counts: np.ndarray, found: str) -> int:
    rarest = present[counts[present].argmin()]
    mend = f"Name the positive class, or several, as in {option('positive', classes[rarest])}."
    if len(set(counts[present])) == 1:
        raise InputError(f"the classes are equally large: {found}. {mend}")
    return int(rarest)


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
    return replace(cut, reading=(*data.reading, f"the positive class was cut to 1:{ratio:g}"))
