"""Verdicts on claims, in words and as a table."""

from collections.abc import Sequence

from imbal.analysis.verdicts import OUTCOMES, Judgement, findings
from imbal.results.run import Run
from imbal.tables.blocks import Block, Heading, Items, Table, boxes, sentences
from imbal.tables.run_tables import title_of


def counts_of(judgements: Sequence[Judgement]) -> str:
    papers = _tally([judgement for judgement in judgements if not judgement.own_question])
    own = _tally([judgement for judgement in judgements if judgement.own_question])
    return sentences(papers and f"Claims: {papers}.", own and f"Our own questions: {own}.")


def _tally(judgements: Sequence[Judgement]) -> str:
    counts = findings(judgements)
    return ", ".join(f"{counts[outcome]} {outcome}" for outcome in OUTCOMES if counts[outcome])


def _verdict(judgement: Judgement) -> str:
    return judgement.verdict + (f" (CHANGED: {judgement.recorded} is on record)" if judgement.changed else "")


def _claim(judgement: Judgement, judgements: Sequence[Judgement]) -> str:
    shares = judgement.finding and sum(other.finding == judgement.finding for other in judgements) > 1
    asker = "Our question:" if judgement.own_question else None
    return sentences(asker, judgement.says, f"[{judgement.finding}]" if shares else None)


def verdict_table(judgements: Sequence[Judgement]) -> Table:
    rows = [boxes(_claim(j, judgements), j.published.text, j.ours.text, _verdict(j), j.basis) for j in judgements]
    return Table("", boxes("Claim", "Published", "Ours", "Verdict", "Basis"), rows, _on_findings(judgements))


def _on_findings(judgements: Sequence[Judgement]) -> str:
    if findings(judgements).total() == len(judgements):
        return ""
    return "Claims with the same [name] count once, and as inconclusive if their verdicts disagree."


def verdict_blocks(run: Run, judgements: Sequence[Judgement], as_table: bool) -> list[Block]:
    heading = Heading(title_of(run))
    if not judgements:
        return [heading, "Its config lists no claims."]
    new = sum(judgement.recorded is None for judgement in judgements)
    summary = sentences(counts_of(judgements), f"Verdicts without a record for this data: {new}." if new else None)
    opening: list[Block] = [heading, run.config.paper or "", summary, *run.config.remarks]
    if as_table:
        return [*opening, verdict_table(judgements)]
    lines = [
        f"{_verdict(j)}: {_claim(j, judgements)} Published: {j.published.text}. Ours: {j.ours.text} ({j.basis})."
        for j in judgements
    ]
    return [*opening, Items(lines), _on_findings(judgements)]
