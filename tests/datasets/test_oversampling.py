"""Files that imbalanced-learn over-sampled, and real rows that look somewhat like them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import config
from imblearn.over_sampling import ADASYN, SMOTE, SMOTENC, SVMSMOTE, BorderlineSMOTE, RandomOverSampler
from sklearn.datasets import load_breast_cancer, load_digits

import imbal
from imbal.datasets.corpora.store import Store
from imbal.datasets.loading import load_task
from imbal.datasets.spec import DatasetSpec


def real(columns=8, shares=(0.9, 0.1), rows=700):
    rng = np.random.default_rng(0)
    y = rng.choice(len(shares), rows, p=shares)
    X = rng.normal(size=(rows, columns)) + 0.3 * y[:, None]
    return pd.DataFrame(X).add_prefix("x").assign(y=y)


def oversampled(table, sampler=None):
    """The index of a synthetic row is beyond the real ones."""
    X, y = (sampler or SMOTE()).set_params(random_state=0).fit_resample(table.drop(columns="y"), table["y"])
    return X.assign(y=y).sample(frac=1, random_state=0)


def load(table, **keys):
    spec = DatasetSpec(data=table.reset_index(drop=True), target="y", **keys)
    return load_task(spec, Path(), Store(Path()), 0, "split")


def mixed():
    table = real()
    return table.assign(x0=(40 + 12 * table["x0"]).astype(int), x1=np.exp(8 + table["x1"]).astype(int))


def scaled(table):
    return ((table - table.mean()) / table.std()).assign(y=table["y"])


FILES = {
    "three decimals": lambda: oversampled(real()).round(3),
    "two decimals": lambda: oversampled(real()).round(2),
    "two columns": lambda: oversampled(real(2)),
    "many columns": lambda: oversampled(real(80)).round(2),
    "a few rows more": lambda: oversampled(real(), SMOTE(sampling_strategy=0.15)),
    "ADASYN": lambda: oversampled(real(), ADASYN()).round(3),
    "Borderline 2": lambda: oversampled(real(), BorderlineSMOTE(kind="borderline-2")).round(4),
    "SVM": lambda: oversampled(real(), SVMSMOTE()),
    "whole numbers, scaled afterwards": lambda: scaled(oversampled(mixed())),
    "categories": lambda: oversampled(mixed().assign(plan=list("abcdefg") * 100), SMOTENC(["plan"])),
    "a column added later": lambda: oversampled(real()).assign(square=lambda table: table["x0"] ** 2),
    "three classes": lambda: oversampled(real(shares=(0.7, 0.2, 0.1))).round(3),
}


@pytest.mark.parametrize("name", FILES)
def test_synthetic_rows_are_found_and_can_be_left_out(name):
    table = FILES[name]()
    [question] = load(table).questions
    assert "lie between two others of their class" in question.doubt

    data = load(table, synthetic_rows="drop")
    assert not data.questions
    kept = table.iloc[data.file_rows]
    is_rare = kept["y"] > 0
    assert (~is_rare).sum() == (table["y"] == 0).sum()
    assert (kept.index[is_rare] >= 700).mean() < 0.2
    assert (kept.index[is_rare] < 700).sum() > 0.7 * (table.index[table["y"] > 0] < 700).sum()


def test_fractions_among_whole_numbers_show_lines_that_are_too_short_to_tell():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(2, size=(700, 6)) * 1.0).add_prefix("x").assign(y=real()["y"])
    [question] = load(oversampled(table).round(2)).questions
    assert "lie between two others" in question.doubt
    [question] = load(oversampled(table).round(2), synthetic_rows="drop").questions
    assert "too few or too coarse" in question.doubt


def test_a_part_of_a_large_class_is_enough(monkeypatch):
    monkeypatch.setattr("imbal.datasets.checks.synthetic_rows.ROWS_PER_PROBE", 200)
    [question] = load(oversampled(real(rows=3000)).round(3)).questions
    assert "lie between two others" in question.doubt


def smooth_series():
    time = np.arange(1500) / 200
    return pd.DataFrame({f"x{n}": np.sin(n * time + n) for n in range(1, 7)}).assign(y=np.sin(3.3 * time) > 0.7)


def with_computed_columns():
    table = (real(2, rows=3000).abs() * [9, 9, 1] + [1, 1, 0]).round()
    a, b = table["x0"], table["x1"]
    return table.assign(area=a * b, ratio=(a / b).round(3), total=a + b, twice=2 * a)


def with_an_amount_that_one_class_seldom_has():
    table = real(3, shares=(0.5, 0.5))
    return table.assign(wage=np.exp(table["x0"]).round(2) * ((table["y"] == 1) | (table.index % 40 == 0)))


@pytest.mark.parametrize(
    "table",
    [
        lambda: real(2, rows=4000).round(2),
        lambda: real(3, rows=4000),
        lambda: (real(6, rows=4000) * ([3] * 6 + [1])).round(),
        lambda: pd.concat([real(), real().query("y == 1")] * 3),
        with_computed_columns,
        smooth_series,
        with_an_amount_that_one_class_seldom_has,
        lambda: load_breast_cancer(as_frame=True).frame.rename(columns={"target": "y"}),
        lambda: load_digits(as_frame=True).frame.rename(columns={"target": "y"}),
    ],
)
def test_real_rows_raise_no_alarm(table):
    assert not any("between two others" in question.doubt for question in load(table()).questions)


def test_where_not_all_can_be_found_leaving_them_out_is_not_enough():
    [question] = load(oversampled(real(2, rows=1500)).round(4), synthetic_rows="drop").questions
    assert "too few or too coarse" in question.doubt


def test_a_fit_stops_and_then_promises_what_real_rows_give():
    table = oversampled(real()).round(3).reset_index(drop=True)
    with pytest.raises(imbal.InputError, match="synthetic_rows"):
        imbal.fit(table, "y", "knn")
    new = real(rows=5000)[700:]

    def promised_and_kept(answer):
        auc = imbal.fit(table, "y", "knn", synthetic_rows=answer).evaluate(new).figures.loc["auc"]
        return auc["promised"] - auc["value"]

    assert abs(promised_and_kept("drop")) < 0.08
    with pytest.warns(UserWarning):
        assert promised_and_kept("keep") > 0.2


def test_a_run_marks_its_scores(cli):
    results = imbal.run(config(["logistic"], oversampled(real()).reset_index(drop=True)), jobs=1)
    shown = " ".join(cli("table", results.folder).stdout.split())
    assert "Probably too good" in shown


@pytest.mark.parametrize("share", [1.0, 0.3])
def test_a_class_that_was_over_sampled_with_copies_is_asked_about_and_restored(share):
    table = oversampled(real(), RandomOverSampler(sampling_strategy=share))
    [question] = load(table, positive="1").questions
    assert question.inflates_scores
    restored = load(table, synthetic_rows="drop")
    assert restored.counts.tolist() == real()["y"].value_counts().tolist()
    assert restored.drift is None
    assert not load(table, positive="1", synthetic_rows="keep").questions
    assert not load(table, positive="1", base_rate=0.1).questions


def test_rows_that_repeat_in_every_class_or_by_chance_in_the_largest_are_not_over_sampled():
    assert not load(pd.concat([real(), real()])).questions
    rng = np.random.default_rng(0)
    coarse = pd.DataFrame(rng.integers(6, size=(4000, 4))).add_prefix("x").assign(y=rng.random(4000) < 0.02)
    assert not load(coarse).questions
