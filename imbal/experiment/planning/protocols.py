"""A protocol's splits. They are made once per data set, and every method gets the same ones."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
from sklearn.model_selection import RepeatedStratifiedKFold, StratifiedShuffleSplit

from imbal.arrays.splitting import (
    Rows,
    deal_units,
    even_starts,
    folds_of_units,
    forward,
    limiting_class,
    stratified_splits,
)
from imbal.config.schema import Protocol
from imbal.datasets.dataset import NOISE, SOURCE, TARGET, Dataset
from imbal.errors import InputError, counted, listing
from imbal.experiment.training.splits import Split


def default_protocol(data: Dataset, own_files: bool, general: Protocol | None) -> Protocol:
    """The protocol of a data set that sets none: the config's, unless the data set's entry has implied another."""
    implied = None
    if data.domain is not None:
        implied = "transfer"
    elif len(data.official) > 1 or (data.official and own_files):
        implied = "official"
    if general is None:
        return Protocol(use=implied or ("whole" if data.votes else "cv"))
    if implied in (None, general.use):
        return general
    return Protocol(use=implied, copies=general.copies)


def folds_of(protocol: Protocol, data: Dataset) -> int:
    """The number of splits in one repeat."""
    return {"cv": protocol.folds, "official": len(data.official)}.get(protocol.use, 1)


def make_splits(data: Dataset, protocol: Protocol, seed: int) -> list[Split]:
    _check_protocol_fits(data, protocol)
    folds = folds_of(protocol, data)
    splits = []
    for number, (train, test) in enumerate(SPLITTERS[protocol.use](data, protocol, seed)):
        repeat = number // folds + 1
        fold = number % folds + 1
        own_seed = int(np.random.SeedSequence([seed, repeat, fold]).generate_state(1)[0] >> 1)
        split = Split(repeat, fold, np.sort(train.astype(np.int32)), np.sort(test.astype(np.int32)), own_seed)
        _check_classes(data, split, protocol)
        splits.append(split)
    return splits


def _check_protocol_fits(data: Dataset, protocol: Protocol) -> None:
    if (data.domain is not None) != (protocol.use == "transfer"):
        raise InputError("source rows and the transfer protocol go together. Give both, or neither.")
    if protocol.use == "official" and not data.official:
        raise InputError("it has no official split. Use the protocol cv, or name a test file with test.")
    if len(data.official) > 1 and protocol.use != "official":
        raise InputError("its folds are ready-made. Use the protocol official.")
    if data.times is not None and protocol.use not in ("cv", "holdout"):
        raise InputError(f"time shapes cv and holdout, not {protocol.use}. Name the column in drop.")
    if data.times is not None and data.times.min() == data.times.max():
        raise InputError("all rows have the same time, so none is later than another. Remove time.")


def _check_classes(data: Dataset, split: Split, protocol: Protocol) -> None:
    parts = {"test": split.test} if protocol.use == "whole" else {"test": split.test, "training": split.train}
    for part, rows in parts.items():
        counts = np.bincount(data.y[rows], minlength=len(data.classes))
        if data.delay and part == "training" and np.count_nonzero(counts) < 2:
            left = "rows of one class only" if len(rows) else "no rows"
            raise InputError(
                f"a delay of {data.delay:g} leaves fold {split.fold} {left} to train on. It counts days for dates, and "
                "else the units of time. Use a shorter one, or fewer folds."
            )
        if data.times is not None and not len(rows):
            raise InputError(
                f"fold {split.fold} has no {part} rows, because rows of one time stay together and there are only "
                f"{len(np.unique(data.times)):,} different times. Use fewer folds, or a finer time."
            )
        if np.count_nonzero(counts) < 2:
            raise InputError(
                f"the {part} rows of fold {split.fold} have none of class '{data.classes[counts.argmin()]}', so its "
                "metrics would mean nothing. Use fewer folds or a more even split, or add rows of that class."
            )
        if data.weighting.weights is not None and len(np.unique(data.y[rows][data.weighting.weights[rows] > 0])) < 2:
            raise InputError(
                f"in the {part} rows of fold {split.fold}, only one class has any weight. Use fewer folds."
            )


def small_class_warnings(data: Dataset, splits: list[Split]) -> Iterator[str]:
    """Name the classes that some splits lack, as they may of more than two."""
    if len(data.classes) == 2:
        return
    if lacking := _lacking(data, [split.test for split in splits]):
        yield f"some test folds have no row of {lacking}, so a single fold's score is over the classes that it has"
    if lacking := _lacking(data, [split.train for split in splits]):
        yield f"some training folds have no row of {lacking}, and so cannot learn it"


def _lacking(data: Dataset, parts: list[np.ndarray]) -> str:
    is_in_all = np.all([np.bincount(data.y[rows], minlength=len(data.classes)) for rows in parts], axis=0)
    lacking = np.flatnonzero(~is_in_all)
    return listing(f"'{data.classes[number]}' ({counted(data.counts[number], 'row')})" for number in lacking)


def _require_units(data: Dataset, folds: int) -> None:
    """Refuse folds that two of the classes cannot fill."""
    own = data.own_rows
    units = own if data.groups is None else data.groups[own]
    number, fewest = limiting_class(data.y[own], units, len(data.classes))
    if fewest >= folds:
        return
    name = data.classes[number]
    if data.group_column and len(np.unique(units)) == 1:
        raise InputError(f"all rows have the same '{data.group_column}', and a group cannot be split. Remove group.")
    if fewest == data.counts[number]:
        has = counted(fewest, "row")
        mend = "Add rows of that class."
    elif data.group_column:
        has = f"{counted(fewest, 'group')} by '{data.group_column}'"
        mend = "Add other groups that have that class."
    else:
        has = f"{counted(fewest, 'row')} and their copies"
        mend = "Add other rows of that class."
    if fewest > 1:
        mend = f"At most {fewest} folds work: set `folds: {fewest}`."
    raise InputError(f"class '{name}' has {has}, too few for {folds} folds. {mend}")


def _cv(data: Dataset, protocol: Protocol, seed: int) -> Iterator[Rows]:
    _require_units(data, protocol.folds)
    if data.times is not None:
        yield from _in_time(data, even_starts(protocol.folds), protocol.repeats, seed)
    elif data.groups is not None:
        for repeat in range(protocol.repeats):
            yield from folds_of_units(data.y, data.groups, protocol.folds, np.random.default_rng([seed, repeat]))
    else:
        splitter = RepeatedStratifiedKFold(n_splits=protocol.folds, n_repeats=protocol.repeats, random_state=seed)
        yield from stratified_splits(splitter, data.y)


def _holdout(data: Dataset, protocol: Protocol, seed: int) -> Iterable[Rows]:
    _require_units(data, 2)
    if data.times is not None:
        return _in_time(data, np.array([1 - protocol.test]), protocol.repeats, seed)
    if data.groups is not None:
        return _units_held_out(data.y, data.groups, protocol.test, protocol.repeats, seed)
    return _rows_held_out(data.y, protocol.repeats, seed, test_size=protocol.test)


def _units_held_out(y: np.ndarray, units: np.ndarray, share: float, repeats: int, seed: int) -> Iterator[Rows]:
    for repeat in range(repeats):
        part = deal_units(y, units, [1 - share, share], np.random.default_rng([seed, repeat]))
        yield np.flatnonzero(part == 0), np.flatnonzero(part == 1)


def _rows_held_out(y: np.ndarray, repeats: int, seed: int, **share: float) -> list[Rows]:
    """Stratified splits, in which the only row of a class is trained on."""
    is_alone = np.bincount(y)[y] == 1
    alone = np.flatnonzero(is_alone)
    others = np.flatnonzero(~is_alone)
    try:
        splits = StratifiedShuffleSplit(repeats, random_state=seed, **share).split(others, y[others])
        return [(np.append(others[train], alone), others[test]) for train, test in splits]
    except ValueError:
        raise InputError(f"that share of {len(y):,} rows leaves a class out. Choose a more even one.") from None


def _in_time(data: Dataset, starts: np.ndarray, repeats: int, seed: int) -> Iterator[Rows]:
    assert data.times is not None
    for repeat in range(repeats):
        yield from forward(data.times, starts, data.groups, np.random.default_rng([seed, repeat]), data.delay)


def _official(data: Dataset, protocol: Protocol, seed: int) -> list[Rows]:
    return list(data.official) * protocol.repeats


def _transfer(data: Dataset, protocol: Protocol, seed: int) -> Iterator[Rows]:
    target = np.flatnonzero(data.domain == TARGET)
    source = np.flatnonzero(data.domain == SOURCE)
    pool = np.flatnonzero(data.domain == NOISE)
    noise_rows = round(protocol.noise * len(source))
    if noise_rows > len(pool):
        raise InputError(
            f"noise needs {noise_rows:,} rows, and has {len(pool):,}. Name more with the data set's noise."
        )
    splits: Iterable[Rows]
    if data.groups is None:
        splits = _rows_held_out(data.y[target], protocol.repeats, seed, train_size=protocol.labelled)
    else:
        splits = _units_held_out(data.y[target], data.groups[target], 1 - protocol.labelled, protocol.repeats, seed)
    rng = np.random.default_rng(seed)
    for labelled, test in splits:
        if len(np.unique(data.y[target[labelled]])) < 2:
            raise InputError(f"the {len(labelled):,} labelled target rows are all of one class. Raise labelled.")
        train = np.concatenate([target[labelled], source, rng.choice(pool, noise_rows, replace=False)])
        if data.groups is not None:  # a source row may be a copy of a test row
            train = train[~np.isin(data.groups[train], data.groups[target[test]])]
        yield train, target[test]


def _whole(data: Dataset, protocol: Protocol, seed: int) -> Iterator[Rows]:
    yield np.arange(0), np.arange(len(data.y))


SPLITTERS: dict[str, Callable[[Dataset, Protocol, int], Iterable[Rows]]] = {
    "cv": _cv,
    "holdout": _holdout,
    "official": _official,
    "transfer": _transfer,
    "whole": _whole,
}


def describe(protocol: Protocol, data: Dataset, test_rows: float) -> str:
    """The protocol in words, as tables state it."""
    orders = {"grouped": data.group_column, "time-ordered": data.times}
    order = ", ".join(word for word, given in orders.items() if given is not None) or "stratified"
    # Whole groups or moments may not add up to the share that was asked for.
    percent = 100 * protocol.test if order == "stratified" else round(100 * test_rows / len(data.y), 1)
    noise = f", noise {protocol.noise:g} × source" if protocol.noise else ""
    text = {
        "cv": f"{order} {protocol.folds}-fold",
        "holdout": f"{order} hold-out of {percent:g}%",
        "official": "official split" if len(data.official) == 1 else f"{len(data.official)} ready-made folds",
        "transfer": f"transfer, {100 * protocol.labelled:g}% labelled{noise}",
        "whole": "all rows scored",
    }[protocol.use]
    if data.delay:
        text += f", delay {data.delay:g}"
    if data.groups is not None and not data.group_column and protocol.use not in ("official", "whole"):
        text += ", copies together"
    if protocol.repeats > 1:
        text += f", {protocol.repeats} repeats"
    if data.base_rate:
        return f"{text}, weighted to a base rate of {data.base_rate:g}"
    return text if data.weighting.weights is None else f"{text}, weighted rows"
