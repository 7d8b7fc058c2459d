"""The commands about what imbal offers: list, fetch and init."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from imbal.cli import options
from imbal.cli.terminal import say, show
from imbal.errors import InputError, counted, listing, suggest
from imbal.system.output_files import OutputKind, write_atomically

if TYPE_CHECKING:
    from imbal.datasets.spec import DatasetSpec

CONFIG = OutputKind("config", recognises=None, mend="Move it away first.")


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
    from imbal.datasets.loading import load_rows

    store = options.store_at(data_dir)
    for spec in _datasets_named(names, without):
        try:
            data = load_rows(spec, Path(), store)
        except InputError as error:
            raise InputError(f"{spec.use or spec.openml}: {error}") from error
        say(f"{spec.use or spec.openml} is ready: {counted(len(data.own_rows), 'row')}.")


def _datasets_named(names: tuple[str, ...], without: tuple[str, ...]) -> list["DatasetSpec"]:
    """The data sets of these names, with each suite's sets in its place."""
    from imbal.datasets.corpora.named_sets import DATASETS, SUITES, members
    from imbal.datasets.spec import DatasetSpec

    known = [*SUITES, *DATASETS]
    specs = []
    for name in names:
        if name not in known and not name.isdecimal():
            raise InputError(f"there is no data set '{name}'. {suggest(name, known)}")
        entry = {"use": name} if name in known else {"openml": name}
        specs += members(options.validated(DatasetSpec, entry))
    for name in without:
        kept = [spec for spec in specs if name not in (spec.label, spec.label.partition("/")[2])]
        if len(kept) == len(specs):
            labels = [spec.label for spec in specs]
            raise InputError(f"there is no set '{name}' to do without. {suggest(name, labels)}")
        specs = kept
    return specs


@click.command()
@click.argument("name", metavar="[CONFIG-NAME]", default="quickstart")
def init(name: str) -> None:
    """Copy a shipped config here, to edit. By default, the quick start."""
    from imbal.config.document import read_document
    from imbal.config.including import included_files
    from imbal.config.shipped import shipped_configs

    shipped = shipped_configs()
    stem = name.removesuffix(".yaml")
    if stem not in shipped:
        raise InputError(f"there is no shipped config '{name}'. {suggest(name, shipped)}")
    path = Path(f"{stem}.yaml")
    CONFIG.check(path)
    files = {path: shipped[stem].read_bytes()}
    for included in map(Path, included_files(read_document(shipped[stem]))):
        content = (shipped[stem].parent / included).read_bytes()
        if not included.is_file() or included.read_bytes() != content:  # a paper's configs share some
            CONFIG.check(included)
            files[included] = content
    write_atomically(files)
    say(f"Wrote {listing(files)}. Edit it, and then: imbal run {path}")
