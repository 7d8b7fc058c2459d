"""The report: one HTML page that needs no other file."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import jinja2

from imbal.analysis.claims import judge
from imbal.analysis.summary import Summary, chosen_metrics
from imbal.report.blocks import footnotes_of
from imbal.report.conclusions import Tests, across_blocks, tally, verdict_table
from imbal.report.figures.style import house_style
from imbal.report.gallery import Gallery, Picture
from imbal.report.tables import Style, Tables, title_of
from imbal.results.folder import write_atomically
from imbal.results.run import NoPredictions, Run


def write_report(experiments: Sequence[Run], output: Path) -> Path:
    """Write the page, and return the folder of its figures."""
    figures = output.with_name(f"{output.stem}-figures")
    with house_style(json.dumps([[*e.methods, *e.datasets] for e in experiments], ensure_ascii=False)):
        sections = [_section(e, Gallery(e, figures / e.folder.path.resolve().name)) for e in experiments]
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("imbal.report", "."), autoescape=True, undefined=jinja2.StrictUndefined
    )
    templates.filters["kind"] = lambda block: type(block).__name__
    output.parent.mkdir(parents=True, exist_ok=True)
    write_atomically({output: templates.get_template("page.html").render(sections=sections).encode()})
    return figures


def _section(experiment: Run, gallery: Gallery) -> dict[str, Any]:
    tables, judgements = Tables(experiment, Style()), judge(experiment)
    tests = [Tests.of(Summary.of(experiment, metric)) for metric in chosen_metrics(experiment)]
    blocks = tables.blocks()[1:]
    return {
        "name": experiment.name,
        "title": title_of(experiment),
        "conclusions": [(t.summary.title, sentence) for t in tests for sentence in t.conclusions()],
        "tally": tally(judgements),
        "verdicts": verdict_table(judgements),
        "failed": int((experiment.scores["status"] != "ok").sum()),
        "tables": blocks,
        "ranks": [(t.summary.title, *gallery.rank_diagram(t), across_blocks(t.across)) for t in tests if t.across],
        "sweeps": [picture for t in tests for picture in gallery.sweeps(t.summary)],
        "datasets": {name: [*_or_why(gallery.curves(name)), *gallery.confusion(name)] for name in experiment.datasets},
        "times": _or_why(gallery.fit_times()),
        "views": _or_why(gallery.views()),
        "notes": footnotes_of(blocks),
        "run": experiment.record,
        "resolved": json.dumps(experiment.record["config"], ensure_ascii=False, indent=1),
    }


def _or_why(pictures: Iterator[Picture]) -> list[Picture | str]:
    try:
        return list(pictures)
    except NoPredictions as reason:
        return [f"Not drawn. {reason}"]
