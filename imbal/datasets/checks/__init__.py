"""The checks of a user's file for what would make its scores too good to be true, and what imbal does about each."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from imbal.advising import option
from imbal.datasets.checks.drift import find_drift
from imbal.datasets.checks.ids import RepeatedId, find_repeated_id, is_row_id
from imbal.datasets.checks.inspection import feature_columns
from imbal.datasets.checks.leaks import find_leaks
from imbal.datasets.dataset import Dataset
from imbal.datasets.drift.bins import column_bins
from imbal.datasets.drift.monitor import DriftMonitor
from imbal.datasets.drift.profile import Profile, column_profiles
from imbal.datasets.labels import says_no
from imbal.datasets.names import find_name
from imbal.datasets.spec import NO_GROUP, Copies, DatasetSpec
from imbal.datasets.units import Units, find_units
from imbal.errors import InputError, listing, suggest
from imbal.features import take_rows
from imbal.features.tabular import columns_of
from imbal.questions import Answer, Question, ask

MOST_LEAKS_EXPLAINED = 3  # each in a line of its own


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
    return data.warning_of(*_test_file_warnings(data))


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


def _test_file_warnings(data: Dataset) -> Iterator[str]:
    """Tell of the columns in which a test file differs from the training file, as a saved model would."""
    if len(data.official) != 1 or data.is_sparse or not data.layout.features:
        return
    [(train, test)] = data.official
    profile = Profile(len(train), column_profiles(data.X, train, data.groups, data.layout.roles.texts), 0, [], [])
    bins = column_bins(profile, data.layout.features)
    monitor = DriftMonitor(list(zip(data.layout.features, bins, strict=True)), profile.rows_profiled)
    monitor.add(columns_of(take_rows(data.X, test)))
    if drifted := [each for each in monitor.results() if each.has_drifted]:
        others = listing(repr(each.column) for each in drifted[1:])
        yield f"in the test file, {drifted[0].text()}" + (f". It also differs in {others}" if others else "")
