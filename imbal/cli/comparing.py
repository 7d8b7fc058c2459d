"""imbal compare"""

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from imbal.cli import options
from imbal.cli.models import save
from imbal.cli.terminal import say, show
from imbal.system import processes

if TYPE_CHECKING:
    from imbal.compare.comparison import Comparison
    from imbal.tables.blocks import Block

WIDEST = 120


@click.command(cls=options.KeysCommand)
@click.argument("file", type=options.PATH)
@click.option("--copies", type=click.Choice(["together", "split"]), help="Of a row.  [default: together]")
@click.option("--delay", type=float, metavar="DAYS", help="With --time: how long a row's class takes to be known.")
@click.option("--folds", type=click.IntRange(2), default=5, show_default=True)
@click.option("--repeats", type=click.IntRange(1), help="Of the folds.  [default: 3 on small data, else 1]")
@click.option(
    "--method", "labels", metavar="LABEL", multiple=True, help="Run this method, in place of the panel. Repeatable."
)
@click.option("--effort", type=click.IntRange(1, 30), default=1, help="Of Blend: about how many times the usual work.")
@click.option("--race/--no-race", default=True, help="On large data, stop the methods that lose on a sample.")
@click.option("--metric", metavar="NAME", help="What to rank by, without a goal.  [default: auprc]")
@options.goals
@click.option("--rare-values", type=click.Choice(["drop", "keep"]), help="Those of under 5 rows.  [default: drop]")
@click.option("--save", "model", type=options.PATH, metavar="MODEL", help="Fit the recommended method, and save it.")
@options.together(options.out, options.jobs)
def compare(
    file: Path,
    folds: int,
    repeats: int | None,
    copies: str | None,
    delay: float | None,
    labels: tuple[str, ...],
    effort: int,
    race: bool,
    metric: str | None,
    rare_values: str | None,
    model: Path | None,
    out: Path,
    jobs: int | None,
    **file_keys: Any,
) -> None:
    """Rank a panel of methods on one file, and recommend one.

    FILE is CSV, Excel, Parquet, ARFF, KEEL, LIBSVM, npz, or a folder of texts per class.
    A COLUMN is a name, or a number from 1. No config is needed.

    A goal is a --cost, a limit (--min-precision, --min-recall or --budget), or both. Every method is tuned to it.
    If no method can be relied on to keep the limit, nothing is saved, and the exit code is 1.
    Without a goal, the methods are ranked by how well they order the rows.
    """
    processes.warm_up()
    from imbal.cli.prompt import with_answered_flags
    from imbal.compare.comparison import run_comparison
    from imbal.compare.planning import plan_comparison
    from imbal.datasets.spec import DatasetSpec
    from imbal.deciding.goal_options import goal_to_rank_by
    from imbal.experiment.runner import Options
    from imbal.messages.option_hints import flag_of
    from imbal.models.storage.archive import MODEL_FILE

    goals = options.taken_goals(file_keys)
    goal = goal_to_rank_by(metric, goals, spelled=flag_of)
    run_options = Options(jobs)
    entry: dict[str, Any] = {"path": str(file)} | options.given(file_keys)
    options.validated(DatasetSpec, entry)
    entry["rare_values"] = rare_values
    if model:
        MODEL_FILE.check(model)
    splitting = {"folds": folds, "repeats": repeats, "copies": copies, "delay": delay}
    plan = with_answered_flags(entry, lambda answered: plan_comparison(answered, goal, splitting, labels, effort))
    comparison = run_comparison(plan, goal, out, run_options, may_race=race and not labels)
    _show(comparison)

    label = comparison.record.recommended
    if label and model:
        save(comparison.fit(label, jobs), model, already_told=comparison.data_warnings)
    elif label:
        config = shlex.quote(str(comparison.config_path))
        say(f"To save it: imbal fit {config} --method {shlex.quote(label)} --output model.imbal")
    elif model:
        say(f"{model} was not written.")
    run = comparison.board.run
    say(f"Results are in {run.folder.path}, where `imbal report` and `imbal stats` tell more.")
    if run.folder.failures.exists():
        say(f"The tracebacks of the methods that failed are in {run.folder.failures}.")
    if label is None or run.failed.any():
        sys.exit(1)


def _show(comparison: "Comparison") -> None:
    """Print the recommendation and the ranking. The warnings were told before the work began."""
    from imbal.compare.ranking import ranking

    board = comparison.board
    blocks: list[Block] = [*comparison.recommendation.paragraphs()] if comparison.recommendation else []
    if board.run.failed.any() or any(map(board.is_reliable, board.methods)):  # or else no method flagged by its scores
        blocks.append(ranking(board, comparison.record.race))
    show(blocks, WIDEST)
