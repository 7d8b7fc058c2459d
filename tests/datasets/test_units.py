"""Rows that belong together: which are found, which are not, and that no split parts them."""

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import config

import imbal
from imbal.arrays.splitting import deal_units
from imbal.config.schema import Protocol
from imbal.datasets.corpora.store import Store
from imbal.datasets.loading import load_task
from imbal.datasets.spec import DatasetSpec
from imbal.experiment.planning.protocols import make_splits
from imbal.methods.fold import Fold
from imbal.methods.inner_cv import NoInnerFolds, inner_splits

PEOPLE = 300


@pytest.fixture
def people(rng):
    """Columns of noise, so any skill on them is a leak."""
    columns = {f"x{n}": rng.normal(size=PEOPLE).round(2) for n in range(4)}
    columns |= {f"c{n}": rng.choice(list("abc"), PEOPLE) for n in range(6)}
    return pd.DataFrame(columns).assign(y=rng.choice(["no", "yes"], PEOPLE, p=[0.75, 0.25]))


def load(table, **keys):
    return load_task(DatasetSpec(data=table.reset_index(drop=True), target="y", **keys), Path(), Store(Path()), 0)


def copied(people, rng):
    return pd.concat([people] * 3)


def oversampled(people, rng):
    return pd.concat([people, people[people["y"] == "yes"].sample(120, replace=True, random_state=0)])


def monthly(people, rng):
    months = [people.assign(x0=people["x0"] + month, x1=rng.normal(size=PEOPLE)) for month in range(4)]
    return pd.concat(months)


def noisy(people, rng):
    table = pd.concat([people.assign(visit=visit) for visit in range(3)])
    table[["x0", "x1", "x2", "x3"]] += rng.normal(0, 0.03, (len(table), 4))
    return table


def retyped(people, rng):
    twins = people.copy()
    for row, place in enumerate(rng.integers(0, 4, PEOPLE)):
        twins.iloc[row, place] = rng.normal()
    return pd.concat([people, twins])


@pytest.mark.parametrize("spoil", [copied, oversampled, monthly, noisy, retyped])
def test_one_persons_rows_are_one_unit(people, rng, spoil):
    table = spoil(people, rng)
    units = pd.Series(load(table).groups, table.index)
    assert (units.groupby(level=0).nunique() == 1).mean() > 0.98
    assert units.nunique() > 0.95 * PEOPLE


def test_many_copies_with_much_noise_stay_together(rng):
    """No row is three times nearer to its copies than to others, as it would be with little noise."""
    person = np.arange(200).repeat(10)
    X = rng.normal(size=(200, 8))[person] + rng.uniform(-0.3, 0.3, (2000, 8))
    units = pd.Series(load(pd.DataFrame(X).assign(y=(person % 5 == 0).astype(int))).groups)
    assert (units.groupby(person).nunique() == 1).mean() > 0.9
    assert units.nunique() > 150


@pytest.mark.parametrize("spoil", [copied, monthly])
def test_copies_of_noise_score_as_chance_unless_they_are_split(people, rng, spoil):
    table = spoil(people, rng).reset_index(drop=True)
    together = imbal.run(config(["random-forest"], table, name="together"), jobs=1)
    split = imbal.run(config(["random-forest"], table, name="split", protocol={"folds": 3, "copies": "split"}), jobs=1)
    assert together.table("auc").iloc[0, 0] < 0.62
    assert split.table("auc").iloc[0, 0] > 0.9


def test_rows_without_copies_are_no_units(people):
    assert load(people).groups is None


@pytest.mark.parametrize(("columns", "values", "rows"), [(1, 60, 300), (3, 2, 500), (4, 4, 600), (8, 4, 3000)])
@pytest.mark.parametrize("noise", [0, 0.2])
def test_rows_that_are_equal_by_chance_are_no_copies(rng, columns, values, rows, noise):
    X = rng.choice(values, (rows, columns), p=np.arange(1, values + 1) / np.arange(1, values + 1).sum())
    y = (X.sum(axis=1) % 3 == 0) ^ (rng.random(rows) < noise)
    table = pd.DataFrame(X).add_prefix("x").assign(twice=2 * X[:, 0], y=y)
    assert load(table, positive="True").groups is None


def test_a_few_kinds_of_row_with_many_columns_are_no_copies(rng):
    kinds = rng.integers(0, 40, 1200)
    y = rng.random(1200) < rng.beta(0.3, 1, 40)[kinds]
    assert load(pd.DataFrame(rng.normal(size=(40, 12))[kinds]).assign(y=y), positive="True").groups is None


def test_long_texts_that_differ_in_a_word_are_a_unit_and_short_equal_ones_are_not(rng):
    letters = [" ".join(f"w{n}" for n in rng.choice(2000, 30, replace=False)) for _ in range(100)]
    texts = [*letters, *(f"{letter} regards" for letter in letters), *["thanks"] * 60]
    labels = ["spam"] * 30 + ["ham"] * 70
    units = load(pd.DataFrame({"t": texts, "y": labels * 2 + ["ham"] * 60}), text="t").groups
    assert units[:100].tolist() == units[100:200].tolist()
    assert len(set(units)) == 160


@pytest.mark.parametrize("protocol", [{"use": "cv", "folds": 4}, {"use": "holdout", "test": 0.37}])
def test_no_outer_or_inner_split_parts_a_unit(people, rng, protocol):
    data = load(copied(people, rng))
    for split in make_splits(data, Protocol(**protocol, repeats=2), seed=0):
        assert not set(data.groups[split.train]) & set(data.groups[split.test])
        assert len(split.test) / len(data.y) == pytest.approx(protocol.get("test", 0.25), abs=0.01)
        fold = Fold(split.train[:, None], data.y[split.train], groups=data.groups[split.train])
        for seen, held in inner_splits(fold, 3, rng):
            assert not set(seen.groups) & set(fold.groups[held])


def test_ready_made_splits_stay_as_they_are(people, rng):
    people.to_csv("train.csv", index=False)
    people[:100].to_csv("test.csv", index=False)
    data = load_task(DatasetSpec(path="train.csv", test="test.csv"), Path(), Store(Path()), 0)
    [split] = make_splits(data, Protocol(use="official"), seed=0)
    assert split.test.tolist() == list(range(PEOPLE, PEOPLE + 100))


def test_many_units_are_dealt_evenly_by_class(rng):
    units = rng.integers(0, 20_000, 50_000)
    y = (units % 10 == 0).astype(int)
    parts = deal_units(y, units, [0.5, 0.3, 0.2], rng)
    for number, (part, share) in product([0, 1], enumerate([0.5, 0.3, 0.2])):
        assert np.mean(parts[y == number] == part) == pytest.approx(share, abs=0.002)


def test_rows_of_one_time_are_never_held_out_of_themselves(rng):
    fold = Fold(rng.normal(size=(60, 2)), np.arange(60) % 2, times=np.zeros(60))
    with pytest.raises(NoInnerFolds, match="same `time`"):
        list(inner_splits(fold, 3, rng))


def test_one_group_is_named_as_the_cause(people):
    with pytest.raises(imbal.InputError, match="all rows have the same 'site'"):
        imbal.run(config(["cart"], datasets=[{"data": people.assign(site="A"), "target": "y", "group": "site"}]))
