"""The report as one LaTeX file: a float for each table, test and figure of a paper's experiments.

What the config declares stands as it is declared. The user's options choose the tests, and whatever is not declared.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from imbal.analysis.summaries.grid import declared_figures, declared_tables
from imbal.analysis.summaries.selection import Selection
from imbal.analysis.summaries.summary import Summary, ranking_metrics
from imbal.messages.progress import working
from imbal.report.files import ReportFiles
from imbal.report.gallery import Gallery
from imbal.report.pictures import MAKER, Picture
from imbal.report.significance import posterior_plots, rank_diagrams
from imbal.results.run import Run
from imbal.system.output_files import OutputKind
from imbal.tables.blocks import Block
from imbal.tables.formats.as_latex import Floats
from imbal.tables.formats.for_readers import without_advice
from imbal.tables.runs.reading_order import table_sections
from imbal.tables.runs.run_tables import Style
from imbal.tables.runs.significance import Tests
from imbal.tables.runs.significance_for_print import by_metric, sections_for_print

FIRST_LINE = f"% Written by `{MAKER}`, which replaces this file. To keep your edits, remove this line.\n"
MANUSCRIPT = OutputKind(
    "LaTeX file of imbal's",
    recognises=lambda path: path.read_bytes().startswith(FIRST_LINE.encode()),
    mend="Choose another --output.",
)
# In inches.
COLUMN = 84 / 25.4  # the narrowest of the large publishers' columns
WIDEST_COLUMN = 4.0  # a wider figure spans both
PARTS_IN_A_FIGURE = 4


class Written(NamedTuple):
    figures: Path
    advice: list[str]  # for the author, which the file leaves out


def write_manuscript(parts: Sequence[Run], output: Path, style: Style, print_width: float | None) -> Written:
    """Write the floats of these runs, or parts of runs, and their figures."""
    files = ReportFiles(MANUSCRIPT, output, f"{_safe_in_latex(output.stem)}-print")
    width = print_width or COLUMN
    style = replace(style, for_print=True)
    sections: list[list[Block]] = []
    with working("Making tables and tests"):
        for run in dict.fromkeys(part.whole for part in parts):
            own_parts = [part for part in parts if part.whole is run]
            tests = list(_tests(own_parts, style))
            sections += _tables(run, own_parts, style) + sections_for_print(tests, style.detail)
            _name_pictures(run, own_parts, tests, style, files)

    floats = Floats()
    advice: list[str] = []
    for blocks in sections:
        findings, cut = without_advice(blocks)
        floats.add_section(findings)
        advice += cut

    def text() -> str:
        declared = [figure.name for part in parts for figure in declared_figures(part)]
        for picture in files.pictures:
            _add(picture, floats, files, declared, spans_the_page=width > WIDEST_COLUMN)
        return f"{FIRST_LINE}{floats.text}\n"

    files.write(parts, text, width)
    advice += [f"Not drawn: {picture.caption} {picture.why_not}" for picture in files.pictures if picture.why_not]
    return Written(files.figures, list(dict.fromkeys(advice)))


def _tables(run: Run, parts: Sequence[Run], style: Style) -> list[list[Block]]:
    if declared_tables(run):
        asked_for = table_sections(parts, style) if style.against else []
        return table_sections([run], Style(detail=style.detail, for_print=True)) + asked_for
    return table_sections(parts, style)


def _tests(parts: Sequence[Run], style: Style) -> Iterator[Tests]:
    for part in parts:
        for metric in ranking_metrics(part, style.metrics):
            yield Tests.of(Summary.of(part, metric, style.selection), style.baseline)


def _name_pictures(run: Run, parts: Sequence[Run], tests: Sequence[Tests], style: Style, files: ReportFiles) -> None:
    """A picture joins `files` when it is named, so a gallery's generators are only run to their end."""
    folder = _safe_in_latex(run.folder.path.resolve().name)
    collection = files.collection(folder)
    for of_metric in by_metric([test for test in tests if test.across]):
        for start in range(0, len(of_metric), PARTS_IN_A_FIGURE):
            together = of_metric[start : start + PARTS_IN_A_FIGURE]
            rank_diagrams(together, collection)
            posterior_plots(together, collection, style.detail)
    for part in parts:
        gallery = Gallery(part, style.selection, files.collection(folder, part))
        list(gallery.correlations(style, ranking_metrics(part, style.metrics)))
    if declared_figures(run):
        list(Gallery(run, Selection(), collection).declared())
        return
    for part in parts:
        gallery = Gallery(part, style.selection, files.collection(folder, part), detail=style.detail)
        for metric in ranking_metrics(part, style.metrics):
            list(gallery.sweeps(metric))
            list(gallery.conditions(metric))


def _add(picture: Picture, floats: Floats, files: ReportFiles, declared: Sequence[str], spans_the_page: bool) -> None:
    if picture.why_not:
        return
    path = picture.stem.relative_to(files.output.parent)
    caption = picture.caption
    for name in declared:
        caption = caption.removeprefix(f"{name}. ")  # LaTeX numbers a figure, whatever its name
    floats.add_figure(f"{path.as_posix()}.pdf", f"{path.parent.name} {path.name}", caption, spans_the_page)


def _safe_in_latex(name: str) -> str:
    return re.sub(r"[^\w-]+", "-", name)
