"""Each test's arithmetic, against a library or a worked example."""

import baycomp
import numpy as np
import pytest
import scikit_posthocs
from scipy import stats
from sklearn.metrics import roc_auc_score

from imbal.analysis.significance import statistics
from imbal.intervals.bootstrap import bootstrap
from imbal.report.figures.ranks import groups_within
from imbal.results.outcomes import Predictions

MEANS = (np.random.default_rng(0).normal(size=(12, 5)) + np.arange(5) / 2).round(1)  # data sets × methods, with ties
GAPS = np.array([0.02, 0.05, -0.01, 0.04, 0.03])
RANKS = stats.rankdata(-MEANS, axis=1)


def test_friedman_equals_scipys_and_iman_davenport_follows():
    ours = statistics.friedman(RANKS)
    theirs = stats.friedmanchisquare(*MEANS.T)
    f = 11 * theirs.statistic / (12 * 4 - theirs.statistic)
    assert ours == pytest.approx((theirs.statistic, theirs.pvalue, f, stats.f.sf(f, 4, 44), None))


def test_a_small_table_of_two_methods_gets_the_sign_tests_p():
    ranks = np.array([[1, 2]] * 4 + [[1.5, 1.5]])
    assert statistics.friedman(ranks).permutation_p == pytest.approx(stats.binomtest(4, 4).pvalue)


def test_full_agreement_has_its_exact_chance():
    assert statistics.friedman(np.array([[1.0, 2, 3]] * 2)).p == pytest.approx(1 / 6)
    assert statistics.friedman(np.full((4, 3), 2.0)).p == 1


def test_the_critical_difference_parts_the_pairs_that_scikit_posthocs_does():
    gaps = np.abs(RANKS.mean(axis=0) - RANKS.mean(axis=0)[:, None])
    significant = scikit_posthocs.posthoc_nemenyi_friedman(MEANS).to_numpy() < 0.05
    assert significant.any()
    assert np.array_equal(gaps > statistics.critical_difference(5, 12), significant)
    assert statistics.critical_difference(4, 14) == pytest.approx(1.25, abs=0.005)  # Demšar's worked example


@pytest.mark.parametrize(
    "gaps",
    [
        [1, -2, 3, 4, 5, 6, 7],
        [1, 1, -1, 2, 0, 2, 3, -3],
        np.arange(-8, 30) + 0.3,
        np.arange(-25, 40) + 0.3,
        [*range(-4, 12), 0, 0, 3],
    ],
)
def test_wilcoxon_equals_scipys_with_ties_split(gaps):
    gaps = np.array(gaps, float)
    is_small_with_ties = len(gaps) <= 13 and len(set(np.abs(gaps))) < len(gaps)
    method = stats.PermutationMethod() if is_small_with_ties else "auto"
    ours = statistics.wilcoxon(gaps)
    theirs = stats.wilcoxon(gaps, zero_method="zsplit", method=method)
    assert (min(ours.r_plus, ours.r_minus), ours.p) == pytest.approx((theirs.statistic, theirs.pvalue))


def test_six_wins_and_fourteen_ties_split_the_ties_ranks():
    assert statistics.wilcoxon(np.array([*range(1, 7), *[0] * 14], float)) == pytest.approx(
        (157.5, 52.5, 0.041), abs=5e-4
    )
    assert statistics.wilcoxon(np.zeros(20)).p == statistics.wilcoxon(np.zeros(5)).p == 1


def test_the_test_against_a_control_is_demsars_worked_example():
    assert statistics.rank_test(3.143 - 1.964, methods=4, datasets=14) == pytest.approx((2.416, 0.016), abs=1e-3)


@pytest.mark.parametrize("rope", [0.01, 0.03])
def test_the_bayesian_signed_rank_test_is_near_baycomps(rope):
    gains = np.random.default_rng(1).normal(0.015, 0.04, 15)
    theirs = baycomp.SignedRankTest.probs(gains, np.zeros(15), rope, nsamples=4000, random_state=0)
    assert 0.05 < max(theirs[:2]) < 0.99
    assert statistics.bayesian_signed_rank(gains[None], rope)[0] == pytest.approx(theirs, abs=0.025)


