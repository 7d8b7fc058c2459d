"""The report: one HTML page that needs no other file."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import jinja2

from imbal import processes
from imbal.analysis.claims import judge
from imbal.analysis.grid import declared
from imbal.analysis.summary import Summary, chosen_metrics, ranks_methods
from imbal.errors import InputError
from imbal.outputs import write_atomically
from imbal.progress import working
from imbal.report.drawing import PICTURES_PER_PROCESS, Album, Picture, draw_all, refuse_to_replace_others
from imbal.report.gallery import Gallery
from imbal.report.opening import Opening
from imbal.results.run import Run
from imbal.tables.blocks import Block, footnotes_of
from imbal.tables.conclusions import Tests
from imbal.tables.reading_order import by_paper
from imbal.tables.sections import RunTables, Style, title_of
from imbal.tables.verdicts import counts_of, verdict_table

SIGNATURE = "· imbal report</title>".encode()


def write_report(runs: Sequence[Run], output: Path, style: Style) -> Path:
    """Write the page, and return the folder of its figures."""
    figures, pictures, sections = output.with_name(f"{output.stem}-figures"), list[Picture](), []
    replaces_a_report = _is_an_earlier_report(output)
    if sum(len(run.datasets) for run in runs) >= PICTURES_PER_PROCESS:
        processes.warm_up()  # for those that will help to draw
    with working("Making tables and tests", len(runs)) as advance:
        for run in (run for group in by_paper(runs) for run in group):
            album = Album(figures / run.folder.path.resolve().name, list(run.facet.values()), pictures)
            opening = None if run.facet else Opening.of(run)
            selection = replace(
                style.selection, methods=style.selection.methods or (opening.methods if opening else ())
            )
            section = _section(run, replace(style, selection=selection, for_print=True), Gallery(run, selection, album))
            sections.append(section | {"opening": opening})
            advance()
    if not replaces_a_report:
        refuse_to_replace_others(pictures)
    output.parent.mkdir(parents=True, exist_ok=True)
    draw_all(pictures, all_text=json.dumps([[run.config, run.datasets] for run in runs], ensure_ascii=False))
    with working("Writing the page"):
        write_atomically({output: _template().render(sections=sections).encode()})
    return figures


def _is_an_earlier_report(output: Path) -> bool:
    """False if there is nothing to lose at that path. Any other file is refused."""
    if not output.exists() or (output.is_file() and not output.stat().st_size):
        return False
    if output.is_file():
        with output.open("rb") as file:
            if SIGNATURE in file.read(100_000):
                return True
    raise InputError(f"{output} exists and is no imbal report, so it was left alone. Choose another --output.")


def _template() -> jinja2.Template:
    loader = jinja2.PackageLoader("imbal.report", ".")
    templates = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    templates.filters["kind"] = lambda block: type(block).__name__
    return templates.get_template("page.html")


def _section(run: Run, style: Style, gallery: Gallery) -> dict[str, object]:
    asked = [name for name in style.metrics if ranks_methods(run, name)]
    metrics = chosen_metrics(run, asked) if asked or not style.metrics else []
    tests = [Tests.of(Summary.of(run, metric, style.selection), style.baseline) for metric in metrics]
    judgements = [] if run.facet else judge(run)
    tables = RunTables(run, style)
    blocks = tables.blocks(with_pointers=False)
    return {
        "name": run.name,
        "paper": run.config.get("paper"),
        "title": title_of(run),
        "conclusions": [(test.summary.title, sentence) for test in tests for sentence in test.conclusions()],
        "tally": counts_of(judgements),
        "verdicts": verdict_table(judgements),
        "failed": int(sum(run.failed[rows].sum() for rows in run.positions.values())),
        "tables": blocks,
        "figures": list(gallery.declared()),
        "ranks": [(t.summary.title, *gallery.rank_diagram(t), t.across_blocks()) for t in tests if t.across],
        "sweeps": [] if declared(run, "figures") else [p for metric in metrics for p in gallery.sweeps(metric)],
        "conditions": [picture for metric in metrics for picture in gallery.conditions(metric)],
        "datasets": {name: _of_dataset(name, tables, gallery) for name in gallery.datasets_drawn},
        "undrawn": len(gallery.datasets) - len(gallery.datasets_drawn),
        "times": [gallery.fit_times()],
        "views": [gallery.views()],
        "notes": footnotes_of(blocks),
        "run": run.record,
        "resolved": json.dumps(run.config, ensure_ascii=False, indent=1),
    }


def _of_dataset(dataset: str, tables: RunTables, gallery: Gallery) -> list[Block | Picture]:
    has_more_classes = len(tables.run.datasets[dataset]["classes"]) > 2
    recalls = [tables.counts.recalls(dataset)] if has_more_classes and "class_recall" not in tables.names else []
    return [*recalls, *gallery.of_dataset(dataset, tables.names)]
