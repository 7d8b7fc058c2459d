"""The commands that read results: table, stats, verify and report. The last also reads a saved model."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from imbal.cli import options
from imbal.cli.models import PICKLE, read
from imbal.cli.terminal import say, show, show_json

if TYPE_CHECKING:
    from imbal.results.run import Run
    from imbal.tables.blocks import Block
    from imbal.tables.runs.run_tables import Style
    from imbal.tables.runs.significance import Tests, TestsOfTable

Names = tuple[str, ...]
WIDEST = 120  # characters in a line of a plain table
TEXT_FORMATS = ("plain", "markdown", "rst", "grid", "orgtbl")
results = click.argument("path", type=options.PATH)
by_option = click.option(
    "--by",
    metavar="AXIS",
    help="Take each learner, sampler or value of a condition apart, or group the data sets by a fact such as ratio.",
)
against_option = click.option(
    "--against",
    metavar="FACT",
    multiple=True,
    help="Set each method's score, or its gain over --baseline, against a fact such as n3. Repeatable.",
)


def print_sections(sections: Sequence[Sequence["Block"]], form: str, widest: int | None = None) -> None:
    """Print sections of blocks in a format. Each keeps its own footnotes."""
    if form == "latex":
        _print_latex(sections)
        return
    for number, blocks in enumerate(sections):
        if number:
            click.echo()
        show(list(blocks), widest, form, opens_document=number == 0)


def _print_latex(sections: Sequence[Sequence["Block"]]) -> None:
    """Print the findings for a manuscript, and give its author the advice in the terminal."""
    from imbal.tables import formats
    from imbal.tables.formats.for_readers import without_advice

    for_readers = [without_advice(list(blocks)) for blocks in sections]
    click.echo(formats.latex(*(blocks for blocks, _ in for_readers)))
    for advice in dict.fromkeys(text for _, cut in for_readers for text in cut):
        say(advice)


def print_tables(runs: Sequence["Run"], style: "Style", form: str = "plain") -> None:
    from imbal.tables.runs.reading_order import table_sections

    print_sections(table_sections(runs, style), form, WIDEST)


def _chosen(path: Path, style: "Style", by: str | None) -> list["Run"]:
    """The runs at the path that have something to show, each taken apart along the axis `by`."""
    from imbal.analysis.summaries.own_metrics import with_own_metrics
    from imbal.analysis.summaries.selection import facets
    from imbal.results.run import read_runs

    runs = with_own_metrics(read_runs(path), style.metrics)
    return style.among(facets(runs, by, style.selection))


@click.command()
@results
@click.option("--table", "tables", metavar="NAME", multiple=True, help="Only this declared table. Repeatable.")
@options.together(
    options.selection, by_option, against_option, options.format_of(*TEXT_FORMATS, "latex", "csv", "json")
)
@click.option("--digits", type=click.IntRange(0, 12), help="Decimal places.  [default: 3]")
@click.option("--sd/--no-sd", default=None, help="Show or leave out the sd over the splits.")
@click.option("--rows", type=click.Choice(["methods", "datasets"]), help="What a row is.")
@click.option("--detail", is_flag=True, help="Add the config's further tables, and all notes on the data.")
def table(
    path: Path,
    tables: Names,
    metrics: Names,
    methods: Names,
    datasets: Names,
    baseline: str | None,
    by: str | None,
    against: Names,
    form: str,
    digits: int | None,
    sd: bool | None,
    rows: str | None,
    detail: bool,
) -> None:
    """Print the tables of an experiment, or of a folder of them.

    These are the tables that its config declares, if any. --metric gives a table of methods × data sets, for
    any metric, also for one that the config did not name.
    """
    from imbal.analysis.summaries.selection import Selection
    from imbal.tables.runs import as_data
    from imbal.tables.runs.run_tables import Style

    style = Style(
        metrics=metrics,
        selection=Selection(methods, datasets),
        tables=tables,
        digits=digits,
        sd=sd,
        rows=rows,
        baseline=baseline,
        against=against,
        detail=detail,
        for_print=form == "latex",
    )
    runs = _chosen(path, style, by)
    if form == "csv":
        click.echo(as_data.as_csv(runs, style))
    elif form == "json":
        click.echo(as_data.as_json(runs, style))
    else:
        print_tables(runs, style, form)


def _tests_of_runs(path: Path, style: "Style", by: str | None, rope: float | None) -> Sequence["Tests | TestsOfTable"]:
    from imbal.analysis.significance.across_datasets import ROPE
    from imbal.analysis.summaries.summary import Summary, chosen_metrics
    from imbal.tables.runs.significance import Tests

    return [
        Tests.of(Summary.of(run, metric, style.selection), style.baseline, ROPE if rope is None else rope)
        for run in _chosen(path, style, by)
        for metric in chosen_metrics(run, style.metrics)
    ]


def _tests_of_table(path: Path, style: "Style", rope: float | None, lower_is_better: bool) -> "TestsOfTable":
    from imbal.analysis.significance.across_datasets import ROPE
    from imbal.analysis.significance.published_table import measure_named, read_table
    from imbal.tables.runs.significance import TestsOfTable

    measure = measure_named(next(iter(style.metrics), None), lower_is_better)
    published = read_table(path, measure, style.selection, style.baseline)
    usual_rope = 100 * ROPE if published.is_in_percent else ROPE
    return TestsOfTable(published, style.baseline, usual_rope if rope is None else rope)


@click.command()
@options.together(results, options.selection, by_option, options.format_of(*TEXT_FORMATS, "latex", "json"))
@click.option(
    "--rope",
    type=click.FloatRange(0, 1e9),
    help="The Bayesian test takes a smaller difference as none.  [default: 0.01, or 1 for a file in percent]",
)
@click.option("--lower-is-better", is_flag=True, help="For a file of errors, times or ranks.")
@click.option("--detail", is_flag=True, help="Add the tests within each data set, also where there are six or more.")
def stats(
    path: Path,
    metrics: Names,
    methods: Names,
    datasets: Names,
    baseline: str | None,
    by: str | None,
    form: str,
    rope: float | None,
    lower_is_better: bool,
    detail: bool,
) -> None:
    """Test which differences between methods are significant.

    PATH is a results folder, or a file such as a paper's table in CSV. The file has a row per data set, with its
    name first, and a column per method. --metric then says what its figures are.
    """
    from imbal.analysis.summaries.selection import Selection
    from imbal.messages.progress import working
    from imbal.tables.runs.run_tables import Style
    from imbal.tables.runs.significance_for_print import sections_for_print

    style = Style(metrics, Selection(methods, datasets), baseline=baseline)
    is_a_table = not path.is_dir() and (path.exists() or bool(path.suffix))
    if is_a_table and (by or len(metrics) > 1):
        raise click.UsageError("a file holds one table, so it takes no --by, and one --metric at most.")
    if lower_is_better and not is_a_table:
        raise click.UsageError("--lower-is-better is for a file. A results folder knows the direction of its metrics.")
    tests = (
        [_tests_of_table(path, style, rope, lower_is_better)] if is_a_table else _tests_of_runs(path, style, by, rope)
    )
    sections = []
    with working("Testing", len(tests)) as advance:
        for test in tests:
            sections.append(test.blocks(detail or form == "json"))  # which works the tests out, and keeps them
            advance()
    if form == "json":
        show_json([test.described() for test in tests])
    else:
        print_sections(sections_for_print(tests, detail) if form == "latex" else sections, form)


@click.command()
@options.together(results, options.format_of(*TEXT_FORMATS, "json"))
@click.option("--detail", is_flag=True, help="List every finding, what could settle it, and each claim with its test.")
def verify(path: Path, form: str, detail: bool) -> None:
    """Judge the claims that a config lists for its paper, and say what held.

    A claim that fails is a finding. The exit code is 1 only if a verdict differs from the one that the
    config records for the same data.
    """
    from imbal.analysis.papers.verdicts import described
    from imbal.results.run import read_runs
    from imbal.tables.verdicts.findings import changed_lines
    from imbal.tables.verdicts.overview import papers_of, verdict_sections

    papers = papers_of(read_runs(path))
    if form == "json":
        show_json([record for paper in papers for record in described(paper.judgements)])
    else:
        is_overview = not detail and any(paper.headlines for paper in papers)
        sections = verdict_sections(papers, detail, as_table=form != "plain")
        print_sections(sections, form, WIDEST if is_overview else None)
    changed = sum(len(changed_lines(paper.findings)) for paper in papers)
    if changed:
        say(f"Verdicts that differ from those recorded for the same data: {changed}.")
        sys.exit(1)


@click.command()
@results
@click.option(
    "--output", "-o", type=options.PATH, help="The page, or a .tex file.  [default: PATH/report.html, or MODEL.html]"
)
@options.together(options.selection, by_option, against_option)
@click.option(
    "--width",
    type=click.IntRange(60, 300),
    metavar="MM",
    help="Draw the figures for print, so many millimetres wide.  [default: for a screen, or 84 for a .tex file]",
)
@click.option("--detail", is_flag=True, help="Add confusion matrices, the times of sweeps, and every Bayesian plot.")
@PICKLE
def report(
    path: Path,
    output: Path | None,
    metrics: Names,
    methods: Names,
    datasets: Names,
    baseline: str | None,
    by: str | None,
    against: Names,
    width: int | None,
    detail: bool,
    pickle: bool,
) -> None:
    """Write one HTML page, and its figures as PDF and PNG. An earlier report and its figures are replaced.

    With --output NAME.tex, it writes the tables, tests and figures as floats for a manuscript.

    If PATH is a saved model, the page is for a reviewer: its data, goal, promise and constraints, and what drives it.
    """
    if path.is_file() or path.suffix == ".imbal":
        is_tex = output is not None and output.suffix.lower() == ".tex"
        if is_tex or any([metrics, methods, datasets, baseline, by, against, width, detail]):
            raise click.UsageError("a model's report is one HTML page, and takes only --output and --pickle.")
        _report_on_model(path, output or path.with_suffix(".html"), pickle)
        return
    from imbal.analysis.summaries.selection import Selection
    from imbal.report.manuscript import write_manuscript
    from imbal.report.page import write_report
    from imbal.tables.runs.run_tables import Style

    output = output or path / "report.html"
    style = Style(metrics, Selection(methods, datasets), baseline=baseline, against=against, detail=detail)
    runs = _chosen(path, style, by)
    inches = width / 25.4 if width else None
    if output.suffix.lower() == ".tex":
        figures, advice = write_manuscript(runs, output, style, inches)
        for line in advice:
            say(line)
    else:
        figures = write_report(runs, output, style, inches)
    say(f"Wrote {output}, and its figures in {figures}.")


def _report_on_model(path: Path, output: Path, pickle: bool) -> None:
    from imbal.report.model_page import write_model_report

    write_model_report(path.name, *read(path, pickle, only_to_score=True), output)
    say(f"Wrote {output}.")
