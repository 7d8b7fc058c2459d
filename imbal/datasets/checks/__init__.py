"""The checks of a user's file for what would make its scores too good to be true, and what imbal does about each."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import pandas as pd

from imbal.advising import option
from imbal.datasets.checks.drift import find_drift
from imbal.datasets.checks.ids import RepeatedId, find_repeated_id, is_row_id
from imbal.datasets.checks.inspection import feature_columns
from imbal.datasets.checks.leaks import find_leaks
from imbal.datasets.dataset import Dataset
from imbal.datasets.labels import says_no
from imbal.datasets.layout import WORDS
from imbal.datasets.names import find_name
from imbal.datasets.spec import NO_GROUP, Copies, DatasetSpec
from imbal.datasets.units import Units, find_units
from imbal.errors import InputError, counted, listing, suggest
from imbal.questions import Answer, Question, ask

MOST_LEAKS_EXPLAINED = 3  # each in a line of its own
MANY_CATEGORIES = 32  # in a column with so many, new ones are to be expected


def checked(data: Dataset, spec: DatasetSpec, copies: Copies) -> Dataset:
    """The data set without its ids, and with its units, its leaks and its drift. A warning tells of each."""
    allowed = allowed_columns(spec, data.layout.columns)
    data = _without_row_ids(data, allowed)
    repeated_id = find_repeated_id(data, allowed)
    grouped = data if repeated_id is None else _grouped_by(data, repeated_id)
    # Even if they are to be split, copies are no separate evidence of a leak.
    units = find_units(grouped, with_near_copies=grouped.groups is None)
    leaks = find_leaks(grouped, units.numbers, allowed)
    if copies == "together" and repeated_id and spec.group == NO_GROUP:
        data = with_units(data, find_units(data, with_near_copies=False))
    elif copies == "together":
        data = with_units(grouped, units)
    data = _with_leaks(data, leaks)
    _ask_for_the_positive_class(data, spec)
    data = _with_drift(data)
    return data.warning_of(*_mismatch_warnings(data))


def allowed_columns(spec: DatasetSpec, columns: Sequence[str]) -> set[str]:
    """The columns that `allow` names, by their names or by their numbers from 1."""
    numbered = {str(number): name for number, name in enumerate(columns, 1)}
    allowed = set()
    for wanted in spec.allow:
        name = find_name(wanted, columns) or numbered.get(wanted)
        if name is None:
            raise InputError(f"there is no column '{wanted}' to allow. {suggest(wanted, columns)}")
        allowed.add(name)
    return allowed


def _without_row_ids(data: Dataset, allowed: Collection[str]) -> Dataset:
    features = list(feature_columns(data))
    ids = [column.name for column in features if column.name not in allowed and is_row_id(column)]
    if not ids or len(ids) == len(features):
        return data
    what = "which looks like a row id. To use it" if len(ids) == 1 else "which look like row ids. To use one"
    return data.without(ids).warning_of(f"left out {listing(map(repr, ids))}, {what}, add {option('allow', ids[0])}")


def _grouped_by(data: Dataset, repeated_id: RepeatedId) -> Dataset:
    name = repeated_id.column
    told = (
        f"grouped the rows by '{name}', an id that repeats in {repeated_id.repeating_rows:,} rows, and left it out of "
        f"the features. If its rows may be split, add {option('group', NO_GROUP)}"
    )
    return replace(data.without([name]), groups=repeated_id.groups, group_column=name).warning_of(told)


def with_units(data: Dataset, units: Units) -> Dataset:
    """The data set, set to keep these units together in every split."""
    if not units.copied_rows:
        return data
    kind = "copies or near-copies" if units.has_near_copies else "copies"
    where = "in inner splits" if data.official else "in every split"
    told = f"{units.copied_rows:,} rows are {kind} of each other, and stay together {where}"
    return replace(data, groups=units.numbers).warning_of(f"{told}. To split them, add {option('copies', 'split')}")


def _with_leaks(data: Dataset, leaks: dict[str, str]) -> Dataset:
    for name, evidence in list(leaks.items())[:MOST_LEAKS_EXPLAINED]:
        answers = (
            Answer("it is known only after the class", {"drop": name}),
            Answer("it is known before", {"allow": name}),
        )
        doubt = f"the column '{name}' {evidence}, so it probably leaks the label"
        ask(Question(doubt, answers, name, inflates_scores=True))
    if further := list(leaks)[MOST_LEAKS_EXPLAINED:]:
        answers = (
            Answer("they are known only after the class", {"drop": further}),
            Answer("they are known before", {"allow": further}),
        )
        ask(
            Question(
                f"further columns probably leak the label too: {listing(map(repr, further), most=20)}",
                answers,
                inflates_scores=True,
            )
        )
    return replace(data, leaks=tuple(leaks))


def _ask_for_the_positive_class(data: Dataset, spec: DatasetSpec) -> None:
    """Ask which class is to be found if the rarer one says no, as it does once the negative rows are thinned."""
    if not spec.positive and list(map(says_no, data.classes)) == [False, True]:
        answers = tuple(Answer(f"'{label}' is the one to find", {"positive": label}) for label in data.classes)
        doubt = f"the rarer class is '{data.classes[1]}', which is seldom the one to find"
        ask(Question(doubt, answers, inflates_scores=True))


def _with_drift(data: Dataset) -> Dataset:
    drift = find_drift(data)
    if drift is None:
        return data
    told = f"{drift.description}, so later rows may score worse. To test on later rows only, add"
    return replace(data, drift=drift).warning_of(f"{told} {option('time', drift.time)}")


def unseen_warning(column: pd.Series, seen: Collection[str]) -> Iterator[str]:
    """Tell of many new categories in a column that had few, which suggests that it is coded differently."""
    unseen = column[~column.isin([*seen, ""])]
    if len(seen) < MANY_CATEGORIES and 2 * len(unseen) >= len(column):
        yield (
            f"in {len(unseen):,} of {counted(len(column), 'row')}, '{column.name}' has a value that training never "
            f"saw, such as '{unseen.iloc[0]}'. Training had {listing(map(repr, seen))}"
        )


def _mismatch_warnings(data: Dataset) -> Iterator[str]:
    if len(data.official) == 1 and isinstance(data.X, pd.DataFrame):
        [(train, test)] = data.official
        for name, column in data.X.select_dtypes("category").items():
            if data.layout.features.get(str(name)) != WORDS:
                yield from unseen_warning(column.iloc[test], sorted(column.iloc[train].unique()))
