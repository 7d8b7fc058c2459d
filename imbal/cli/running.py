"""imbal run"""

import sys
from pathlib import Path

import click

from imbal.cli import options
from imbal.cli.prompt import with_answered_config
from imbal.cli.reporting import print_tables
from imbal.cli.terminal import say, show
from imbal.errors import counted
from imbal.system import processes


@click.command()
@click.argument("config")
@options.together(options.out, options.jobs, options.data_dir)
@click.option("--cluster", metavar="ADDRESS", help="Run on the Dask cluster at tcp://HOST:PORT.")
@click.option("--timeout", type=float, metavar="SECONDS", help="Fail any cell that takes longer.")
@click.option("--dry-run", is_flag=True, help="Check everything and show the plan. Write nothing.")
@click.option("--fresh", is_flag=True, help="Discard the folder's results first, even those of another experiment.")
@click.option(
    "--merge",
    type=options.PATH,
    metavar="FOLDER",
    multiple=True,
    help="Take finished cells from this results folder, such as a copy of another machine's. Repeatable.",
)
def run(
    config: str,
    out: Path,
    jobs: int | None,
    data_dir: Path | None,
    cluster: str | None,
    timeout: float | None,
    dry_run: bool,
    fresh: bool,
    merge: tuple[Path, ...],
) -> None:
    """Run a config's methods on its data sets.

    CONFIG is a YAML file or a shipped config's name. Running again does only what is missing or changed.
    A config can name Python classes to import, so run only configs that you trust.
    """
    processes.warm_up()
    from imbal.cli.dry_run import plan_blocks
    from imbal.config import load_config
    from imbal.experiment.planning.plan import make_plan
    from imbal.experiment.records.merging import folders_to_merge
    from imbal.experiment.runner import Options, check_folder_of, folder_of, run_plan
    from imbal.tables.runs.run_tables import Style

    how = Options(jobs, cluster, timeout, fresh, merge)
    store = options.store_at(data_dir, download=not dry_run)
    plan = with_answered_config(load_config(config), lambda read, load: make_plan(read, store, load), for_a_model=False)
    plan.log_warnings(of_absent_data=not dry_run)  # the plan lists those itself
    if dry_run:
        check_folder_of(plan, out, how)
        show(plan_blocks(plan, folder_of(plan, out), fresh, folders_to_merge(plan, merge)))
        return
    experiment = run_plan(plan, out, how, in_memory=False)
    print_tables([experiment], Style())
    say(f"Results are in {experiment.folder.path}.")
    failed = int(experiment.failed.sum())
    if failed:
        say(f"{counted(failed, 'cell')} failed: the footnotes say why. The next run tries them again.")
        if experiment.folder.failures.exists():
            say(f"The tracebacks are in {experiment.folder.failures}.")
        sys.exit(1)
