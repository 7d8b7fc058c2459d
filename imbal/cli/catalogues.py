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
    from imbal.report.listings import listing_of

    show(listing_of(what))


@click.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@options.data_dir
def fetch(names: tuple[str, ...], data_dir: Path | None) -> None:
    """Download data sets, optional ones too.

    NAME is one of `imbal list datasets`, or an OpenML id.
    """
    from imbal.datasets.catalogue import DATASETS
    from imbal.datasets.loading import load_rows
    from imbal.datasets.spec import DatasetSpec

    for name in names:
        if name not in DATASETS and not name.isdecimal():
            raise InputError(f"there is no data set '{name}'. {suggest(name, DATASETS)}")
    for name in names:
        spec = options.validated(DatasetSpec, {"use" if name in DATASETS else "openml": name})
        try:
            data = load_rows(spec, Path(), options.store_at(data_dir))
        except InputError as error:
            raise InputError(f"{name}: {error}") from error
        say(f"{name} is ready: {counted(len(data.y), 'row')}.")


@click.command()
@click.argument("name", metavar="[CONFIG-NAME]", default="quickstart")
def init(name: str) -> None:
    """Copy a shipped config here, to edit. By default, the quick start."""
    from imbal.experiment.shipped import shipped_configs

    shipped, stem = shipped_configs(), name.removesuffix(".yaml")
    if stem not in shipped:
        raise InputError(f"there is no shipped config '{name}'. {suggest(name, shipped)}")
    path = Path(f"{stem}.yaml")
    if path.exists():
        raise InputError(f"{path} exists already. Move it away first.")
    path.write_bytes(shipped[stem].read_bytes())
    say(f"Wrote {path}. Edit it, and then: imbal run {path}")
