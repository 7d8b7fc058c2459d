"""Significance tests and verdicts, in words and tables."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from imbal.analysis.claims import Judgement
from imbal.analysis.significance import ALPHA, Across, Within, across, within
from imbal.analysis.summary import Summary
from imbal.errors import listing
from imbal.report.blocks import Block, Box, Heading, Items, Table, boxes
from imbal.report.tables import title_of
from imbal.results.run import Run

MOST_PAIRS_SHOWN = 30


@dataclass(frozen=True)
class Tests:
    """Every test of one metric in one experiment."""

    summary: Summary
    baseline: str | None
    across: Across | None
    within: list[Within]

    @classmethod
    def of(cls, summary: Summary, baseline: str | None = None) -> "Tests":
        baseline = baseline if baseline in summary.experiment.methods else None
        return cls(
            summary, baseline, across(summary, baseline), [within(summary, d, baseline) for d in summary.datasets]
        )

    def conclusions(self) -> list[str]:
        if self.across:
            return [self.across.conclusion]
        return [f"On {test.dataset}: {test.conclusion or test.why}" for test in self.within]

    def blocks(self) -> list[Block]:
        blocks: list[Block] = [Heading(f"{self.summary.experiment.name}: {self.summary.title}")]
        if self.across:
            blocks += [Heading("Across data sets", 2), *across_blocks(self.across)]
        elif len(self.within) > 1:
            blocks.append("No test across data sets: fewer than two methods are ranked on all of them.")
        if self.across and not self.baseline:
            lines = [boxes(test.dataset, test.test or "–", test.conclusion or test.why) for test in self.within]
            whys = dict.fromkeys(test.why for test in self.within if test.test)
            hint = "For the figures of these tests, give --baseline, or one --dataset."
            table = Table("", boxes("Data set", "Test", "Finding"), lines)
            return [*blocks, Heading("Within each data set", 2), " ".join([*whys, hint]), table]
        return blocks + [block for test in self.within for block in _within_blocks(test)]

    def described(self) -> dict[str, Any]:
        names = {"experiment": self.summary.experiment.name, "metric": self.summary.metric, "baseline": self.baseline}
        return names | {"alpha": ALPHA, "across": _as_data(self.across), "within": _as_data(self.within)}


def _as_data(value: Any) -> Any:
    if isinstance(value, Across | Within):
        value = vars(value)
    elif hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: _as_data(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_as_data, value))
    return None if value == math.inf else value  # JSON has no infinity


def _p(value: float) -> Box:
    return Box(f"{value:.2g}" if value < 0.001 else f"{value:.3f}", best=value < ALPHA)


def across_blocks(test: Across) -> list[Block]:
    friedman = test.friedman
    f = f"Iman–Davenport F = {friedman.f:.2f}" if friedman.f < math.inf else "the orders all agree, exact"
    sentences = [
        f"{test.why} Friedman's chi-square = {friedman.chi2:.2f}; {f}, p = {friedman.p:.3g}.",
        f"So small a table is judged by permutation: p = {friedman.permutation_p:.3g}."
        if friedman.permutation_p
        else "",
        f"Nemenyi's critical difference is {test.critical_difference:.2f}.",
        f"Left out, as derived, failed or not run everywhere: {listing(test.left_out)}." if test.left_out else "",
    ]
    ranks = Table("Mean ranks", boxes("Method", "Rank"), [boxes(m, f"{r:.2f}") for m, r in test.mean_ranks.items()])
    leader, many = next(iter(test.mean_ranks)), len(test.pairs) > max(MOST_PAIRS_SHOWN, len(test.mean_ranks))
    shown = [pair for pair in test.pairs if not many or leader in pair[:2] or pair.p_holm < ALPHA]
    rows = [[*boxes(p.method, p.other, f"{p.wins}/{p.ties}/{p.losses}", f"{p.p:.3g}"), _p(p.p_holm)] for p in shown]
    legend = f"{{best}} marks a significant difference. Holm's correction is for {len(test.pairs)} comparisons."
    legend += " Only the leader's pairs and the significant ones are listed." * (len(shown) < len(test.pairs))
    pairs = Table(
        "Wilcoxon signed-rank tests", boxes("Method", "Against", "Win/tie/loss", "p", "Holm's p"), rows, legend
    )
    return [test.conclusion, " ".join(filter(None, sentences)), ranks, pairs, *filter(None, [test.caution])]


def _within_blocks(test: Within) -> list[Block]:
    heading = Heading(f"Within {test.dataset}", 2)
    if not test.test:
        return [heading, test.why]
    rows = [
        [*boxes(g.method, f"{g.difference:+.4f}", f"[{g.low:+.4f}, {g.high:+.4f}]", f"{g.p:.3g}"), _p(g.p_holm)]
        for g in test.gaps
    ]
    header = boxes("Method", "Difference", "95% interval", "p", "Holm's p")
    table = Table(f"Against {test.reference}: {test.test}", header, rows, "{best} marks a significant difference.")
    return [heading, f"{test.conclusion} {test.why}", table]


def tally(judgements: Sequence[Judgement]) -> str:
    counts = Counter(judgement.verdict for judgement in judgements)
    return ", ".join(f"{number} {verdict}" for verdict, number in counts.most_common())


def verdict_text(judgement: Judgement) -> str:
    return judgement.verdict + (f" (CHANGED: {judgement.recorded} is on record)" if judgement.changed else "")


def verdict_table(judgements: Sequence[Judgement]) -> Table:
    rows = [boxes(j.says, j.published, j.ours, verdict_text(j), j.basis) for j in judgements]
    return Table("", boxes("Claim", "Published", "Ours", "Verdict", "Basis"), rows)


def verdict_blocks(experiment: Run, judgements: Sequence[Judgement], as_table: bool) -> list[Block]:
    heading = Heading(title_of(experiment))
    if not judgements:
        return [heading, "Its config lists no claims."]
    lines = [f"{verdict_text(j)}: {j.says} Published: {j.published}. Ours: {j.ours} ({j.basis})." for j in judgements]
    new = sum(judgement.recorded is None for judgement in judgements)
    summary = f"Claims: {tally(judgements)}." + f" Verdicts without a record for this data: {new}." * bool(new)
    remarks = experiment.record["config"]["remarks"]
    return [heading, summary, *remarks, verdict_table(judgements) if as_table else Items(lines)]
