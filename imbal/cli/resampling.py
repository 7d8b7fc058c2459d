"""imbal resample"""

from pathlib import Path
from typing import Any

import click

from imbal.cli import options
from imbal.cli.models import warn
from imbal.cli.terminal import say
from imbal.errors import counted


@click.command(cls=options.KeysCommand)
@click.argument("data")
@click.option(
    "--sampler",
    metavar="NAME",
    required=True,
    help="A name of `imbal list samplers`, or as in a config: '{use: smote, ratio: 0.5}'.",
)
@click.option("--output", "-o", type=options.PATH, required=True, help="A .csv, .tsv or .parquet file.")
@click.option("--scale", type=click.Choice(["minmax", "standard"]), help="Scale the features that the sampler sees.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@options.data_dir
def resample(
    data: str, sampler: str, output: Path, scale: Any, seed: int, data_dir: Path | None, **file_keys: Any
) -> None:
    """Write what a sampler makes of a table.

    The rows keep the file's columns and values, and a last column, imbal_new_row, is 1 in those that were added.
    DATA is a file, or a name of `imbal list datasets`. A COLUMN is a name, or a number from 1.
    """
    import yaml

    from imbal.cli.prompt import with_answered_flags
    from imbal.datasets.corpora.named_sets import DATASETS
    from imbal.datasets.spec import DatasetSpec
    from imbal.resampling import FOR_TRAINING_ONLY, build_sampler, resample_table
    from imbal.resampling.output import ResampledFile

    if data == "-":
        raise click.UsageError("resample reads its table twice, so it cannot take standard input. Name a file.")
    origin = "use" if data in DATASETS and not Path(data).is_file() else "path"
    entry = {origin: data} | options.given(file_keys)
    target = ResampledFile(output, options.validated(DatasetSpec, entry))
    try:
        built = build_sampler(yaml.safe_load(sampler))
    except yaml.YAMLError:
        raise click.UsageError("--sampler takes a name, or YAML such as '{use: smote, ratio: 0.5}'.") from None
    store = options.store_at(data_dir)
    table = with_answered_flags(entry, lambda keys: resample_table(DatasetSpec(**keys), built, store, seed, scale))
    target.write(table)
    warn(table.warnings)
    say(table.summary)
    say(f"Wrote {counted(len(table.rows), 'row')} to {output}. {FOR_TRAINING_ONLY}")