def test_holm_equals_scikit_posthocs():
    unadjusted, adjusted = (
        scikit_posthocs.posthoc_ttest(MEANS.T, p_adjust=way).to_numpy()[np.triu_indices(5, 1)] for way in (None, "holm")
    )
    assert statistics.holm(unadjusted) == pytest.approx(adjusted)


@pytest.mark.parametrize("comparisons", [1, 4, 10, 78])
def test_the_data_sets_needed_are_the_fewest_that_can_pass(comparisons):
    needed = statistics.datasets_needed(comparisons)
    assert comparisons * stats.wilcoxon(np.arange(1, needed + 1)).pvalue < 0.05
    assert comparisons * stats.wilcoxon(np.arange(1, needed)).pvalue >= 0.05


def t_test(*samples, overlap=0):
    errors = [statistics.corrected_standard_error(sample, overlap) for sample in samples]
    return statistics.banerjee_test(sum(sample.mean() for sample in samples), [statistics.welch_satterthwaite(errors)])


def test_without_overlap_the_corrected_t_test_is_students():
    plain = stats.ttest_1samp(GAPS, 0)
    assert t_test(GAPS) == pytest.approx((0.026, *plain.confidence_interval(), plain.pvalue))


def test_the_corrected_t_test_is_nadeau_and_bengios():
    t = 0.026 / np.sqrt((1 / 5 + 1 / 4) * 0.00053)
    assert t_test(GAPS, overlap=1 / 4).p == pytest.approx(2 * stats.t.sf(t, 4))


def test_the_t_test_over_two_data_sets_is_welchs():
    other = np.array([0.1, -0.05, 0.2])
    assert t_test(GAPS, other).p == pytest.approx(stats.ttest_ind(GAPS, -other, equal_var=False).pvalue)


def test_an_interval_of_two_errors_reaches_zero_at_its_p():
    errors = [statistics.StandardError(0.03, 0.05, np.inf), statistics.StandardError(0.02, 0.02, 2)]
    reach = np.hypot(0.03 * stats.norm.ppf(0.975), 0.02 * stats.t.ppf(0.975, 2))
    found = statistics.banerjee_test(reach, errors)
    assert found.low == pytest.approx(0, abs=1e-9)
    assert found.p == pytest.approx(0.05)


def test_the_paired_bootstrap_is_near_scipys():
    rng = np.random.default_rng(0)
    truth = np.repeat([0, 1], [120, 40])
    good = truth + rng.normal(size=160)
    worse = good + rng.normal(size=160)
    made = {n: [Predictions(truth, truth, truth, np.column_stack([-s, s]))] for n, s in (("a", good), ("b", worse))}

    def gap(*classes):
        rows = np.concatenate(classes).astype(int)
        return roc_auc_score(truth[rows], good[rows]) - roc_auc_score(truth[rows], worse[rows])

    classes = np.arange(120), np.arange(120, 160)
    theirs = stats.bootstrap(classes, gap, n_resamples=600, method="percentile", random_state=0).confidence_interval
    assert bootstrap(made, "auc").pairs["a"]["b"][:2] == pytest.approx(theirs, abs=0.015)


def test_copies_within_a_group_do_not_narrow_the_bootstrap():
    truth = np.repeat([0, 1], [30, 10])
    scores = truth + np.random.default_rng(0).normal(size=40)
    once = Predictions(truth, truth, truth, np.column_stack([-scores, scores]))
    tenfold = Predictions(*(np.repeat(values, 10, axis=0) for values in once[:4]))
    grouped = bootstrap({"a": [tenfold]}, "auc", np.repeat(np.arange(40), 10))
    assert grouped.methods["a"] == pytest.approx(bootstrap({"a": [once]}, "auc").methods["a"])


def test_the_diagrams_bars_join_the_longest_runs():
    assert groups_within([1, 1.5, 2.2, 2.4, 5], critical=1) == [(1, 1.5), (1.5, 2.4)]
