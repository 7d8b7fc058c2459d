import pytest
from helpers import compile_latex, invented_results, papers_results

METHODS = [f"Borderline-SMOTE {n} + kNN" for n in range(10)]
DATASETS = [f"ecoli-0-1-3-7_vs_2-{n}" for n in range(44)]


@pytest.mark.parametrize("columns", ["onecolumn", "twocolumn"])
def test_ten_methods_on_44_data_sets_are_one_float_that_fits(cli, columns):
    folder = invented_results(METHODS, DATASETS)
    tables = cli("table", folder, "--metric", "gmean", "--format", "latex", "--baseline", METHODS[0]).stdout
    assert tables.count(r"\label{tab:experiment-g-mean}") == 1 and "continued" not in tables
    assert all(f"\n{row} &" in tables for row in ("Mean", "Mean rank", "Win/tie/loss"))
    assert compile_latex(tables + cli("stats", folder, "--format", "latex").stdout, columns).misfits == []
    assert r"\pm" in tables and r"\pm" not in cli("table", folder, "--format", "latex", "--no-sd").stdout


@pytest.mark.parametrize(("columns", "packages"), [("onecolumn", "booktabs"), ("twocolumn", "booktabs,graphicx")])
def test_the_papers_tables_fit_and_keep_their_numbers(cli, columns, packages):
    pages = compile_latex(cli("table", papers_results(), "--format", "latex").stdout, columns, packages)
    assert pages.misfits == [] and "Table 6: The authors" in pages.text


@pytest.mark.parametrize("rows", ["methods", "datasets"])
def test_a_table_with_long_notes_fits(cli, rows):
    tables = cli(
        "table", papers_results() / "arirf", "--format", "latex", "--baseline", "RUSBoost", "--rows", rows
    ).stdout
    assert compile_latex(tables).misfits == []
