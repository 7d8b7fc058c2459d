"""Figures as a journal takes them."""

import io

import baycomp
import numpy as np
import pandas as pd
import pytest
from helpers import invented_results
from matplotlib.text import Text
from scipy import stats

from imbal.analysis.significance.error_bands import bands
from imbal.analysis.significance.statistics import posterior_samples, region_probabilities
from imbal.analysis.summaries.grid import Arrangement, Grid
from imbal.report.figures import charts, curves
from imbal.report.figures.confusion import confusion_matrices
from imbal.report.figures.kappa_error import kappa_error_diagram
from imbal.report.figures.ranks import Ranks, critical_difference_diagrams
from imbal.report.figures.simplex import Simplex, on_the_simplex, simplex_plots
from imbal.report.figures.style import fonts_for, house_style
from imbal.results.outcomes import Predictions
from imbal.results.run import Run

COLUMN = 3.3  # inches
NAMES = ["Borderline-SMOTE + Forest", "None", "Class weights", "ADASYN", "Moved threshold"]
RNG = np.random.default_rng(0)
MEANS = pd.DataFrame(RNG.uniform(-0.2, 1, (5, 4)), NAMES, ["2", "5", "10", "20"])
SCORES = RNG.random(60)
SPLIT = Predictions(np.arange(60), 1 * (RNG.random(60) < SCORES), 1 * (SCORES > 0.5), np.c_[1 - SCORES, SCORES])
SIMPLEXES = [Simplex(name, "Class weights", RNG.dirichlet([1, 2, 3], 50), (0.1, 0.2, 0.7)) for name in NAMES[:3]]
FIGURES = {
    "lines": lambda: charts.lines({"MCC": charts.Panel(MEANS, is_by_ratio=True)}, "Imbalance ratio", ""),
    "heat": lambda: charts.heat({"MCC": charts.Panel(MEANS)}, "k", ""),
    "ranks": lambda: critical_difference_diagrams({"kNN": Ranks(dict(zip(NAMES, range(1, 6), strict=True)), 1.5)}),
    "simplex": lambda: simplex_plots({"kNN": SIMPLEXES}),
    "curves": lambda: curves.ranking_curves({name: [SPLIT] for name in NAMES}, {1: ""}),
    "confusion": lambda: confusion_matrices({name: np.eye(2) for name in NAMES[:3]}, ["+", "−"], ["+", "−"]),
    "kappa": lambda: kappa_error_diagram({name: RNG.random((9, 2)) for name in NAMES[:2]}),
}


@pytest.fixture(scope="module")
def in_a_column():
    with fonts_for("") as fonts, house_style(fonts, COLUMN):
        yield


@pytest.mark.parametrize("kind", FIGURES)
def test_a_figure_fits_a_column_in_readable_type(in_a_column, kind):
    figure = FIGURES[kind]()
    figure.draw_without_rendering()
    drawn = figure.get_tightbbox()
    assert 0.8 * COLUMN < figure.get_figwidth() <= COLUMN
    assert min(drawn.x0, drawn.y0, figure.get_figwidth() - drawn.x1, figure.get_figheight() - drawn.y1) > -0.02
    texts = [text for text in figure.findobj(Text) if text.get_text()]
    assert min(text.get_fontsize() for text in texts) >= 7
    assert not any(text.get_text().startswith("-") for text in texts)


def test_a_pdf_embeds_its_font_as_truetype(in_a_column):
    pdf = io.BytesIO()
    FIGURES["ranks"]().savefig(pdf, format="pdf")
    assert b"/FontFile2" in pdf.getvalue()
    assert b"/Type3" not in pdf.getvalue()


def test_ratios_have_a_tick_each_on_a_logarithmic_axis(in_a_column):
    [axes] = FIGURES["lines"]().axes
    assert axes.get_xscale() == "log"
    assert [text.get_text() for text in axes.get_xticklabels()] == ["2", "5", "10", "20"]


def test_the_simplex_has_baycomps_samples_in_baycomps_corners():
    gains = np.random.default_rng(1).normal(0.01, 0.03, 15)
    [ours] = posterior_samples(gains[None], rope=0.01)
    theirs = baycomp.SignedRankTest(np.zeros(15), gains, 0.01, nsamples=3000, random_state=0)
    _, rope, right = theirs.sample.T  # the control is its first method, which it draws on the left
    for found, expected in zip(on_the_simplex(ours).T, (right + rope / 2, rope * np.sqrt(3) / 2), strict=True):
        assert stats.ks_2samp(found, expected).statistic < 0.03
    assert region_probabilities(ours)[::-1] == pytest.approx(theirs.probs(), abs=0.025)


def test_a_posterior_that_is_all_in_one_corner_is_still_drawn(in_a_column):
    groups = {"": [Simplex("A", "B", np.tile(corner, (9, 1)), (0, 0, 1)) for corner in np.eye(3, dtype=np.float32)]}
    assert [axes.collections[0].get_array().sum() for axes in simplex_plots(groups).axes] == [9, 9, 9]


def test_a_band_is_the_interval_of_the_mean_however_far_apart_the_data_sets_lie():
    folder = invented_results(["M"], ["easy", "hard"], folds=3)
    scores = pd.read_csv(folder / "scores.csv").assign(gmean=[0.89, 0.9, 0.91, 0.29, 0.3, 0.31])
    scores.to_csv(folder / "scores.csv", index=False)
    low, high = bands(Grid(Run.read(folder), Arrangement(rows=["methods"], columns=["metrics"], metrics=["gmean"])))
    error = np.sqrt(2 * (1 / 3 + 1 / 2) * 0.01**2) / 2  # of the mean of two, each with Nadeau and Bengio's correction
    assert (low.iloc[0, 0], high.iloc[0, 0]) == pytest.approx(stats.t.interval(0.95, 4, 0.6, error))
