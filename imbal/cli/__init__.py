"""The command line: parse, call, print. Commands import what they need, so that --help is instant."""

import click

from imbal import __version__
from imbal.cli import (
    catalogues,
    comparing,
    describing,
    exporting,
    fold_predictions,
    models,
    monitoring,
    reporting,
    resampling,
    running,
)
from imbal.cli.terminal import CommandGroup


@click.group(cls=CommandGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="imbal", message="%(prog)s %(version)s")
def main() -> None:
    """Run and report experiments in class-imbalanced classification.

    Start with `imbal run quickstart`, or with `imbal compare FILE` for your own data.

    Exit 0: done. 1: a cell failed or a check did not hold. 2: bad input or missing data.
    """


for command in (
    *(running.run, reporting.table, reporting.stats, reporting.verify, reporting.report),
    *(fold_predictions.predictions, exporting.export, resampling.resample),
    *(describing.describe, comparing.compare, models.fit, models.predict, monitoring.evaluate, monitoring.decide),
    *(catalogues.list_, catalogues.fetch, catalogues.init),
):
    main.add_command(command)
