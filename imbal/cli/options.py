"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from imbal.datasets.store import Store

PATH = click.Path(path_type=Path)


def together(*options: Callable) -> Callable:
    def decorate(command: Callable) -> Callable:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def format_of(*choices: str) -> Callable:
    return click.option("--format", "form", type=click.Choice(choices), default="plain", show_default=True)


out = click.option("--out", type=PATH, default="results", show_default=True, help="Results go to OUT/NAME/.")
jobs = click.option("--jobs", "-j", type=int, help="Worker processes.  [default: one per core]")
data_dir = click.option("--data-dir", type=PATH, help="The data folder.  [default: $IMBAL_DATA, else ./data]")
selection = together(
    click.option("--metric", "metrics", metavar="NAME", multiple=True, help="Repeatable.  [default: the config's]"),
    click.option("--method", "methods", metavar="LABEL", multiple=True, help="Only these methods, in this order."),
    click.option("--dataset", "datasets", metavar="NAME", multiple=True, help="Only these data sets, in this order."),
    click.option("--baseline", metavar="LABEL", help="Test every method against this one."),
)
goals = together(
    click.option("--cost", metavar="N", multiple=True, help="A miss costs N false alarms. Or a COLUMN, or CLASS=N."),
    click.option("--min-precision", type=float, metavar="P", help="Catch most, with this share of the flags right."),
    click.option("--min-recall", type=float, metavar="R", help="Catch this share, with the fewest false alarms."),
    click.option("--budget", type=float, metavar="SHARE", help="Catch most, flagging at most this share of the rows."),
)
reading = together(
    click.option("--encoding", metavar="NAME", help="Such as cp1252, utf-16 or gb18030.  [default: utf-8]"),
    click.option("--sep", metavar="CHAR", help="The separator: a character, tab or space."),
    click.option("--decimal", metavar="CHAR", help="The decimal mark: . or ,"),
    click.option("--header", metavar="LINE", help="The header's line number, or none."),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
    click.option("--dates", metavar="FORMAT", help="The form of dates, such as %d/%m/%Y."),
    click.option(
        "--century", type=int, metavar="YEAR", help="The first of the hundred years that two digits stand for."
    ),
    click.option("--missing", metavar="WORD", multiple=True, help="A word that means missing. Repeatable."),
)


def costs_of(given: tuple[str, ...]) -> str | dict[str, str] | None:
    """One number or column, or one for each class that is named."""
    costs: dict[str, str] = {}
    for text in given:
        name, _, price = text.rpartition("=")
        if name in costs or (not name and len(given) > 1):
            raise click.UsageError("--cost takes one number or column, or else CLASS=N once for each class.")
        costs[name] = price
    if "" in costs:
        return costs[""]
    return costs or None


def given(options: dict[str, Any]) -> dict[str, Any]:
    """The options that the user gave, as the keys of a data set's entry."""
    present = {key: value for key, value in options.items() if value not in (None, ())}
    return {key: list(value) if isinstance(value, tuple) else value for key, value in present.items()}


def validated(section: Any, values: dict[str, Any]) -> Any:
    """A section of a config from options, with its errors told as those of the options."""
    from pydantic import ValidationError

    from imbal.sections import complaints

    try:
        return section(**values)
    except ValidationError as errors:
        place, message = complaints(errors, section)[0]
        flag = f"--{str(place[0]).replace('_', '-')}: " if place else ""
        raise click.UsageError(flag + message) from None


def store_at(folder: Path | None, download: bool = True) -> "Store":
    from imbal.cli.progress_bars import with_download_bar
    from imbal.datasets.store import Store

    return Store.at(folder, download=download, progress=with_download_bar)
