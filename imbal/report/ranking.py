"""One data set's methods, best first: what `imbal compare` prints."""

from imbal.analysis.statistics import ALPHA
from imbal.analysis.summary import Summary
from imbal.analysis.within import within
from imbal.report.blocks import Block, Box, Table, boxes
from imbal.report.sections import RunTables, Style
from imbal.results.run import Run


def ranking(experiment: Run, metric: str) -> list[Block]:
    tables = RunTables(experiment, Style(rows="methods"))
    [dataset], summary = tables.datasets, Summary.of(experiment, metric)
    test, ranks = within(summary, dataset), summary.ranks(dataset)
    standing = {gap.method: "behind" if gap.p_holm < ALPHA else "too close to call" for gap in test.gaps}
    columns = [{row[0].text: row[1] for row in table.rows} for table in tables.own_tables()]
    rows = [
        [
            Box(method, marks=columns[0][method].marks),
            columns[0][method]._replace(marks=()),
            *(column[method]._replace(text=column[method].text.split(" ±")[0], marks=()) for column in columns[1:]),
            Box("leader" if method == test.reference else standing.get(method, "–")),
        ]
        for method in sorted(tables.methods, key=lambda method: ranks.get(method, len(ranks) + 1))
    ]
    header = boxes("Method", *(Summary.of(experiment, name).title for name in tables.names), "Standing")
    legend = "Means over the folds. {best} marks a column's best."
    table = Table(f"Ranked by {summary.title}", header, rows, legend, tables.footnotes.texts)
    return [*tables.about_the_data(), table, f"{test.conclusion} {test.why}".strip()]
