"""Verdicts on a paper's claims in words: a line for each finding and, on request, the evidence on each claim."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from imbal.analysis.verdicts import OTHER, OUTCOMES, Finding, Judgement, findings
from imbal.errors import counted, listing
from imbal.results.run import Run
from imbal.tables.blocks import Block, Heading, Items, Table, boxes, sentences
from imbal.tables.run_tables import title_of

Judged = Mapping[Run, Sequence[Judgement]]  # the runs of one paper


def counts_of(judgements: Sequence[Judgement]) -> str:
    """Count the findings by their verdicts, the paper's apart from our own."""
    found = findings(judgements)
    papers = _tally([finding for finding in found if not finding.own_question])
    own = _tally([finding for finding in found if finding.own_question])
    return sentences(papers and f"Claims: {papers}.", own and f"Our own questions: {own}.")


def verdict_blocks(judged: Judged, detail: bool, as_table: bool) -> list[Block]:
    """Make the section of one paper. With `detail`, each run's claims follow its findings."""
    first = next(iter(judged))
    heading = Heading(first.config.paper or title_of(first))
    judgements = [judgement for of_run in judged.values() for judgement in of_run]
    if not judgements:
        return [heading, "Its config lists no claims."]
    changed = [_claim_line(judgement) for judgement in judgements if judgement.changed]
    shown = [finding for finding in findings(judgements) if _with_data(finding.judgements)]
    shown.sort(key=lambda finding: (finding.own_question, OUTCOMES.index(finding.verdict)))
    lines = [*changed, *map(_finding_line, shown)]
    blocks: list[Block] = [heading, counts_of(judgements), Items(lines), _on_the_rest(judgements)]
    for run, of_run in judged.items():
        claims = _with_data(of_run)
        if detail and claims:
            evidence = verdict_table(claims) if as_table else Items(list(map(_claim_line, claims)))
            blocks += [Heading(title_of(run), level=2), *run.config.remarks, evidence]
    return blocks


def verdict_table(judgements: Sequence[Judgement]) -> Table:
    """Make a table with a row for each claim that has its data."""
    rows = [
        boxes(_claim(each), each.published.text, each.evidence.ours.text, _verdict(each), each.evidence.basis)
        for each in _with_data(judgements)
    ]
    return Table("", boxes("Claim", "Published", "Ours", "Verdict", "Basis"), rows, _on_absent_data(judgements))


def _tally(found: Sequence[Finding]) -> str:
    counts = Counter(finding.verdict for finding in found)
    return ", ".join(f"{counts[outcome]} {outcome}" for outcome in OUTCOMES if counts[outcome])


def _with_data(judgements: Sequence[Judgement]) -> list[Judgement]:
    return [judgement for judgement in judgements if not judgement.evidence.absent]


def _on_the_rest(judgements: Sequence[Judgement]) -> str:
    new = sum(judgement.recorded is None for judgement in _with_data(judgements))
    return sentences(_on_absent_data(judgements), f"Verdicts without a record for this data: {new}." if new else None)


def _on_absent_data(judgements: Sequence[Judgement]) -> str:
    waiting = [judgement for judgement in judgements if judgement.evidence.absent]
    if not waiting:
        return ""
    datasets = dict.fromkeys(name for judgement in waiting for name in judgement.evidence.absent)
    return f"Not judged, because the data is absent: {counted(len(waiting), 'claim')} on {listing(datasets)}."


def _finding_line(finding: Finding) -> str:
    asker = "Our question:" if finding.own_question else None
    return sentences(f"{finding.verdict}:", asker, _as_sentence(finding.says), _grounds(finding), finding.outlook)


def _grounds(finding: Finding) -> str:
    """Give the verdict of each reading if they differ, and else the figure of the part that suits the finding least."""
    readings_with = defaultdict(list)
    for reading, verdict in finding.readings().items():
        if verdict != OTHER:
            readings_with[verdict].append(reading)
    if len(readings_with) > 1:
        parts = [f"{verdict} with {' and '.join(map(str, readings))}" for verdict, readings in readings_with.items()]
        return f"It is {'; '.join(parts)}."
    claims = _with_data(finding.counting)
    agreeing = [claim for claim in claims if claim.verdict == finding.verdict] or claims
    deciding = min(agreeing, key=lambda claim: (not claim.evidence.hindrance, claim.evidence.ease))
    evidence = deciding.evidence
    if deciding.verdict == OTHER:
        return _as_sentence(f"Reason: {evidence.basis}")
    if evidence.ours.numbers is None:
        return ""
    subject = evidence.pair or "Ours"
    metrics = {claim.metric for claim in claims if not deciding.reading or claim.reading == deciding.reading}
    if evidence.pair and len(metrics) > 1:
        subject += f" on {deciding.metric}"
    reading = f", with {deciding.reading}" if deciding.reading else ""
    return f"{subject}{reading}: {evidence.ours.text}."


def _claim_line(judgement: Judgement) -> str:
    evidence = judgement.evidence
    figures = f"Published: {judgement.published.text}. Ours: {evidence.ours.text} ({evidence.basis})."
    return f"{_verdict(judgement)}: {_claim(judgement)} {figures}"


def _verdict(judgement: Judgement) -> str:
    return judgement.verdict + (f" (CHANGED: {judgement.recorded} is on record)" if judgement.changed else "")


def _claim(judgement: Judgement) -> str:
    asker = "Our question:" if judgement.own_question else None
    return sentences(asker, judgement.says, f"({judgement.reading})" if judgement.reading else None)


def _as_sentence(text: str) -> str:
    return text if text.endswith((".", "?", "!")) else f"{text}."
