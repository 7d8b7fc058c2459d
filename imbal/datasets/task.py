"""From labelled rows to a binary task."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from imbal.datasets.dataset import NOISE, Dataset
from imbal.datasets.names import label_key
from imbal.datasets.spec import option
from imbal.errors import InputError, counted, listing

NO_LABEL = ("na", "n/a", "#n/a", "nan", "null")


def as_binary(data: Dataset, positive: Sequence[str]) -> Dataset:
    """Class 1 is `positive`, else the class that the data set names, else the rarer of two."""
    labelled = data.y if data.domain is None else data.y[data.domain != NOISE]
    present = np.unique(labelled)
    counts = np.bincount(data.y[data.own_rows], minlength=len(data.classes))
    found = listing((f"'{data.classes[c]}' ({counts[c]:,})" for c in present), most=30)
    if len(present) < 2:
        raise InputError(f"the target has one class, {found}. Name the class column with target.")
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
    if len(present) > 2:
        otherwise = "".join(f"{doubt}." for doubt in _doubts(classes)[:1]) or "Or is target wrong?"
        raise InputError(f"the target has {len(present):,} classes: {found}. {mend} {otherwise}")
    if len(set(counts[present])) == 1:
        raise InputError(f"the classes are equally large: {found}. {mend}")
    return int(rarest)


def with_imbalance(data: Dataset, ratio: float, seed: int) -> Dataset:
    """Drop positive rows at random, until there are `ratio` negative rows to each."""
    own = data.own_rows
    positives = own[data.y[own] == 1]
    wanted = round((len(own) - len(positives)) / ratio)
    if len(data.official) > 1:
        raise InputError("imbalance cannot cut ready-made folds. Remove it, or name a single file.")
    if not 1 <= wanted <= len(positives):
        has = counted(len(positives), "positive row")
        raise InputError(f"imbalance {ratio:g} needs {wanted:,} of its {has}. Choose another ratio.")
    dropped = np.random.default_rng(seed).permutation(positives)[wanted:]
    cut = data.take(np.delete(np.arange(len(data.y)), dropped))
    return replace(cut, reading=(*data.reading, f"the positive class was cut to 1:{ratio:g}"))
