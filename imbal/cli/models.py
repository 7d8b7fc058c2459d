"""The commands that make and use a model: fit and predict."""

import logging
import sys
import warnings
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from imbal.cli import options
from imbal.cli.terminal import say
from imbal.errors import InputError, counted

if TYPE_CHECKING:
    from imbal.models.model import Model

log = logging.getLogger(__name__)


@click.command()
@click.argument("config")
@click.option("--method", metavar="LABEL", help="The method's label. Needed if the config has several.")
@click.option("--dataset", metavar="NAME", help="Needed if the config has several.")
@click.option("--output", "-o", type=options.PATH, metavar="MODEL", required=True)
@click.option("--jobs", "-j", type=int, help="Threads, which change no prediction.  [default: one per core]")
@options.data_dir
def fit(
    config: str, method: str | None, dataset: str | None, output: Path, jobs: int | None, data_dir: Path | None
) -> None:
    """Fit one method on a whole data set, and save it.

    The model holds the preprocessing, the calibration and the threshold too. It is plain data, unless the
    method has someone else's class in it, which is pickled.
    """
    from imbal.config import load_config
    from imbal.models.archive import check_model_path
    from imbal.models.making import fit_model

    check_model_path(output)
    model = fit_model(load_config(config), method, dataset, options.store_at(data_dir), jobs)
    save(model, output)


def save(model: "Model", output: Path, already_told: Collection[str] = ()) -> None:
    """Save a model, and tell the user what it is and what it holds."""
    for note in model.notes:
        if note not in already_told:
            log.warning("%s.", note)
    with warnings.catch_warnings(record=True, action="always") as caught:
        model.save(output)
    for warning in caught or ():
        log.warning("%s", warning.message)
    say(model.summary)
    say(f"Wrote {output}.")


@click.command()
@click.argument("model", type=options.PATH)
@click.argument("file", type=options.PATH)
@click.option("--output", "-o", type=options.PATH, help="A .csv, .tsv or .parquet file.  [default: standard output]")
@click.option("--keep", metavar="COLUMN", multiple=True, help="Carry this column through. Repeatable.")
@click.option("--reasons", type=click.IntRange(0, 100), default=0, help="Name the columns that raised a score most.")
@click.option("--strict", is_flag=True, help="Exit 1 if there is any warning about the rows.")
@click.option("--pickle/--no-pickle", help="Load a model that holds a pickle, which can run any code.  [default: no]")
@options.reading
def predict(
    model: Path,
    file: Path,
    output: Path | None,
    keep: tuple[str, ...],
    reasons: int,
    strict: bool,
    pickle: bool,
    **about_the_file: Any,
) -> None:
    """Score each row of a file with a saved model.

    Writes the prediction, and a score from 0 to 1 for the positive class, or one for each of more classes.
    Warns when the rows differ much from those of training.
    """
    from imbal.datasets.file_options import FileOptions
    from imbal.models.archive import PickleRefused, read_model
    from imbal.models.predictions import Predictions, PredictionsFile, header_of
    from imbal.models.reasons import reasons as reasons_for
    from imbal.models.scoring import read_rows, score
    from imbal.progress import working
    from imbal.tables.escaping import for_spreadsheet

    reading = options.validated(FileOptions, options.given(about_the_file))
    target = PredictionsFile(output, for_spreadsheet) if output else None
    if target:
        _refuse_to_overwrite(target.path, inputs=[file, model])
        target.check()
    try:
        about, contents = read_model(model, "trust" if pickle else "refuse")
    except PickleRefused as refusal:
        raise InputError(f"{refusal} If you trust it, add --pickle.") from None

    rows = read_rows(about, contents, file, reading, keep)
    if target:  # only now are the names of the kept columns known
        target.check(header_of(rows.kept, about.classes, reasons))
    with working("Scoring"):
        scored = score(about, contents, rows)
    for warning in [*rows.remarks, *scored.warnings]:
        log.warning("%s.", warning.rstrip("."))
    found = reasons_for(contents, rows.X, scored.scores, reasons) if reasons else []

    predictions = Predictions(rows.kept, about.classes, scored.scores, found, reasons)
    if target:
        target.write(predictions)
        say(f"Wrote {counted(rows.X.shape[0], 'prediction')} to {output}.")
    else:
        for piece in predictions.as_text(for_spreadsheet):
            click.echo(piece, nl=False)
    sys.exit(1 if strict and scored.warnings else 0)


def _refuse_to_overwrite(output: Path, inputs: list[Path]) -> None:
    if output.is_file() and any(path.exists() and output.samefile(path) for path in inputs):
        raise click.UsageError(f"--output would overwrite {output}. Name another file.")
