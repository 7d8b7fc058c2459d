"""Splits. They are made once per data set, and every method gets the same ones."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

import numpy as np
from sklearn.model_selection import RepeatedStratifiedKFold, StratifiedShuffleSplit

from imbal.datasets.dataset import NOISE, SOURCE, TARGET, Dataset
from imbal.errors import InputError, counted
from imbal.experiment.config.schema import Protocol

Rows = tuple[np.ndarray, np.ndarray]
MOST_PARTS = 20  # that the groups are dealt into for a hold-out, unless its share is smaller than one of them


@dataclass(frozen=True, eq=False)
class Split:
    repeat: int  # both count from 1
    fold: int
    train: np.ndarray
    test: np.ndarray
    seed: int  # of every cell on this split, so that no method's depends on its label or its neighbours

    @cached_property
    def fingerprint(self) -> str:
        rows = self.train.tobytes() + b"|" + self.test.tobytes()
        return hashlib.sha256(rows + str(self.seed).encode()).hexdigest()[:16]


def default_protocol(data: Dataset, own_files: bool, general: Protocol | None) -> Protocol:
    """For a data set that sets none: the config's, unless the data set's entry has implied another."""
    is_split = len(data.official) > 1 or (data.official and own_files)
    implied = "transfer" if data.domain is not None else "official" if is_split else None
    if general and implied in (None, general.use):
        return general
    return Protocol(use=implied or ("whole" if data.votes else "cv"))


def folds_of(protocol: Protocol, data: Dataset) -> int:
    return {"cv": protocol.folds, "official": len(data.official)}.get(protocol.use, 1)


def make_splits(data: Dataset, protocol: Protocol, seed: int) -> list[Split]:
    _check_fit(data, protocol)
    splits = []
    for number, (train, test) in enumerate(SPLITTERS[protocol.use](data, protocol, seed)):
        repeat, fold = (n + 1 for n in divmod(number, folds_of(protocol, data)))
        own_seed = int(np.random.SeedSequence([seed, repeat, fold]).generate_state(1)[0] >> 1)
        splits.append(Split(repeat, fold, np.sort(train).astype(np.int32), np.sort(test).astype(np.int32), own_seed))
        _check_classes(data, splits[-1], protocol)
    return splits


def _check_fit(data: Dataset, protocol: Protocol) -> None:
    if (data.domain is not None) != (protocol.use == "transfer"):
        raise InputError("source rows and the transfer protocol go together. Give both, or neither.")
    if protocol.use == "official" and not data.official:
        raise InputError("it has no official split. Use the protocol cv, or name a test file with test.")
    if len(data.official) > 1 and protocol.use != "official":
        raise InputError("its folds are ready-made. Use the protocol official.")
    if data.groups is not None and data.times is not None:
        raise InputError("splits follow either group or time. Remove one.")
    if (data.groups is not None or data.times is not None) and protocol.use not in ("cv", "holdout"):
        raise InputError(f"group and time shape cv and holdout, not {protocol.use}. Name the column in drop.")


def _check_classes(data: Dataset, split: Split, protocol: Protocol) -> None:
    parts = {"test": split.test} if protocol.use == "whole" else {"test": split.test, "training": split.train}
    for part, rows in parts.items():
        for label in {0, 1} - set(np.unique(data.y[rows])):
            raise InputError(
                f"the {part} rows of fold {split.fold} have none of class '{data.classes[label]}', so its "
                "metrics would mean nothing. Use fewer folds or a more even split, or add rows of that class."
            )


def _units_per_class(data: Dataset) -> list[int]:
    """Its rows, or the groups that have some."""
    units = np.arange(len(data.y)) if data.groups is None else data.groups
    return [len(np.unique(units[data.own_rows][data.y[data.own_rows] == label])) for label in (0, 1)]


def _require(data: Dataset, folds: int) -> None:
    """Each fold needs its own row, or group, of each class."""
    counts = _units_per_class(data)
    if (fewest := min(counts)) < folds:
        has = counted(fewest, "row" if data.groups is None else "group")
        mend = f"At most {fewest} folds work: set `folds: {fewest}`." if fewest > 1 else "Add rows of that class."
        raise InputError(f"class '{data.classes[counts.index(fewest)]}' has {has}, too few for {folds} folds. {mend}")


def _cv(data: Dataset, protocol: Protocol, seed: int) -> Iterator[Rows]:
    _require(data, protocol.folds)
    if data.times is not None:
        yield from (
            list(_forward(data.times, np.arange(1, protocol.folds + 1) / (protocol.folds + 1))) * protocol.repeats
        )
    elif data.groups is not None:
        for repeat in range(protocol.repeats):
            yield from _by_group(data, protocol.folds, seed, repeat)
    else:
        splitter = RepeatedStratifiedKFold(n_splits=protocol.folds, n_repeats=protocol.repeats, random_state=seed)
        yield from splitter.split(data.y, data.y)


def _holdout(data: Dataset, protocol: Protocol, seed: int) -> Iterator[Rows]:
    _require(data, 2)
    if data.times is not None:
        yield from list(_forward(data.times, np.array([1 - protocol.test]))) * protocol.repeats
    elif data.groups is not None:
        yield from _groups_held_out(data, protocol, seed)
    else:
        yield from _shuffled(data.y, protocol.repeats, seed, test_size=protocol.test)


def _groups_held_out(data: Dataset, protocol: Protocol, seed: int) -> Iterator[Rows]:
    """For 40%, two of five grouped folds."""
    most = min(max(MOST_PARTS, round(1 / min(protocol.test, 1 - protocol.test))), *_units_per_class(data))
    share = Fraction(protocol.test).limit_denominator(most)
    share = min(max(share, Fraction(1, most)), 1 - Fraction(1, most))
    for repeat in range(protocol.repeats):
        parts = [test for _, test in _by_group(data, share.denominator, seed, repeat)]
        yield np.concatenate(parts[share.numerator :]), np.concatenate(parts[: share.numerator])


def _shuffled(y: np.ndarray, repeats: int, seed: int, **share: float) -> list[Rows]:
    try:
        return list(StratifiedShuffleSplit(repeats, random_state=seed, **share).split(y, y))
    except ValueError:
        raise InputError(f"that share of {len(y):,} rows leaves a class out. Choose a more even one.") from None


def _by_group(data: Dataset, folds: int, seed: int, repeat: int) -> Iterator[Rows]:
    """Deal the groups out in a random order, each to the fold that has least of the rarest class in it.

    scikit-learn's StratifiedGroupKFold deals by size, so groups of unequal sizes fall alike in every repeat.
    """
    assert data.groups is not None
    rare = data.y == int(2 * data.y.sum() <= len(data.y))
    sizes = np.column_stack([np.bincount(data.groups, rare), np.bincount(data.groups, ~rare)])
    order = np.random.default_rng([seed, repeat]).permutation(len(sizes))
    held, fold_of_group = np.zeros((folds, 2)), np.empty(len(sizes), int)
    for group in sorted(order, key=lambda group: sizes[group, 0] == 0):
        fold_of_group[group] = fold = held[:, 0 if sizes[group, 0] else 1].argmin()
        held[fold] += sizes[group]
    fold_of_row = fold_of_group[data.groups]
    return ((np.flatnonzero(fold_of_row != fold), np.flatnonzero(fold_of_row == fold)) for fold in range(folds))


def _forward(times: np.ndarray, starts: np.ndarray) -> Iterator[Rows]:
    """Train on all that came before each stretch. Rows of one moment stay on one side."""
    cuts = [*np.sort(times)[np.minimum((starts * len(times)).round().astype(int), len(times) - 1)], np.inf]
    for start, end in pairwise(cuts):
        yield np.flatnonzero(times < start), np.flatnonzero((times >= start) & (times < end))


def _official(data: Dataset, protocol: Protocol, seed: int) -> Iterator[Rows]:
    return iter(list(data.official) * protocol.repeats)


def _transfer(data: Dataset, protocol: Protocol, seed: int) -> Iterator[Rows]:
    target, source, pool = (np.flatnonzero(data.domain == domain) for domain in (TARGET, SOURCE, NOISE))
    if (wanted := round(protocol.noise * len(source))) > len(pool):
        raise InputError(f"noise needs {wanted:,} rows, and has {len(pool):,}. Name more with the data set's noise.")
    rng = np.random.default_rng(seed)
    for labelled, test in _shuffled(data.y[target], protocol.repeats, seed, train_size=protocol.labelled):
        if len(np.unique(data.y[target[labelled]])) < 2:
            raise InputError(f"the {len(labelled):,} labelled target rows are all of one class. Raise labelled.")
        yield (np.concatenate([target[labelled], source, rng.choice(pool, wanted, replace=False)]), target[test])


def _whole(data: Dataset, protocol: Protocol, seed: int) -> Iterator[Rows]:
    yield np.arange(0), np.arange(len(data.y))


SPLITTERS: dict[str, Callable[[Dataset, Protocol, int], Iterator[Rows]]] = {
    "cv": _cv,
    "holdout": _holdout,
    "official": _official,
    "transfer": _transfer,
    "whole": _whole,
}


def describe(protocol: Protocol, data: Dataset, test_rows: float) -> str:
    order = "time-ordered" if data.times is not None else "grouped" if data.groups is not None else "stratified"
    percent = 100 * protocol.test if order == "stratified" else round(100 * test_rows / len(data.y), 1)
    noise = f", noise {protocol.noise:g} × source" if protocol.noise else ""
    text = {
        "cv": f"{order} {protocol.folds}-fold",
        "holdout": f"{order} hold-out of {percent:g}%",
        "official": "official split" if len(data.official) == 1 else f"{len(data.official)} ready-made folds",
        "transfer": f"transfer, {100 * protocol.labelled:g}% labelled{noise}",
        "whole": "all rows scored",
    }[protocol.use]
    return f"{text}, {protocol.repeats} repeats" if protocol.repeats > 1 else text
