"""The commands that read results: table, stats, verify and report."""

import json
import sys
from pathlib import Path
from typing import Any

import click

from imbal.cli import options
from imbal.cli.terminal import say, show

Names = tuple[str, ...]
results = click.argument("path", type=options.PATH)


def _print(sections: list[list[Any]], form: str) -> None:
    """Each section keeps its own footnotes."""
    from imbal.report import formats

    for number, blocks in enumerate(sections):
        click.echo("\n" * bool(number), nl=False)
        if form == "plain":
            show(blocks)
        else:
            click.echo(formats.markdown(blocks) if form == "markdown" else formats.latex(blocks))


@click.command()
@options.together(results, options.selection, options.format_of("plain", "markdown", "latex", "csv", "json"))
@click.option("--digits", type=click.IntRange(0, 12), default=3, show_default=True, help="Decimal places.")
@click.option("--rows", type=click.Choice(["methods", "datasets"]), help="What a row is.  [default: methods]")
def table(
    path: Path, metrics: Names, methods: Names, datasets: Names, baseline: str | None, form: str, **layout: Any
) -> None:
    """Print the tables of an experiment, or of a folder of them."""
    from imbal.analysis.summary import Selection
    from imbal.report import records
    from imbal.report.tables import Style, Tables
    from imbal.results.run import read_runs

    style = Style(metrics, Selection(methods, datasets), baseline=baseline, **layout)
    chosen = [Tables(experiment, style) for experiment in style.selection.among(read_runs(path), baseline)]
    if form in ("csv", "json"):
        click.echo(records.as_csv(chosen) if form == "csv" else records.as_json(chosen))
    else:
        _print([tables.blocks() for tables in chosen], form)


@click.command()
@options.together(results, options.selection, options.format_of("plain", "json"))
def stats(path: Path, metrics: Names, methods: Names, datasets: Names, baseline: str | None, form: str) -> None:
    """Test which differences between methods are significant."""
    from imbal.analysis.summary import Selection, Summary, chosen_metrics
    from imbal.report.conclusions import Tests
    from imbal.results.run import read_runs

    selection = Selection(methods, datasets)
    tests = [
        Tests.of(Summary.of(experiment, metric, selection), baseline)
        for experiment in selection.among(read_runs(path), baseline)
        for metric in chosen_metrics(experiment, metrics)
    ]
    if form == "json":
        click.echo(json.dumps([test.described() for test in tests], ensure_ascii=False, indent=1))
    else:
        _print([test.blocks() for test in tests], form)


@click.command()
@options.together(results, options.format_of("plain", "markdown", "json"))
def verify(path: Path, form: str) -> None:
    """Judge the claims that a config lists for its paper.

    A claim that fails is a finding. The exit code is 1 only if a verdict differs from the one that the
    config records for the same data.
    """
    from imbal.analysis.claims import judge
    from imbal.report.conclusions import verdict_blocks
    from imbal.results.run import read_runs

    judged = [(experiment, judge(experiment)) for experiment in read_runs(path)]
    if form == "json":
        described = [{"experiment": e.name} | vars(j) for e, judgements in judged for j in judgements]
        click.echo(json.dumps(described, ensure_ascii=False, indent=1))
    else:
        _print([verdict_blocks(*pair, as_table=form == "markdown") for pair in judged], form)
    if changed := sum(judgement.changed for _, judgements in judged for judgement in judgements):
        say(f"Verdicts that differ from those recorded for the same data: {changed}.")
        sys.exit(1)


@click.command()
@results
@click.option("--output", "-o", type=options.PATH, help="The page.  [default: PATH/report.html]")
def report(path: Path, output: Path | None) -> None:
    """Write one HTML page, and its figures as PDF and PNG."""
    from imbal.report.page import write_report
    from imbal.results.run import read_runs

    output = output or path / "report.html"
    figures = write_report(read_runs(path), output)
    say(f"Wrote {output}, and its figures in {figures}.")
