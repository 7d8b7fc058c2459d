"""The commands that make and use a model: fit and predict."""

import logging
import sys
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
    from imbal.models.archive import refuse_to_replace
    from imbal.models.making import fit_model

    refuse_to_replace(output)
    save(fit_model(load_config(config), method, dataset, options.store_at(data_dir), jobs), output)


def save(model: "Model", output: Path, already_told: tuple[str, ...] = ()) -> None:
    about = model._about
    for note in (note for note in about.notes if note not in already_told):
        log.warning("%s.", note)
    model.save(output)
    task = (
        f"The positive class is '{about.classes[1]}'."
        if len(about.classes) == 2
        else f"It has {len(about.classes)} classes."
    )
    kind = "probabilities" if about.score_kind == "probabilities" else f"{about.score_kind}, not probabilities"
    say(f"Fitted {about.label} on {counted(about.rows, 'row')} of {about.dataset}. {task} Its scores are {kind}.")
    say(f"Wrote {output}.")


@click.command()
@click.argument("model", type=options.PATH)
@click.argument("file", type=options.PATH)
@click.option("--output", "-o", type=options.PATH, help="The CSV file.  [default: standard output]")
@click.option("--keep", metavar="COLUMN", multiple=True, help="Carry this column through. Repeatable.")
@click.option("--reasons", type=click.IntRange(0, 100), default=0, help="Name the columns that raised a score most.")
@click.option("--strict", is_flag=True, help="Exit 1 if there is any warning about the rows.")
@click.option("--no-pickle", is_flag=True, help="Refuse a model that holds a pickle, which can run code.")
@options.reading
def predict(
    model: Path,
    file: Path,
    output: Path | None,
    keep: tuple[str, ...],
    reasons: int,
    strict: bool,
    no_pickle: bool,
    **about_the_file: Any,
) -> None:
    """Score each row of a file with a saved model.

    Writes CSV: the prediction, and a score from 0 to 1 for the positive class, or one for each of more classes.
    Warns when the rows differ much from those of training.
    """
    from imbal.datasets.file_options import FileOptions
    from imbal.models import output as predictions
    from imbal.models.archive import PickleRefused, read_model
    from imbal.models.model import score
    from imbal.models.reasons import reasons as reasons_for
    from imbal.progress import working
    from imbal.tables.escaping import for_spreadsheet

    if output:
        if output.resolve() in (file.resolve(), model.resolve()):
            raise click.UsageError(f"--output would overwrite {output}. Name another file.")
        predictions.refuse_to_replace(output)
    try:
        about, contents = read_model(model, "refuse" if no_pickle else "warn")
    except PickleRefused as refusal:
        raise InputError(f"{refusal} If you trust it, leave out --no-pickle.") from None
    with working("Scoring"):
        scored = score(about, contents, file, options.validated(FileOptions, options.given(about_the_file)), keep)
    for warning in scored.warnings:
        log.warning("%s.", warning.rstrip("."))
    found = reasons_for(contents, scored.X, scored.scores, reasons) if reasons else []
    text = predictions.as_csv(scored, about.classes, [list(map(for_spreadsheet, row)) for row in found], reasons)
    _write(text, output, len(scored.scores.values))
    sys.exit(1 if strict and scored.warnings else 0)


def _write(text: str, output: Path | None, rows: int) -> None:
    from imbal.outputs import write_atomically

    if output is None:
        click.echo(text, nl=False, color=True)  # or click would strip escapes out of the labels
        return
    output.parent.mkdir(parents=True, exist_ok=True)
    write_atomically({output: text.encode(errors="backslashreplace")})
    say(f"Wrote {counted(rows, 'prediction')} to {output}.")
