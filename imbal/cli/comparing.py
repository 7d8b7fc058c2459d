"""imbal compare"""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from imbal import processes
from imbal.cli import options
from imbal.cli.models import save
from imbal.cli.running import finish
from imbal.cli.terminal import say, show

if TYPE_CHECKING:
    from imbal.compare.run import Compared

WIDEST = 120


@click.command()
@click.argument("file", type=options.PATH)
@click.option("--target", metavar="COLUMN", help="The class column.  [default: the format's own, else the last]")
@click.option("--positive", metavar="LABEL", multiple=True, help="The class to find.  [default: the rarer]")
@click.option("--text", metavar="COLUMN", help="Classify by the words of this column.")
@click.option("--drop", metavar="COLUMN", multiple=True, help="Leave this column out. Repeatable.")
@click.option("--categorical", metavar="COLUMN", multiple=True, help="Read this column as categories.")
@click.option("--group", metavar="COLUMN", help="Keep each group's rows on one side of every split.")
@click.option("--time", metavar="COLUMN", help="Train on earlier rows, and test on later ones. Or row-order.")
@click.option("--test", metavar="FILE", help="Test on this file, in place of folds.")
@options.reading
@click.option("--folds", type=click.IntRange(2), default=5, show_default=True)
@click.option("--repeats", type=click.IntRange(1), help="Of the folds.  [default: 3 on small data, else 1]")
@click.option("--metric", metavar="NAME", help="What to rank by, without a goal.  [default: f1]")
@click.option("--cost", metavar="N", multiple=True, help="A miss costs N false alarms. Or CLASS=N, repeatable.")
@click.option("--min-precision", type=float, metavar="P", help="Catch most, with this share of the flags right.")
@click.option("--min-recall", type=float, metavar="R", help="Catch this share, with the fewest false alarms.")
@click.option("--budget", type=float, metavar="SHARE", help="Catch most, flagging at most this share of the rows.")
@click.option("--save", "model", type=options.PATH, metavar="MODEL", help="Fit the recommended method, and save it.")
@options.together(options.out, options.jobs)
def compare(
    file: Path,
    folds: int,
    repeats: int | None,
    metric: str | None,
    cost: tuple[str, ...],
    min_precision: float | None,
    min_recall: float | None,
    budget: float | None,
    model: Path | None,
    out: Path,
    jobs: int | None,
    **about_the_file: Any,
) -> None:
    """Rank a panel of methods on one file, and recommend one.

    FILE is CSV, Excel, Parquet, ARFF, KEEL, LIBSVM, npz, or a folder of texts per class.
    A COLUMN is a name, or a number from 1. No config is needed.

    A goal is one of --cost, --min-precision, --min-recall and --budget. Every method is tuned to it.
    """
    processes.warm_up()
    from imbal.compare.goal import aim_of
    from imbal.compare.planning import plan_comparison
    from imbal.compare.run import run_comparison
    from imbal.datasets.spec import DatasetSpec
    from imbal.experiment.runner import Options
    from imbal.models.archive import refuse_to_replace

    goals = {"cost": _costs(cost), "min_precision": min_precision, "min_recall": min_recall, "budget": budget}
    aim, how = aim_of(metric, goals, as_flags=True), Options(jobs)
    entry = {"path": str(file)} | options.given(about_the_file)
    options.validated(DatasetSpec, entry)
    if model:
        refuse_to_replace(model)
    compared = run_comparison(plan_comparison(entry, aim, folds, repeats), aim, out, how)
    _show(compared)
    if compared.advice.recommended and model:
        fitted = compared.fit(None, jobs)
        save(fitted, model, already_told=tuple(filter(compared.has_told, fitted._about.notes)))
    elif compared.advice.recommended:
        config = shlex.quote(compared.plan.config.document.name)
        label = shlex.quote(compared.advice.recommended.method)
        say(f"To save it: imbal fit {config} --method {label} --output model.imbal")
    finish(compared.advice.run)


def _costs(given: tuple[str, ...]) -> float | dict[str, float] | None:
    """One number, or one for each class that is named."""
    costs: dict[str, float] = {}
    for text in given:
        name, _, number = text.rpartition("=")
        if name in costs or (not name and len(given) > 1):
            raise click.UsageError("--cost takes one number, or else CLASS=N once for each class.")
        try:
            costs[name] = float(number)
        except ValueError:
            raise click.UsageError(f"--cost must be a number or CLASS=N, not '{text}'.") from None
    return costs.get("", costs or None)


def _show(compared: "Compared") -> None:
    """The warnings were told before the work began, and are not told again."""
    from imbal.compare.ranking import ranking

    show([ranking(compared.advice)], WIDEST)
    if recommendation := compared.recommendation:
        click.echo()
        show(recommendation.paragraphs(), WIDEST)
