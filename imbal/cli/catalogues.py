"""The commands about what imbal offers: list, fetch and init."""

from pathlib import Path

import click

from imbal.cli import options
from imbal.cli.terminal import say, show
from imbal.errors import InputError, counted, suggest


@click.command("list")
@click.argument("what", type=click.Choice(["methods", "samplers", "learners", "datasets", "metrics", "configs"]))
def list_(what: str) -> None:
    """List what a config can name."""
    from imbal.cli.listings import listing_of

    show(listing_of(what))


@click.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@click.option("--without", metavar="SET", multiple=True, help="Leave out this set of a suite. Repeatable.")
@options.data_dir
def fetch(names: tuple[str, ...], without: tuple[str, ...], data_dir: Path | None) -> None:
    """Download data sets, optional ones too.

    NAME is a data set or a suite of `imbal list datasets`, or an OpenML id.
    """
    from imbal.datasets.catalogue import DATASETS, SUITES, members
    from imbal.datasets.loading import load_rows
    from imbal.datasets.spec import DatasetSpec

    known, store = [*SUITES, *DATASETS], options.store_at(data_dir)
    if unknown := [name for name in names if name not in known and not name.isdecimal()]:
        raise InputError(f"there is no data set '{unknown[0]}'. {suggest(unknown[0], known)}")
    written = [options.validated(DatasetSpec, {"use" if name in known else "openml": name}) for name in names]
    specs = [spec for entry in written for spec in members(entry)]
    for name in without:
        kept = [spec for spec in specs if name not in (spec.label, spec.label.partition("/")[2])]
        if len(kept) == len(specs):
            raise InputError(f"there is no set '{name}' to do without. {suggest(name, (s.label for s in specs))}")
        specs = kept
    for spec in specs:
        try:
            data = load_rows(spec, Path(), store)
        except InputError as error:
            raise InputError(f"{spec.use or spec.openml}: {error}") from error
        say(f"{spec.use or spec.openml} is ready: {counted(len(data.own_rows), 'row')}.")


@click.command()
@click.argument("name", metavar="[CONFIG-NAME]", default="quickstart")
def init(name: str) -> None:
    """Copy a shipped config here, to edit. By default, the quick start."""
    from imbal.config.shipped import shipped_configs

    shipped, stem = shipped_configs(), name.removesuffix(".yaml")
    if stem not in shipped:
        raise InputError(f"there is no shipped config '{name}'. {suggest(name, shipped)}")
    path = Path(f"{stem}.yaml")
    if path.exists():
        raise InputError(f"{path} exists already. Move it away first.")
    path.write_bytes(shipped[stem].read_bytes())
    say(f"Wrote {path}. Edit it, and then: imbal run {path}")
