"""imbal predictions"""

from pathlib import Path

import click

from imbal.cli import options
from imbal.cli.terminal import say
from imbal.errors import InputError, counted, listing


@click.command()
@click.argument("results", type=options.PATH)
@click.option("--method", metavar="LABEL", required=True, help="The method's label.")
@click.option("--dataset", metavar="NAME", help="Needed if the method ran on several.")
@click.option("--keep", metavar="COLUMN", multiple=True, help="Add this column of the data file. Repeatable.")
@click.option("--output", "-o", type=options.PATH, help="A .csv, .tsv or .parquet file.  [default: standard output]")
def predictions(results: Path, method: str, dataset: str | None, keep: tuple[str, ...], output: Path | None) -> None:
    """Write what a method said of each test row.

    Each row was scored by the fold that did not train on it. `row` is its number in the data file, from 0.
    """
    from imbal.export.out_of_fold import out_of_fold
    from imbal.models.prediction.output_table import PredictionsFile, as_text
    from imbal.results.run import read_runs
    from imbal.tables.formats.escaping import for_spreadsheet

    target = PredictionsFile(output, for_spreadsheet) if output else None
    if target:
        target.check()
    runs = read_runs(results)
    if len(runs) > 1:
        raise InputError(f"{results} holds {listing(run.name for run in runs)}. Name the folder of one of them.")
    table = out_of_fold(runs[0], method, dataset, keep)
    if target:
        target.write([table])
        say(f"Wrote {counted(len(table.scores.values), 'prediction')} to {output}.")
    else:
        for piece in as_text([table], for_spreadsheet):
            click.echo(piece, nl=False)
