"""Tables in a manuscript."""

import re
import shutil
import subprocess
from itertools import pairwise
from pathlib import Path

import pandas as pd
import pytest
from helpers import compile_latex, config, frame, invented_results, need, papers_results

import imbal
from imbal.tables.blocks import Box, Items, Table, boxes, sentences
from imbal.tables.formats import latex

METHODS = [f"Borderline-SMOTE {n} + kNN" for n in range(10)]
DATASETS = [f"ecoli-0-1-3-7_vs_2-{n}" for n in range(44)]
FLOAT = re.compile(r"\\begin\{table\*?\}.*?\\end\{table\*?\}", re.DOTALL)
# What some publishers' classes do to every table.
WRAPPED_IN_THREEPARTTABLE = r"""
\let\plaintable\table \let\endplaintable\endtable
\renewenvironment{table}[1][]
  {\begin{plaintable}[#1]\begin{center}\begin{threeparttable}}
  {\end{threeparttable}\end{center}\end{plaintable}}
"""


def outside_floats(source):
    """The lines that a manuscript would get in its own text."""
    _, _, body = source.partition("\n\n")  # after the opening's definition
    lines = FLOAT.sub("", body).splitlines()
    return [line for line in lines if line and not line.startswith(("%", r"\clearpage"))]


def with_a_footnote_per_row(count):
    rows = [[Box(f"set{n}x"), Box("0.500", marks=(str(n),))] for n in range(count)]
    footnotes = {str(n): f"About row{n}x: " + "and so on, " * 12 for n in range(count)}
    return Table("Long", boxes("Data set", "Score"), rows, "The legend.", footnotes)


@pytest.fixture
def large():
    return invented_results(METHODS, DATASETS)


@pytest.mark.parametrize("columns", ["onecolumn", "twocolumn"])
def test_ten_methods_on_44_data_sets_are_one_float_that_fits(cli, large, columns):
    source = cli("table", large, "--metric", "gmean", "--format", "latex", "--baseline", METHODS[0]).stdout
    assert source.count(r"\label{tab:experiment-g-mean") == 1
    assert re.findall(r"^(Mean|Mean rank|Win/tie/loss) &", source, re.MULTILINE) == [
        "Mean",
        "Mean rank",
        "Win/tie/loss",
    ]
    assert outside_floats(source) == []
    assert compile_latex(source, columns).misfits == []


def test_the_sd_can_be_left_out(cli):
    folder = invented_results(METHODS[:2], DATASETS[:2])
    assert r"\pm" in cli("table", folder, "--format", "latex").stdout
    assert r"\pm" not in cli("table", folder, "--format", "latex", "--no-sd").stdout


@pytest.mark.parametrize("baseline", [[], ["--baseline", METHODS[0]]])
def test_the_tests_on_44_data_sets_are_a_few_floats_and_no_loose_text(cli, large, baseline):
    source = cli("stats", large, "--format", "latex", *baseline).stdout
    assert len(FLOAT.findall(source)) <= 2
    assert outside_floats(source) == []
    assert "Friedman" in source
    assert compile_latex(source).misfits == []


@pytest.mark.parametrize("options", ["10pt", "12pt", "twocolumn"])
def test_each_footnote_is_on_the_page_of_its_row(options):
    source = latex([with_a_footnote_per_row(60)])
    document = compile_latex(source, options)
    assert outside_floats(source) == []
    assert document.misfits == []
    for page in document.pages:
        assert set(re.findall(r"set(\d+)x", page)) == set(re.findall(r"row(\d+)x", page))
    assert len(re.findall(r"row\d+x", document.text)) == 60
    assert set(re.findall(r"Table \d+", document.text)) == {"Table 1"}


def test_paragraphs_and_remarks_go_under_a_table():
    table = Table("T", boxes("A", "B"), [boxes(1, 2)])
    source = latex(["Before.", table, "After.", Items(["A remark."])])
    assert "Before. After. A remark." in FLOAT.search(source)[0]


@pytest.mark.parametrize("name", ["Table 1", "table S1", "Tab. IV"])
def test_a_manuscript_numbers_a_table_whatever_its_name(cli, name):
    imbal.run(config(["constant"], tables=[{"name": name, "caption": "Ours", "metrics": "auc"}]), jobs=1)
    own_table = r"\begin{table}\caption{Earlier}\end{table}"
    text = compile_latex(own_table + cli("table", "results", "--format", "latex").stdout).text
    assert re.findall(r"Table \d: \w+", text) == ["Table 1: Earlier", "Table 2: Ours"]


@pytest.mark.parametrize(("columns", "packages"), [("onecolumn", "booktabs"), ("twocolumn", "booktabs,graphicx")])
def test_the_papers_tables_fit_and_keep_their_numbers(cli, columns, packages):
    document = compile_latex(cli("table", papers_results(), "--format", "latex").stdout, columns, packages)
    assert document.misfits == []
    assert "Table 6: The authors" in document.text


@pytest.mark.parametrize("rows", ["methods", "datasets"])
def test_a_table_with_long_notes_fits(cli, rows):
    options = ("--format", "latex", "--baseline", "RUSBoost", "--rows", rows)
    assert compile_latex(cli("table", papers_results() / "arirf", *options).stdout).misfits == []


