"""The commands for a model that is in use: evaluate and decide."""

import sys
from pathlib import Path
from typing import Any

import click

from imbal.cli import options
from imbal.cli.models import PICKLE, read, refuse_to_overwrite, save, warn
from imbal.cli.terminal import show, show_json

WIDEST = 160
labelled_file = options.together(
    click.option("--target", metavar="COLUMN", help="The class column.  [default: as in training]"),
    click.option("--group", metavar="COLUMN", help="Rows of one group are not independent.  [default: as in training]"),
    click.option(
        "--row-weight", metavar="COLUMN", help="How many real rows each stands for.  [default: as in training]"
    ),
)


@click.command(cls=options.NewRowsCommand)
@click.argument("models", metavar="MODEL...", type=options.PATH, nargs=-1, required=True)
@click.argument("file", type=options.PATH)
@click.option("--by", metavar="COLUMN", help="Also give the figures of each segment or, of dates, each period.")
@click.option("--base-rate", type=float, metavar="RATE", help="The positive class's true share, if FILE was thinned.")
@options.format_of("plain", "markdown", "json")
@PICKLE
@labelled_file
def evaluate(models: tuple[Path, ...], file: Path, by: str | None, form: str, pickle: bool, **file_keys: Any) -> None:
    """Score saved models on a file, and test its columns for drift.

    Gives each model's figures beside those promised at its fit, its gains and its calibration. Further models are
    tested against the first. Exits 1 if a model's goal is clearly broken. A file without labels gives the drift alone.
    """
    from imbal.models.monitoring import evaluation
    from imbal.models.monitoring.labelled_rows import LabelledOptions
    from imbal.tables.evaluation import evaluation_blocks, evaluation_records

    if len(models) > 1 and str(file) == "-":
        raise click.UsageError("standard input can be read for one model only. Save it to a file.")
    if len(set(models)) < len(models):
        raise click.UsageError("a model is named twice. Name each once.")
    reading = options.validated(LabelledOptions, file_keys)
    loaded = {str(path): read(path, pickle, only_to_score=True) for path in models}
    evaluations, tests = evaluation.evaluate(loaded, file, reading, by)
    warn(dict.fromkeys(text for each in evaluations.values() for text in each.other_warnings))
    if form == "json":
        show_json(evaluation_records(evaluations, tests))
    else:
        show(evaluation_blocks(evaluations, tests, by), WIDEST, form)
    sys.exit(1 if any(each.is_broken for each in evaluations.values()) else 0)


@click.command(cls=options.NewRowsCommand)
@click.argument("model", type=options.PATH)
@options.goals
@click.option("--threshold", type=float, metavar="T", help="Flag the rows whose score is above this.")
@click.option("--base-rate", type=float, metavar="RATE", help="Make the scores probabilities at this positive share.")
@click.option("--on", type=options.PATH, metavar="FILE", help="Labelled rows.  [default: the model's held-out scores]")
@click.option("--output", "-o", type=options.PATH, metavar="NEW", required=True)
@PICKLE
@labelled_file
def decide(
    model: Path,
    threshold: float | None,
    base_rate: float | None,
    on: Path | None,
    output: Path,
    pickle: bool,
    **file_keys: Any,
) -> None:
    """Give a saved model a new goal, threshold or base rate, with no new fit.

    If the goal cannot be relied on, nothing is written, and the exit code is 1.
    """
    from imbal.deciding.goal_options import goal_to_decide_by
    from imbal.messages.option_hints import flag_of
    from imbal.models.model import Model
    from imbal.models.monitoring.labelled_rows import LabelledOptions
    from imbal.models.redeciding import redecide
    from imbal.models.storage.archive import MODEL_FILE

    goals = options.taken_goals(file_keys)
    goal = goal_to_decide_by(goals, threshold, base_rate, spelled=flag_of)
    reading = options.validated(LabelledOptions, file_keys)
    refuse_to_overwrite(output, [model, *filter(None, [on])])
    MODEL_FILE.check(output)
    save(Model(*redecide(*read(model, pickle), goal, base_rate, on, reading)), output)
