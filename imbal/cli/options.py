"""Options that several commands share."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from imbal.datasets.corpora.store import Store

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
    click.option(
        "--cost",
        metavar="N",
        multiple=True,
        help="What a miss costs: a number or a COLUMN. A false alarm costs 1, or add fp=N. Of more classes, CLASS=N.",
    ),
    click.option("--min-precision", type=float, metavar="P", help="Catch most, with this share of the flags right."),
    click.option("--min-recall", type=float, metavar="R", help="Catch this share, with the fewest false alarms."),
    click.option("--budget", type=float, metavar="SHARE", help="Catch most, flagging at most this share of the rows."),
)


class KeysCommand(click.Command):
    """A command that has a flag for each key of a data set that declares one.

    The flags are made when they are first needed, so that `imbal --help` does not wait for pydantic.
    """

    for_new_rows = False

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        self.params = [*self._flags_not_yet_made(), *self.params]
        return super().get_params(ctx)

    def _flags_not_yet_made(self) -> Iterator[click.Option]:
        from imbal.datasets.spec import DatasetSpec
        from imbal.messages.option_hints import flag_of
        from imbal.sections import flags_of

        made = {parameter.name for parameter in self.params}
        for key, flag in sorted(flags_of(DatasetSpec).items(), key=lambda item: item[1].is_for_new_rows):
            if key not in made and (flag.is_for_new_rows or not self.for_new_rows):
                is_list = DatasetSpec.model_fields[key].default in ([], {})
                text = flag.help.replace(".", ". Repeatable.", 1) if is_list else flag.help
                yield click.Option([flag_of(key)], metavar=flag.metavar, help=text, multiple=is_list)


class NewRowsCommand(KeysCommand):
    """A command that reads rows for a model, which knows their columns. It has only the flags for reading a file."""

    for_new_rows = True


def taken_goals(options: dict[str, Any]) -> dict[str, Any]:
    """Take the options of `goals` out of those of a command."""
    cost = _costs_of(options.pop("cost"))
    return {"cost": cost} | {name: options.pop(name) for name in ("min_precision", "min_recall", "budget")}


def _costs_of(given: tuple[str, ...]) -> str | dict[str, str] | None:
    """A number or a column for each name. One without a name is the cost of a miss."""
    costs: dict[str, str] = {}
    for text in given:
        name, _, price = text.rpartition("=")
        if (name or "fn") in costs:
            raise click.UsageError("--cost takes each cost once: that of a miss and fp=N, or else CLASS=N.")
        costs[name or "fn"] = price
    if len(given) == 1 and "=" not in given[0]:
        return given[0]
    return costs or None


def given(options: dict[str, Any]) -> dict[str, Any]:
    """The options that the user gave, as the keys of a data set's entry."""
    present = {key: value for key, value in options.items() if value not in (None, ())}
    return {key: list(value) if isinstance(value, tuple) else value for key, value in present.items()}


def validated(section: Any, values: dict[str, Any]) -> Any:
    """A section of a config from the options that were given, with its errors told as those of the options."""
    from pydantic import ValidationError

    from imbal.messages.option_hints import flag_of
    from imbal.sections import violations

    try:
        return section(**given(values))
    except ValidationError as errors:
        place, message = violations(errors, section)[0]
        flag = f"{flag_of(str(place[0]))}: " if place else ""
        raise click.UsageError(flag + message) from None


def store_at(folder: Path | None, download: bool = True) -> "Store":
    from imbal.cli.progress_bars import with_download_bar
    from imbal.datasets.corpora.store import Store

    return Store.at(folder, download=download, progress=with_download_bar)
