"""The commands that make and use a model: fit and predict."""

import logging
import sys
import warnings
from collections.abc import Collection, Generator, Iterable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from imbal.cli import options
from imbal.cli.prompt import with_answered_config
from imbal.cli.terminal import say
from imbal.errors import InputError, counted

if TYPE_CHECKING:
    from imbal.models.fitted_model import FittedModel, ModelMetadata
    from imbal.models.model import Model

PICKLE = click.option(
    "--pickle/--no-pickle", help="Load a model that holds a pickle, which can run any code.  [default: no]"
)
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
    from imbal.models.fitting import fit_model
    from imbal.models.storage.archive import MODEL_FILE

    MODEL_FILE.check(output)
    store = options.store_at(data_dir)
    model = with_answered_config(
        load_config(config), lambda read, load: fit_model(read, method, dataset, store, jobs, load), for_a_model=True
    )
    save(model, output)


def save(model: "Model", output: Path, already_told: Collection[str] = ()) -> None:
    """Save a model, and tell the user what it is and what it holds."""
    warn(note for note in model.notes if note not in already_told)
    with warnings.catch_warnings(record=True, action="always") as caught:
        model.save(output)
    warn(str(warning.message) for warning in caught or ())
    say(model.summary)
    say(f"Wrote {output}.")


@click.command(cls=options.NewRowsCommand)
@click.argument("model", type=options.PATH)
@click.argument("file", type=options.PATH)
@click.option("--output", "-o", type=options.PATH, help="A .csv, .tsv or .parquet file.  [default: standard output]")
@click.option("--keep", metavar="COLUMN", multiple=True, help="Carry this column through. Repeatable.")
@click.option(
    "--reasons", metavar="N|all", default="0", help="Give the N columns that raised a score most, or all effects."
)
@click.option("--top", metavar="SHARE|COUNT", help="Flag just so many of the rows, from the highest score: 0.05 or 40.")
@click.option("--per", metavar="COLUMN", help="Flag the top rows within each of its values or, of dates, each day.")
@click.option("--strict", is_flag=True, help="Exit 1 if there is any warning about the rows.")
@PICKLE
def predict(
    model: Path,
    file: Path,
    output: Path | None,
    keep: tuple[str, ...],
    reasons: str,
    top: str | None,
    per: str | None,
    strict: bool,
    pickle: bool,
    **file_keys: Any,
) -> None:
    """Score each row of a file with a saved model.

    Writes the prediction, and a score from 0 to 1 for the positive class, or one for each of more classes.
    Warns when the rows differ much from those of training. FILE may be -, for standard input.
    """
    from imbal.datasets.file_options import FileOptions
    from imbal.messages.progress import working
    from imbal.models.prediction.output_table import PredictionsFile, PredictionTable, as_text, header_of
    from imbal.models.prediction.reasons import Reasons, checked_count
    from imbal.models.prediction.row_groups import RowGroups
    from imbal.models.prediction.scoring import ScoredBlock, Scorer
    from imbal.models.prediction.top_rows import TopRows, share_or_count
    from imbal.tables.formats.escaping import for_spreadsheet

    if per is not None and top is None:
        raise click.UsageError("--per needs --top, which says how many rows of each group to flag.")
    quota = None if top is None else share_or_count(top)
    count = checked_count(int(reasons) if reasons.isdecimal() else reasons, "--reasons")
    reading = options.validated(FileOptions, file_keys)
    target = PredictionsFile(output, for_spreadsheet) if output else None
    if target:
        refuse_to_overwrite(target.path, inputs=[file, model])
        target.check()
    metadata, fitted = read(model, pickle, only_to_score=True)
    groups = None if per is None else RowGroups(per, reading, fitted.schema)
    highest = TopRows(quota, metadata.classes, groups) if quota else None
    scorer = Scorer(metadata, fitted, reading)
    explaining = Reasons(fitted)
    of_reasons = explaining.header(count)
    rows = 0

    def scored_blocks() -> Generator[tuple[PredictionTable, ScoredBlock], None, None]:
        nonlocal rows
        with working("Scoring", unit="rows") as advance:
            for scored in scorer.blocks(file, keep):
                if target and not rows:  # only now are the names of the kept columns known
                    target.check(header_of(scored.rows.kept, metadata.classes, of_reasons))
                found = explaining.columns(scored.rows, scored.scores, count, advance)
                advance(0 if count else len(scored.scores.values))
                rows += len(scored.scores.values)
                yield PredictionTable(scored.rows.kept, metadata.classes, scored.scores, found), scored

    with closing(scored_blocks()) as scored:
        blocks = highest.applied_to(scored) if highest else (block for block, _ in scored)
        if target:
            target.write(blocks)
        else:
            for piece in as_text(blocks, for_spreadsheet):
                click.echo(piece, nl=False)

    warn([*scorer.remarks, *scorer.warnings, *(highest.warnings if highest else ())])
    if highest:
        say(f"{highest.outcome}.")
    if target:
        say(f"Wrote {counted(rows, 'prediction')} to {output}.")
    sys.exit(1 if strict and scorer.warnings else 0)


def read(model: Path, pickle: bool, only_to_score: bool = False) -> tuple["ModelMetadata", "FittedModel"]:
    from imbal.models.storage.archive import PickleRefused, read_model

    try:
        return read_model(model, pickle, only_to_score)
    except PickleRefused as refusal:
        raise InputError(f"{refusal} If you trust it, add --pickle.") from None


def warn(texts: Iterable[str]) -> None:
    for text in texts:
        log.warning("%s.", text.rstrip("."))


def refuse_to_overwrite(output: Path, inputs: list[Path]) -> None:
    if output.is_file() and any(path.exists() and output.samefile(path) for path in inputs):
        raise click.UsageError(f"--output would overwrite {output}. Name another file.")
