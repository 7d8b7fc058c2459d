"""imbal export"""

from pathlib import Path

import click

from imbal.cli import models, options
from imbal.cli.terminal import say
from imbal.errors import InputError, listing


@click.command()
@click.argument("path", type=options.PATH, metavar="MODEL|RESULTS")
@click.option("--output", "-o", type=options.PATH, metavar="MODEL.onnx|BUNDLE.zip", required=True)
@click.option("--with-data", is_flag=True, help="Bundle your own data files, and all that shows their rows.")
@click.option("--with-predictions", is_flag=True, help="Bundle the class and the scores of each of your own rows.")
@models.PICKLE
def export(path: Path, output: Path, with_data: bool, with_predictions: bool, pickle: bool) -> None:
    """Write a model as ONNX, or a results folder as a bundle.

    The ONNX file scores raw columns as the model does, in any language and without imbal. It is checked
    against ONNX Runtime before it is written.

    The bundle has all that is needed to compute the results again: the config, your own code, the results,
    imbal itself and pinned requirements. By default it has no row of your own data.
    """
    if not path.exists():
        raise InputError(f"{path} does not exist. Name a model's file, or the folder that `imbal run` wrote.")
    if path.is_dir():
        if output.suffix.lower() == ".onnx":
            raise click.UsageError(f"{path} is a folder, and only a model becomes ONNX. Make one with `imbal fit`.")
        _export_results(path, output, with_data, with_predictions)
    elif with_data or with_predictions or output.suffix.lower() == ".zip":
        raise click.UsageError(f"{path} is a file, and only a results folder becomes a bundle. A model becomes ONNX.")
    else:
        _export_model(path, output, pickle)


def _export_model(path: Path, output: Path, pickle: bool) -> None:
    from imbal.messages.progress import working
    from imbal.models.onnx.exporting import write_onnx
    from imbal.models.onnx.predictors import foreign_class
    from imbal.models.storage.archive import PickleRefused, read_model

    try:
        metadata, fitted = read_model(path, pickle, only_to_score=True)
    except PickleRefused as refusal:
        if refusal.foreign_method:  # so that nobody loads a pickle only to be refused
            raise foreign_class(f"in {refusal.foreign_method}") from None
        raise InputError(f"{refusal} If you trust it, add --pickle.") from None
    with working("Exporting"):
        gap, warnings = write_onnx(output, metadata, fitted)
    models.warn(warnings)
    say(f"Wrote {output}. On made-up rows, ONNX Runtime gave imbal's classes, and its scores to within {gap:.2g}.")


def _export_results(path: Path, output: Path, with_data: bool, with_predictions: bool) -> None:
    from imbal.export import bundle
    from imbal.messages.progress import working
    from imbal.results.run import read_runs

    with working("Bundling"):
        written = bundle.export(read_runs(path), output, with_data, with_predictions)
    if written.left_out:
        places = listing(dict.fromkeys(written.left_out))
        if with_data:
            say(f"Optional data that is absent or was not run is not in it ({places}).")
        else:
            say(f"Your own data is not in it ({places}). To include it, add --with-data.")
    say(f"Wrote {output}. Its README.md has the commands that print the tables and compute the scores again.")
