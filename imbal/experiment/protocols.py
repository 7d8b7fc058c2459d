"""Splits. They are made once per data set, and every method gets the same ones."""

from collections.abc import Callable, Iterator
from fractions import Fraction

import numpy as np
from sklearn.model_selection import RepeatedStratifiedKFold, StratifiedShuffleSplit

from imbal.config.schema import Protocol
from imbal.datasets.dataset import NOISE, SOURCE, TARGET, Dataset
from imbal.errors import InputError, counted, listing
from imbal.experiment.splits import Split
from imbal.splitting import Rows, by_group, even_starts, forward, with_small_classes

MOST_PARTS = 20  # that the groups are dealt into for a hold-out, unless its share is smaller than one of them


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
        splits.append(Split(repeat, fold, np.sort(train.astype(np.int32)), np.sort(test.astype(np.int32)), own_seed))
        _check_classes(data, splits[-1], protocol)
    return splits


def _check_fit(data: Dataset, protocol: Protocol) -> None:
    if (data.domain is not None) != (protocol.use == "transfer"):
        raise InputError("source rows and the transfer protocol go together. Give both, or neither.")
    if protocol.use == "official" and not data.official:
        raise InputError("it has no official split. Use the protocol cv, or name a test file with test.")
    if len(data.official) > 1 and protocol.use != "official":
        raise InputError("its folds are ready-made. Use the protocol official.")
    if (data.groups is not None or data.times is not None) and protocol.use not in ("cv", "holdout"):
        raise InputError(f"group and time shape cv and holdout, not {protocol.use}. Name the column in drop.")


def _check_classes(data: Dataset, split: Split, protocol: Protocol) -> None:
    parts = {"test": split.test} if protocol.use == "whole" else {"test": split.test, "training": split.train}
    for part, rows in parts.items():
        if np.count_nonzero(counts := np.bincount(data.y[rows], minlength=len(data.classes))) < 2:
            raise InputError(
                f"the {part} rows of fold {split.fold} have none of class '{data.classes[counts.argmin()]}', so its "
                "metrics would mean nothing. Use fewer folds or a more even split, or add rows of that class."
            )


def small_class_warnings(data: Dataset, splits: list[Split]) -> Iterator[str]:
    """Of more than two classes, a split may lack some."""
    if len(data.classes) == 2:
        return
    if lacking := _lacking(data, [split.test for split in splits]):
        yield f"some test folds have no row of {lacking}, so each fold is scored over the classes that it has"
    if lacking := _lacking(data, [split.train for split in splits]):
        yield f"some training folds have no row of {lacking}, and so cannot learn it"


def _lacking(data: Dataset, parts: list[np.ndarray]) -> str:
    in_all = np.all([np.bincount(data.y[rows], minlength=len(data.classes)) for rows in parts], axis=0)
    return listing(f"'{data.classes[c]}' ({counted(data.counts[c], 'row')})" for c in np.flatnonzero(~in_all))


def _limiting_class(data: Dataset) -> tuple[int, int]:
    """The second largest class, since a fold needs two, and its rows, or the groups that have some."""
    units = np.arange(len(data.y)) if data.groups is None else data.groups
    y, units = data.y[data.own_rows], units[data.own_rows]
    counts = [np.count_nonzero(np.bincount(units[y == number])) for number in range(len(data.classes))]
    number = int(np.argsort(counts, kind="stable")[-2])
    return number, int(counts[number])


def _require(data: Dataset, folds: int) -> None:
    number, fewest = _limiting_class(data)
    if fewest < folds:
        has = counted(fewest, "row" if data.groups is None else "group")
        mend = f"At most {fewest} folds work: set `folds: {fewest}`." if fewest > 1 else "Add rows of that class."
        raise InputError(f"class '{data.classes[number]}' has {has}, too few for {folds} folds. {mend}")


def _cv(data: Dataset, protocol: Protocol, seed: int) -> Iterator[Rows]:
    _require(data, protocol.folds)
    if data.times is not None:
        yield from _in_time(data, even_starts(protocol.folds), protocol.repeats, seed)
    elif data.groups is not None:
        for repeat in range(protocol.repeats):
            yield from _by_group(data, protocol.folds, seed, repeat)
    else:
        splitter = RepeatedStratifiedKFold(n_splits=protocol.folds, n_repeats=protocol.repeats, random_state=seed)
        yield from with_small_classes(splitter, data.y)


def _holdout(data: Dataset, protocol: Protocol, seed: int) -> Iterator[Rows]:
    _require(data, 2)
    if data.times is not None:
        yield from _in_time(data, np.array([1 - protocol.test]), protocol.repeats, seed)
    elif data.groups is not None:
        yield from _groups_held_out(data, protocol, seed)
    else:
        yield from _shuffled(data.y, protocol.repeats, seed, test_size=protocol.test)


def _groups_held_out(data: Dataset, protocol: Protocol, seed: int) -> Iterator[Rows]:
    """For 40%, two of five grouped folds."""
    most = min(max(MOST_PARTS, round(1 / min(protocol.test, 1 - protocol.test))), _limiting_class(data)[1])
    share = Fraction(protocol.test).limit_denominator(most)
    share = min(max(share, Fraction(1, most)), 1 - Fraction(1, most))
    for repeat in range(protocol.repeats):
        parts = [test for _, test in _by_group(data, share.denominator, seed, repeat)]
        yield np.concatenate(parts[share.numerator :]), np.concatenate(parts[: share.numerator])


def _shuffled(y: np.ndarray, repeats: int, seed: int, **share: float) -> list[Rows]:
    """The only row of a class is trained on."""
    is_alone = np.bincount(y)[y] == 1
    alone, others = np.flatnonzero(is_alone), np.flatnonzero(~is_alone)
    try:
        splits = StratifiedShuffleSplit(repeats, random_state=seed, **share).split(others, y[others])
        return [(np.append(others[train], alone), others[test]) for train, test in splits]
    except ValueError:
        raise InputError(f"that share of {len(y):,} rows leaves a class out. Choose a more even one.") from None


def _by_group(data: Dataset, folds: int, seed: int, repeat: int) -> Iterator[Rows]:
    assert data.groups is not None
    return by_group(data.y, data.groups, folds, np.random.default_rng([seed, repeat]))


def _in_time(data: Dataset, starts: np.ndarray, repeats: int, seed: int) -> Iterator[Rows]:
    assert data.times is not None
    for repeat in range(repeats):
        yield from forward(data.times, starts, data.groups, np.random.default_rng([seed, repeat]))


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
    kept = {"grouped": data.groups, "time-ordered": data.times}
    order = ", ".join(word for word, values in kept.items() if values is not None) or "stratified"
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
