"""What came of each paper, on one screen: a row with its main claim, and then its headline findings."""

from collections.abc import Sequence

from imbal.analysis.papers.claims import judge
from imbal.analysis.papers.verdicts import Finding, Judgement, findings
from imbal.results.run import Run
from imbal.tables.blocks import Block, Heading, Items, Table, boxes
from imbal.tables.runs.reading_order import by_paper
from imbal.tables.runs.run_tables import title_of
from imbal.tables.verdicts.findings import changed_lines, evidence_blocks, finding_lines, tally, verdict_blocks

LEGEND = (
    "Reproduced or not: our 95% interval [in brackets] settles it. Agrees, differs: our figure does, but the interval "
    "leaves it open. Mixed: readings or data sets take both sides. Not comparable: other data. --detail lists all."
)


class Paper:
    """The runs of one paper, with the verdicts on their claims."""

    def __init__(self, runs: Sequence[Run]) -> None:
        self.judged = {run: [] if run.facet else judge(run) for run in runs}
        self.judgements: list[Judgement] = [each for of_run in self.judged.values() for each in of_run]
        self.findings = findings(self.judgements)
        self.overview = runs[0].config.overview
        self.title = runs[0].config.paper or title_of(runs[0])
        self.name = self.overview.name or self.title

    @property
    def headlines(self) -> list[Finding]:
        """The findings of its abstract and conclusion, the main one first."""
        chosen = [finding for finding in self.findings if finding.claim.headline or finding.claim.main]
        return sorted(chosen, key=lambda finding: not finding.claim.main)


def papers_of(runs: Sequence[Run]) -> list[Paper]:
    return [Paper(group) for group in by_paper(runs)]


def overview_blocks(papers: Sequence[Paper]) -> list[Block]:
    """The table of the papers that name headline findings, and those findings."""
    papers = [paper for paper in papers if paper.headlines]
    if not papers:
        return []
    rows = []
    lists: list[Block] = []
    for paper in papers:
        main = paper.headlines[0]
        own = [finding for finding in paper.findings if not finding.claim.own_question]
        rows.append(boxes(paper.name, main.says, main.wording, tally(own)))
        lines = [*changed_lines(paper.findings), *finding_lines(paper.headlines, with_outlook=False)]
        lists.append(Items(lines, title=", ".join(filter(None, [paper.name, paper.overview.data]))))
    return [Table("", boxes("Paper", "Main claim", "Verdict", "All its findings"), rows, LEGEND), *lists]


def verdict_sections(papers: Sequence[Paper], detail: bool, as_table: bool) -> list[list[Block]]:
    """All that `imbal verify` prints. A paper without headline findings has all of its findings listed."""
    sections = [overview_blocks(papers)]
    has_claims = any(paper.judgements for paper in papers)
    for paper in papers:
        if has_claims and not paper.judgements and not detail:
            continue
        if detail or not paper.headlines:
            evidence = evidence_blocks(paper.judged, as_table) if detail else []
            sections.append([Heading(paper.title), *verdict_blocks(paper.judgements), *evidence])
    return [section for section in sections if section]
