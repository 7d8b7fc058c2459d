"""The test of drift, on fresh samples and on changed ones."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency

from imbal.datasets.drift.bins import column_bins
from imbal.datasets.drift.monitor import DriftMonitor, g_statistics
from imbal.datasets.drift.profile import Profile, column_profiles
from imbal.features.tabular import columns_of

CODES = np.array([f"c{number}" for number in range(1500)])


def people(rows, seed, rows_each=1):
    """Each person has so many rows, which differ only in `visit`."""
    rng = np.random.default_rng(seed)
    count = rows // rows_each
    table = pd.DataFrame(
        {
            "age": rng.normal(50, 14, count).round(),
            "income": np.where(rng.random(count) < 0.2, np.nan, rng.lognormal(8.5, 0.7, count)),
            "rate": rng.choice([0.1, 0.3, 0.7], count),
            "late": (rng.random(count) < 0.008) * 1.0,
            "job": pd.Categorical(rng.choice(list("abcd"), count, p=[0.5, 0.3, 0.15, 0.05])),
            "shop": pd.Categorical(rng.choice(CODES[:500], count)),
        }
    )
    return table.iloc[np.arange(count).repeat(rows_each)].assign(visit=rng.normal(size=count * rows_each))


def comparer(training, units=None):
    kinds = {name: "category" if kind == "category" else "number" for name, kind in training.dtypes.items()}
    profile = Profile(len(training), column_profiles(training, np.arange(len(training)), units), 0, [], [])
    bins = list(zip(kinds, column_bins(profile, kinds), strict=True))

    def compared(*blocks):
        monitor = DriftMonitor(bins, len(training))
        for block in blocks:
            monitor.add(columns_of(block.astype({"job": "category", "shop": "category"})))
        assert monitor.drifted() == [each for each in monitor.results() if each.has_drifted]
        return {each.column: each for each in monitor.results()}

    return compared


def drifted(results):
    return [name for name, each in results.items() if each.has_drifted]


@pytest.mark.parametrize(("training_rows", "rows_each"), [(60, 1), (2000, 1), (2000, 40)])
def test_fresh_samples_are_quiet(training_rows, rows_each):
    alarms = []
    for seed in range(20):
        compared = comparer(people(training_rows, seed, rows_each), np.arange(training_rows) // rows_each)
        alarms += [
            bool(drifted(compared(people(rows, 99 + seed + rows, rows_each)))) for rows in (rows_each, 400, 8000)
        ]
    assert not any(alarms)


@pytest.mark.parametrize(
    ("column", "change", "said"),
    [
        ("income", 0.0, "is 0 in 3,000 of 3,000 rows"),
        ("income", lambda rows: rows["income"] * 1.5, "is above about"),
        ("age", lambda rows: rows["age"] + 10, "is above about"),
        ("age", 50.0, "in 3,000 of 3,000 rows"),
        ("age", lambda rows: rows["age"].mask(rows["visit"] > 2, 999), "is above about"),
        ("age", lambda rows: rows["age"].mask(rows["visit"] > 1.5), "is empty"),
        ("late", 0.0, "in 3,000 of 3,000 rows"),
        ("job", "a", "is 'a' in 3,000 of 3,000 rows (100.0%), against"),
        ("job", lambda rows: rows["job"].astype(str).mask(rows["visit"] > 0.25, ""), "is empty"),
        ("shop", "c7", "in 3,000 of 3,000 rows"),
    ],
)
def test_the_changed_column_alone_is_named(column, change, said):
    results = comparer(people(5000, 0))(people(3000, 1).assign(**{column: change}))
    assert drifted(results) == [column]
    assert said in results[column].text()


def test_a_slight_change_is_no_drift_however_many_rows_show_it():
    results = comparer(people(50_000, 0))(people(50_000, 1).assign(age=lambda rows: rows["age"] + 1))
    assert results["age"].p < 1e-6
    assert not drifted(results)


def test_single_precision_is_no_drift():
    assert not drifted(comparer(people(2000, 0))(people(2000, 1).astype({"rate": "float32"}).astype({"rate": float})))


def test_the_index_is_the_textbooks_however_the_rows_are_cut_into_blocks():
    training = people(4000, 0)
    new = people(3000, 1).assign(job=list("aabcd") * 600, visit=lambda rows: rows["visit"] + 0.5)
    results = comparer(training)(new[:1000], new[1000:])

    def index(before, after):
        before, after = (values.value_counts(normalize=True) for values in (before, after))
        return ((after - before) * np.log(after / before)).sum()

    deciles = [-np.inf, *training["visit"].quantile(np.arange(1, 10) / 10), np.inf]
    assert results["job"].psi == pytest.approx(index(training["job"].astype(str), new["job"]))
    of_deciles = index(pd.cut(training["visit"], deciles), pd.cut(new["visit"], deciles))
    assert results["visit"].psi == pytest.approx(of_deciles, rel=0.05)


def test_the_statistic_is_scipys():
    expected = chi2_contingency([[30, 170], [45, 855]], lambda_="log-likelihood").statistic
    assert g_statistics(np.array([0.15]), 200, np.array([0.05]), 900) == pytest.approx(expected)
