"""imbal export"""

from pathlib import Path

import click

from imbal.cli import options
from imbal.cli.terminal import say
from imbal.errors import listing


@click.command()
@click.argument("path", type=options.PATH)
@click.option("--output", "-o", type=options.PATH, metavar="BUNDLE.zip", required=True)
@click.option("--with-data", is_flag=True, help="Include your own data files, and all that shows their rows.")
@click.option("--with-predictions", is_flag=True, help="Include the class and the scores of each of your own rows.")
def export(path: Path, output: Path, with_data: bool, with_predictions: bool) -> None:
    """Bundle results with all that is needed to compute them again.

    The bundle has the config, your own code, the results, imbal itself and pinned requirements.
    By default it has no row of your own data.
    """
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
