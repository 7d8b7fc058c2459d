"""imbal describe"""

from pathlib import Path
from typing import Any

import click

from imbal.cli import options
from imbal.cli.terminal import show, show_json


@click.command(cls=options.KeysCommand)
@click.argument("data")
@click.option("--shape", metavar="NAME", help="For synthetic: checkerboard, gaussians, clover, paw or subclusters.")
@click.option("--rows", metavar="N", help="For synthetic: its rows.")
@click.option("--ratio", metavar="N", help="For synthetic: majority rows per minority row.")
@click.option("--overlap", metavar="SHARE", help="For synthetic: how far its classes overlap, from 0 to 0.9.")
@options.format_of("plain", "markdown", "json")
@options.data_dir
def describe(data: str, form: str, data_dir: Path | None, **file_keys: Any) -> None:
    """Show how a table is read, and fit nothing.

    Gives each column's kind and role with the reason, the classes, their difficulty, and all that compare and fit
    would ask. DATA is a file, or a name of `imbal list datasets`. A COLUMN is a name, or a number from 1.
    """
    from imbal.datasets.corpora.named_sets import DATASETS
    from imbal.datasets.loading import examine
    from imbal.datasets.spec import DatasetSpec
    from imbal.tables.description import Description, description_blocks

    origin = "use" if data in DATASETS and not Path(data).is_file() else "path"
    spec = options.validated(DatasetSpec, {origin: data} | file_keys)
    description = Description(spec.label, examine(spec, Path(), options.store_at(data_dir), seed=0))
    if form == "json":
        show_json(description.to_dict())
    else:
        show(description_blocks(description), form=form)
