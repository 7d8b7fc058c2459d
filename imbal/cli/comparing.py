"""imbal compare"""

import shlex
from pathlib import Path
from typing import Any

import click

from imbal import processes
from imbal.cli import options
from imbal.cli.running import finish
from imbal.cli.terminal import say, show


@click.command()
@click.argument("file", type=options.PATH)
@click.option("--target", metavar="COLUMN", help="The class column.  [default: the format's own, else the last]")
@click.option("--positive", metavar="LABEL", multiple=True, help="The class to find.  [default: the rarer]")
@click.option("--text", metavar="COLUMN", help="Classify by the words of this column.")
@click.option("--drop", metavar="COLUMN", multiple=True, help="Leave this column out. Repeatable.")
@click.option("--categorical", metavar="COLUMN", multiple=True, help="Read this column as categories.")
@click.option("--group", metavar="COLUMN", help="Keep each group's rows on one side of every split.")
@click.option("--time", metavar="COLUMN", help="Always train on earlier rows and test on later ones.")
@click.option("--test", metavar="FILE", help="Test on this file, in place of folds.")
@options.reading
@click.option("--folds", type=click.IntRange(2), default=5, show_default=True)
@click.option("--metric", metavar="NAME", default="f1", show_default=True, help="What to rank by.")
@options.together(options.out, options.jobs)
def compare(file: Path, folds: int, metric: str, out: Path, jobs: int | None, **about_the_file: Any) -> None:
    """Rank a panel of methods on one file. Needs no config.

    FILE is CSV, Excel, Parquet, ARFF, KEEL, LIBSVM, npz, or a folder of texts per class.
    A COLUMN is a name, or a number from 1.
    """
    processes.warm_up()
    from imbal.datasets.spec import DatasetSpec
    from imbal.experiment.compare import plan_comparison, write_config
    from imbal.experiment.runner import Options, folder_of, run_plan
    from imbal.report.ranking import ranking

    entry = {"path": str(file)} | options.given(about_the_file)
    options.validated(DatasetSpec, entry)
    how, plan = Options(jobs), plan_comparison(entry, folds, metric)
    plan.log_warnings()
    plan, config = write_config(plan, folder_of(plan, out).path)
    experiment = run_plan(plan, out, how)
    show(ranking(experiment, metric))
    say(f"To save a model: imbal fit {shlex.quote(str(config))} --method LABEL --output model.imbal")
    finish(experiment)
