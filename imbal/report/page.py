"""The report: one HTML page that needs no other file."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from imbal.analysis.papers.verdicts import Judgement
from imbal.analysis.summaries.grid import declared_figures
from imbal.analysis.summaries.summary import Summary, ranking_metrics
from imbal.messages.progress import working
from imbal.report.files import ReportFiles
from imbal.report.gallery import MOST_METHODS_DRAWN, Gallery
from imbal.report.opening import Opening
from imbal.report.pictures import Picture, PictureCollection
from imbal.report.significance import posterior_plots, rank_diagrams
from imbal.report.templates import template
from imbal.results.run import Run
from imbal.system.output_files import OutputKind
from imbal.tables.blocks import Block, footnotes_of
from imbal.tables.runs.run_tables import RunTables, Style, title_of
from imbal.tables.runs.significance import Tests
from imbal.tables.verdicts.findings import counts_of, verdict_table
from imbal.tables.verdicts.overview import overview_blocks, papers_of

END_OF_TITLE = "· imbal report</title>".encode()
LEADERS_DRAWN = 4  # of a comparison, in one picture
LONGEST_HEAD = 100_000  # bytes before that


def _is_a_report(path: Path) -> bool:
    with path.open("rb") as file:
        return END_OF_TITLE in file.read(LONGEST_HEAD)


REPORT = OutputKind("imbal report", recognises=_is_a_report, mend="Choose another --output.")


def write_report(runs: Sequence[Run], output: Path, style: Style, print_width: float | None = None) -> Path:
    """Write the page and its figures, and return the folder of those."""
    files = ReportFiles(REPORT, output, f"{output.stem}-figures")
    sections = []
    with working("Making tables and tests", len(runs)) as advance:
        papers = papers_of(runs)
        for paper in papers:
            for run, judgements in paper.judged.items():
                collection = files.collection(run.folder.path.resolve().name, run)
                sections.append(_section(run, style, collection, judgements))
                advance()
    files.write(
        runs, lambda: template("page.html").render(overview=overview_blocks(papers), sections=sections), print_width
    )
    return files.figures


def _section(
    run: Run, style: Style, collection: PictureCollection, judgements: Sequence[Judgement]
) -> dict[str, object]:
    """All that the template shows of one run."""
    shown_before = {picture.stem for picture in collection.pictures}  # with another part of the run

    def new(blocks: Iterable[Block | Picture]) -> list[Block | Picture]:
        return [block for block in blocks if not (isinstance(block, Picture) and block.stem in shown_before)]

    opening = None if run.facet else Opening.of(run, collection)
    selection = style.selection
    if opening and not selection.methods:
        selection = replace(selection, methods=list(run.methods))
    on_all_datasets = replace(selection, datasets=())  # --dataset only chooses which get pictures of their own
    tables = RunTables(run, replace(style, selection=on_all_datasets, detail=True, for_print=True))
    blocks = tables.blocks(with_pointers=False)
    gallery = Gallery(run, selection, collection, LEADERS_DRAWN if opening else MOST_METHODS_DRAWN, style.detail)
    metrics = ranking_metrics(run, style.metrics)
    tests = [Tests.of(Summary.of(run, metric, on_all_datasets), style.baseline) for metric in metrics]
    swept_metrics = [] if declared_figures(run) else metrics
    return {
        "name": run.name,
        "paper": run.config.paper,
        "title": title_of(run),
        "opening": opening,
        "conclusions": [(test.summary.title, sentence) for test in tests for sentence in test.conclusions()],
        "tally": counts_of(judgements),
        "verdicts": verdict_table(judgements),
        "failed": int(sum(run.failed[rows].sum() for rows in run.positions.values())),
        "tables": blocks,
        "figures": new(gallery.declared()) + list(gallery.correlations(style, metrics)),
        "ranks": [
            (test.summary.title, _pictures_of_tests(test, collection, style.detail), test.across_blocks())
            for test in tests
            if test.across
        ],
        "sweeps": [picture for metric in swept_metrics for picture in gallery.sweeps(metric)],
        "conditions": [picture for metric in metrics for picture in gallery.conditions(metric)],
        "datasets": {name: new(_of_dataset(name, tables, gallery)) for name in gallery.datasets_drawn},
        "undrawn": len(gallery.datasets) - len(gallery.datasets_drawn),
        "times": [gallery.fit_times()],
        "views": new([gallery.views()]),
        "notes": footnotes_of(blocks),
        "run": run.record,
        "resolved": json.dumps(run.config.as_data(), ensure_ascii=False, indent=1),
    }


def _pictures_of_tests(tests: Tests, collection: PictureCollection, detail: bool) -> list[Picture]:
    return [rank_diagrams([tests], collection), posterior_plots([tests], collection, detail)]


def _of_dataset(dataset: str, tables: RunTables, gallery: Gallery) -> list[Block | Picture]:
    """The data set's pictures, after each class's recall if it has more than two."""
    shown: list[Block | Picture] = []
    has_more_classes = len(tables.run.datasets[dataset].classes) > 2
    if has_more_classes and "class_recall" not in tables.names:
        shown.append(tables.counts.recalls(dataset))
    return shown + list(gallery.of_dataset(dataset, tables.names))
