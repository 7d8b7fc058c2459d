"""From labelled rows to a task: two classes, of which one is positive, or more."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from imbal.advising import option
from imbal.datasets.dataset import NOISE, Dataset
from imbal.datasets.names import label_key
from imbal.errors import InputError, counted, listing

NO_LABEL = ("na", "n/a", "#n/a", "nan", "null")
MOST_CLASSES = 100
MOST_NUMBERS_AS_CLASSES = 30


def as_task(data: Dataset, positive: Sequence[str]) -> Dataset:
    """Class 1 is `positive`, else the class that the data set names, else the rarer of two. More stay as they are."""
    labelled = data.y if data.domain is None else data.y[data.domain != NOISE]
    present = np.unique(labelled)
    counts = np.bincount(data.y[data.own_rows], minlength=len(data.classes))
    found = listing((f"'{data.classes[c]}' ({counts[c]:,})" for c in present), most=30)
    if len(present) < 2:
        raise InputError(f"the target has one class, {found}. Name the class column with target.")
    if len(present) > 2 and not (positive or data.positive):
        return _with_all_classes(data, present, found)
    chosen = [_class_number(label, data.classes, found) for label in positive or data.positive]
    chosen = list(dict.fromkeys(chosen)) or [_rarer(data.classes, present, counts, found)]
    others = [number for number in present if number not in chosen]
    if not others:
        raise InputError(f"positive lists every class. Leave some out of: {found}.")
    name = " or ".join(data.classes[number] for number in chosen)
    classes = (data.classes[others[0]] if len(others) == 1 else f"not {name}", name)
    reading = (f"classes {found}, of which {name} is positive",) if len(present) > 2 else ()
    y = np.isin(data.y, chosen).astype(np.int64)
    return replace(
        data, y=y, classes=classes, reading=data.reading + reading, warnings=data.warnings + _doubts(data.classes)
    )


def _with_all_classes(data: Dataset, present: np.ndarray, found: str) -> Dataset:
    names = [data.classes[number] for number in present]
    numbers = pd.to_numeric(pd.Series(names).str.replace(",", "."), errors="coerce")
    _refuse_if_no_classes(data, numbers, found)
    order = present[np.argsort(numbers, kind="stable")] if numbers.notna().all() else present
    renumbered = np.zeros(len(data.classes), np.int64)  # noise rows get random labels anyway
    renumbered[order] = np.arange(len(order))
    classes, reading = tuple(data.classes[number] for number in order), (*data.reading, f"classes {found}")
    warnings = data.warnings + _doubts(classes)
    return replace(data, y=renumbered[data.y], classes=classes, reading=reading, warnings=warnings)


def _refuse_if_no_classes(data: Dataset, numbers: pd.Series, found: str) -> None:
    """`numbers` has each label as a number, or NaN."""
    count, are_numbers = len(numbers), numbers.notna().mean() > 0.9
    mend = f"Name the class column with target, or the classes to find, as in {option('positive', data.classes[0])}."
    many = MOST_NUMBERS_AS_CLASSES if (numbers.dropna() % 1 == 0).all() else MOST_NUMBERS_AS_CLASSES // 3
    if are_numbers and count > many:
        span = f"from {numbers.min():g} to {numbers.max():g}"
        raise InputError(f"the target has {count:,} different numbers, {span}, so it is probably not a class. {mend}")
    if count > MOST_CLASSES:
        raise InputError(f"the target has {count:,} classes, over the limit of {MOST_CLASSES}: {found}. {mend}")
    if 2 * count > len(data.own_rows):
        raise InputError(
            f"the target has {count:,} values in {len(data.own_rows):,} rows, so it is probably not a class. {mend}"
        )


def _doubts(classes: tuple[str, ...]) -> tuple[str, ...]:
    """NA may be a class, as beside EU. Beside two others, it more likely marks rows without one."""
    gaps = [label for label in classes if label.lower() in NO_LABEL and len(classes) > 2]
    return tuple(f"'{gap}' counts as a class. If it means unlabelled, add {option('missing', gap)}" for gap in gaps)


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
    """Drop positive rows at random, until there are `ratio` negative rows to each."""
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