def test_a_class_that_wraps_its_tables_in_threeparttable_takes_them():
    need(shutil.which("kpsewhich"), "LaTeX")
    need(subprocess.run(["kpsewhich", "threeparttable.sty"], capture_output=True).stdout, "threeparttable.sty")
    source = latex([with_a_footnote_per_row(3)])
    document = compile_latex(source, packages="booktabs,graphicx,threeparttable", preamble=WRAPPED_IN_THREEPARTTABLE)
    assert r"\begin{table}" in source
    assert document.misfits == []
    assert "Table 1: Long" in document.text
    assert "About row2x" in document.text


def test_a_manuscripts_notes_are_for_its_readers_and_the_advice_goes_to_the_terminal(cli):
    rows = frame(negatives=40, positives=12)
    pd.concat([rows, rows]).to_csv("twice.csv", index=False)
    methods = {
        "Fell back": {
            "sampler": {"use": "kmeans-smote", "cluster_balance_threshold": 2.0, "on_failure": "ros"},
            "learner": "cart",
        },
        "Failed": {"use": "sklearn.neighbors.KNeighborsClassifier", "n_neighbors": 999},
        "Margins": "linear-svm",
    }
    imbal.run(config(methods, datasets=[{"path": "twice.csv"}], metrics=["auc", "brier"]), jobs=1)
    printed = cli("table", "results", "--format", "latex")
    for finding in (
        "copies of each other",
        "fell back to ros",
        "Failed failed on twice",
        "Expected n",
        "no probabilities",
    ):
        assert finding in printed.stdout
    for advice in ("copies split", "Error", "Give the method"):
        assert advice not in printed.stdout
        assert advice in printed.stderr


def places_of_the_points(source):
    """How far from the left each number's decimal point is set, in points, by the number's decimals."""
    marked = re.sub(r"(?<=\d)\.(\d+)(?=[^\n]*\\\\$)", r"\\point{\1}.\1", source, flags=re.MULTILINE)
    point = r"\newcommand{\point}[1]{\pdfsavepos\write-1{point #1 at \the\pdflastxpos}}"
    compile_latex(marked, preamble=point)
    found = re.findall(r"point (\d+) at (\d+)", Path("t.log").read_text())
    return {decimals: int(place) / 2**16 for decimals, place in found}


def test_numbers_are_aligned_on_the_point():
    first = [Box("0.125", best=True), Box("-12.5", marks=("1", "↑")), Box("<0.001"), Box("1,300.25")]
    second = [Box("0.61 ± 0.02"), Box("10.62 ± 12.03", marks=("1",)), Box("3.6"), Box("-0.63 ± 0.04", best=True)]
    rows = [[Box("M"), *figures] for figures in zip(first, second, strict=True)]
    places = places_of_the_points(latex([Table("T", boxes("Name", "A", "B"), rows, footnotes={"1": "Noted."})]))
    assert [places[decimals] for decimals in ("125", "5", "001")] == pytest.approx([places["25"]] * 3, abs=0.5)
    assert [places[decimals] for decimals in ("61", "62", "63")] == pytest.approx([places["6"]] * 3, abs=0.5)


def test_a_minus_sign_is_real_and_a_hyphen_stays_one():
    rows = [boxes("ecoli-0-1_vs_2", "-0.5", "[-0.25, -0.75]")]
    source = latex([Table("T", boxes("Data set", "A", "B"), rows, "Its mean is -0.4, with p < 0.001.")])
    assert re.findall(r"\$-\$([\d.]+)", source) == ["0.5", "0.25", "0.75", "0.4"]
    assert "ecoli-0-1" in source


def test_a_rule_parts_the_blocks_of_a_table():
    rows = [boxes(learner, sampler, 1) for learner in ("kNN", "SVM") for sampler in ("None", "SMOTE")]
    lines = latex([Table("T", boxes("Learner", "Sampler", "A"), rows, stubs=2)]).splitlines()
    assert [below.split()[0] for line, below in pairwise(lines) if line == r"\midrule"] == ["kNN", "SVM"]


def test_each_note_stands_once_and_a_later_table_says_where():
    def table(title, own):
        return Table(title, boxes("A"), [[Box("1", marks=("1",))]], sentences("Shared.", own), {"1": "Fell back."})

    first, second = FLOAT.findall(latex([table("One", "First.")], [table("Two", "Second.")]))
    assert "Shared. First." in first and "Fell back." in first
    assert "Shared" not in second and "Fell back" not in second
    assert r"Second. See also the notes to Table~\ref{tab:one}." in second
    assert r"\textsuperscript{1}See Table~\ref{tab:one}." in second


def test_the_tests_have_one_format_for_p_and_those_within_many_data_sets_wait_for_detail(cli):
    words = ("stats", invented_results(METHODS[:3], DATASETS[:6]), "--baseline", METHODS[0])
    brief = cli(*words).stdout
    assert {len(decimals) for decimals in re.findall(r"\bp [=<] \d\.(\d+)", brief)} == {3}
    assert "t-test" not in brief and "--detail" in brief
    assert cli(*words, "--detail").stdout.count("resampled t-test") == 6
    assert len(FLOAT.findall(cli(*words, "--format", "latex").stdout)) == 1
