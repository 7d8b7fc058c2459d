"""The checks of a user's file for what would make its scores too good to be true, and what imbal does about each."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

from imbal.arrays.row_weights import are_aggregated
from imbal.datasets.checks.class_drift import find_drift
from imbal.datasets.checks.classes import ask_about_classes
from imbal.datasets.checks.leaks import find_leaks
from imbal.datasets.dataset import Dataset
from imbal.datasets.drift.bins import column_bins
from imbal.datasets.drift.monitor import DriftMonitor
from imbal.datasets.drift.profile import Profile, column_profiles
from imbal.datasets.inference import columns_named, with_group
from imbal.datasets.spec import NO_GROUP, Copies, DatasetSpec
from imbal.datasets.units import Units, find_units
from imbal.errors import listing
from imbal.features import take_rows
from imbal.features.equal_rows import row_identities
from imbal.features.tabular import columns_of
from imbal.messages.notes import Recurring
from imbal.messages.option_hints import option
from imbal.messages.questions import Answer, Question, ask

MOST_LEAKS_EXPLAINED = 3  # each in a line of its own


def checked(data: Dataset, spec: DatasetSpec, copies: Copies, seeks_copies: bool = True) -> Dataset:
    """The data set with its group, its units and its drift. A warning tells of each, and a leak is a question.

    Without `seeks_copies`, the questions are the same, but the rows are not ready to be split.
    """
    ask_about_classes(data, spec)
    allowed = columns_named(data, spec, "allow")
    suspects = find_leaks(data, None, allowed)  # units, which are slow to find, can only clear some of them
    may_group = copies == "together" and spec.group != NO_GROUP
    data, ids = with_group(data, spec, may_group, partial(find_leaks, data, allowed=allowed) if suspects else None)
    # Even if they are to be split, an id's rows or a row's copies are no separate evidence of a leak.
    grouped = replace(data, groups=ids[0].groups) if ids else data
    units = cache(partial(find_units, grouped, with_near_copies=grouped.groups is None))
    if suspects:
        _ask_about_leaks(find_leaks(data, units().numbers, allowed | {found.column.name for found in ids}))
    if copies == "together" and seeks_copies:
        data = with_units(data, find_units(data, with_near_copies=False) if ids else units())
    data = _with_drift(data)
    return data.with_warnings(*_test_file_warnings(data))


def with_units(data: Dataset, units: Units) -> Dataset:
    """The data set, set to keep these units together in every split."""
    if not units.copied_rows:
        return data
    if data.row_weights is not None and are_aggregated(data.row_weights, data.y, row_identities(data.X)):
        message = "rows that differ only in class and weight stay together in every split"
        return replace(data, groups=units.numbers).with_reading(message)
    kind = "copies or near-copies" if units.has_near_copies else "copies"
    where = "in any split that imbal makes" if data.official else "in every split"
    message = f"{units.copied_rows:,} rows are {kind} of each other, and stay together {where}"
    warning = Recurring(f"{message}. To split them, add {option('copies', 'split')}", topic="copies")
    return replace(data, groups=units.numbers).with_warnings(warning)


def _ask_about_leaks(leaks: dict[str, str]) -> None:
    for name, evidence in list(leaks.items())[:MOST_LEAKS_EXPLAINED]:
        doubt = f"the column '{name}' {evidence}, so it probably leaks the label"
        ask(Question(doubt, _drop_or_allow("it is", name), name, inflates_scores=True))
    if further := list(leaks)[MOST_LEAKS_EXPLAINED:]:
        doubt = f"further columns probably leak the label too: {listing(map(repr, further), most=20)}"
        answers = _drop_or_allow("they are", further)
        ask(Question(doubt, answers, further[0], inflates_scores=True, further_columns=tuple(further[1:])))


def _drop_or_allow(subject: str, columns: str | list[str]) -> tuple[Answer, ...]:
    return (
        Answer(f"{subject} known only after the class", {"drop": columns}),
        Answer(f"{subject} known before", {"allow": columns}),
    )


def _with_drift(data: Dataset) -> Dataset:
    drift = find_drift(data)
    if drift is None:
        return data
    message = f"{drift.description}, so later rows may score worse. To test on later rows only, add"
    return replace(data, drift=drift).with_warnings(f"{message} {option('time', drift.time)}")


def _test_file_warnings(data: Dataset) -> Iterator[str]:
    """Tell of the columns in which a test file differs from the training file, as a saved model would."""
    if len(data.official) != 1 or data.is_sparse or not data.schema.features:
        return
    [(train, test)] = data.official
    profile = Profile(len(train), column_profiles(data.X, train, data.groups, data.schema.roles.texts), 0, [], [])
    bins = column_bins(profile, data.schema.features)
    monitor = DriftMonitor(list(zip(data.schema.features, bins, strict=True)), profile.rows_profiled)
    monitor.add(columns_of(take_rows(data.X, test)))
    if drifted := monitor.drifted():
        others = listing(repr(each.column) for each in drifted[1:])
        yield f"in the test file, {drifted[0].text()}" + (f". It also differs in {others}" if others else "")
