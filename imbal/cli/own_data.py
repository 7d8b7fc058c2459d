"""The commands for one file of your own: compare, fit and predict."""

import csv
import io
import logging
import shlex
from pathlib import Path
from typing import Any

import click

from imbal import processes
from imbal.cli import options
from imbal.cli.running import finish
from imbal.cli.terminal import say, show

log = logging.getLogger(__name__)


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


@click.command()
@click.argument("config")
@click.option("--method", metavar="LABEL", required=True, help="The method's label in the config.")
@click.option("--dataset", metavar="NAME", help="Needed if the config has several.")
@click.option("--output", "-o", type=options.PATH, metavar="MODEL", required=True)
@options.data_dir
def fit(config: str, method: str, dataset: str | None, output: Path, data_dir: Path | None) -> None:
    """Fit one method on a whole data set, and save it.

    The model holds the preprocessing and the threshold too. It contains a pickle, so loading it can run
    code: share and load only models that you trust.
    """
    from imbal.experiment.config import load_config
    from imbal.experiment.models import fit_model, refuse_to_replace

    refuse_to_replace(output)
    model = fit_model(load_config(config), method, dataset, options.store_at(data_dir))
    for note in model.about["notes"]:
        log.warning("%s.", note)
    model.save(output)
    say("Fitted {label} on {rows:,} rows of {dataset}. The positive class is '{positive}'.".format(**model.about))
    say(f"Wrote {output}.")


@click.command()
@click.argument("model", type=options.PATH)
@click.argument("file", type=options.PATH)
@click.option("--output", "-o", type=options.PATH, help="The CSV file.  [default: standard output]")
@options.reading
def predict(model: Path, file: Path, output: Path | None, **about_the_file: Any) -> None:
    """Score each row of a file with a saved model.

    Writes CSV: the prediction, and a score from 0 to 1 that rises with the evidence for the positive class.
    Loading a model can run code: use only model files that you trust.
    """
    from imbal.datasets.spec import FileOptions
    from imbal.experiment.models import Model
    from imbal.results.folder import write_atomically

    if output and output.resolve() in (file.resolve(), model.resolve()):
        raise click.UsageError(f"--output would overwrite {output}. Name another file.")
    labels, scores = Model.load(model).predict(file, options.validated(FileOptions, options.given(about_the_file)))
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [("prediction", "score"), *zip(labels, scores.tolist(), strict=True)]
    )
    if output:
        output.parent.mkdir(parents=True, exist_ok=True)
        write_atomically({output: text.getvalue().encode()})
        say(f"Wrote {len(labels):,} predictions to {output}.")
    else:
        click.echo(text.getvalue(), nl=False, color=True)  # or click would strip escapes out of the labels
