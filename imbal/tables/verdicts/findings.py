"""Verdicts on a paper's claims in words: a line for each finding, and the evidence on each claim."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from imbal.analysis.papers.verdicts import (
    AGREES,
    DIFFERS,
    INCONCLUSIVE,
    MIXED,
    NOT_COMPARABLE,
    WORDINGS,
    Finding,
    Judgement,
    findings,
)
from imbal.errors import counted, listing
from imbal.results.run import Run
from imbal.tables.blocks import Block, Heading, Items, SeenNotes, Table, boxes, sentences
from imbal.tables.runs.run_tables import title_of

SHORT = {AGREES: "agrees", DIFFERS: "differs"}
BY_SIDE = {"for": "agrees", "against": "differs", None: "open"}
PLURAL = {AGREES: "agree", DIFFERS: "differ"}


def counts_of(judgements: Sequence[Judgement]) -> str:
    """Count the findings by their verdicts, the paper's apart from our own."""
    found = findings(judgements)
    papers = tally([finding for finding in found if not finding.claim.own_question], " within noise")
    own = tally([finding for finding in found if finding.claim.own_question], " within noise")
    return sentences(papers and f"Claims: {papers}.", own and f"Our own questions: {own}.")


def tally(found: Sequence[Finding], qualifier: str = "") -> str:
    counts = Counter(finding.wording for finding in found)
    parts = []
    for wording in filter(counts.get, WORDINGS):
        verbs = SHORT if counts[wording] == 1 else PLURAL
        parts.append(f"{counts[wording]} {verbs[wording] + qualifier if wording in verbs else wording}")
    return ", ".join(parts)


def verdict_blocks(judgements: Sequence[Judgement]) -> list[Block]:
    """Count and list all findings of one paper."""
    if not judgements:
        return ["Its config lists no claims."]
    found = findings(judgements)
    shown = [finding for finding in found if _with_data(finding.judgements)]
    shown.sort(key=lambda finding: (finding.claim.own_question, WORDINGS.index(finding.wording)))
    lines = [*changed_lines(found), *finding_lines(shown, with_outlook=True)]
    return [counts_of(judgements), Items(lines), _on_the_rest(judgements)]


def evidence_blocks(judged: Mapping[Run, Sequence[Judgement]], as_table: bool) -> list[Block]:
    """Each run's claims, with their figures and their tests."""
    blocks: list[Block] = []
    told = SeenNotes()
    for run, judgements in judged.items():
        claims = _with_data(judgements)
        if claims:
            evidence = verdict_table(claims) if as_table else Items(list(map(_claim_line, claims)))
            blocks += [Heading(title_of(run), level=2), *told.first_time(run.config.remarks), evidence]
    return blocks


def verdict_table(judgements: Sequence[Judgement]) -> Table:
    """Make a table with a row for each claim that has its data."""
    rows = [
        boxes(_claim(each), each.published.text, each.evidence.ours.text, _verdict(each), each.evidence.basis)
        for each in _with_data(judgements)
    ]
    return Table("", boxes("Claim", "Published", "Ours", "Verdict", "Basis"), rows, _on_absent_data(judgements))


def changed_lines(found: Sequence[Finding]) -> list[str]:
    """A line for each claim and each finding whose verdict is not the one on record."""
    of_claims = [_claim_line(each) for finding in found for each in finding.judgements if each.changed]
    changed = [finding for finding in found if finding.changed]
    return of_claims + [f"{each.verdict} (CHANGED: {each.recorded} is on record): {each.says}" for each in changed]


def finding_lines(found: Sequence[Finding], with_outlook: bool) -> list[str]:
    lines = []
    for finding in found:
        asker = "Our question:" if finding.claim.own_question else None
        outlook = finding.outlook if with_outlook else None
        lines.append(sentences(f"{finding.wording}:", asker, _as_sentence(finding.says), _grounds(finding), outlook))
    return lines


def _with_data(judgements: Sequence[Judgement]) -> list[Judgement]:
    return [judgement for judgement in judgements if not judgement.evidence.absent]


def _on_the_rest(judgements: Sequence[Judgement]) -> str:
    unrecorded = [finding for finding in findings(judgements) if finding.recorded is None]
    new = sum(each.recorded is None for finding in unrecorded for each in _with_data(finding.judgements))
    return sentences(_on_absent_data(judgements), f"Verdicts without a record for this data: {new}." if new else None)


def _on_absent_data(judgements: Sequence[Judgement]) -> str:
    waiting = [judgement for judgement in judgements if judgement.evidence.absent]
    if not waiting:
        return ""
    datasets = dict.fromkeys(name for judgement in waiting for name in judgement.evidence.absent)
    return f"Not judged, because the data is absent: {counted(len(waiting), 'claim')} on {listing(datasets)}."


def _grounds(finding: Finding) -> str:
    """Give the figure of the part that suits the finding least, for each reading if they come out differently."""
    sides = finding.sides()
    if finding.wording == MIXED:
        return _by_reading(finding, {name: BY_SIDE[side] for name, side in sides.items()})
    verdicts = {name: verdict for name, verdict in finding.readings().items() if verdict != NOT_COMPARABLE}
    if len(set(verdicts.values())) > 1:
        by_verdict = {
            name: "within noise" if verdict == INCONCLUSIVE else verdict for name, verdict in verdicts.items()
        }
        return _by_reading(finding, by_verdict)
    claims = _with_data(finding.counting) or finding.counting
    agreeing = [claim for claim in claims if claim.wording == finding.wording] or claims
    deciding = min(agreeing, key=lambda claim: (not claim.evidence.why_undecided, claim.evidence.support))
    evidence = deciding.evidence
    if deciding.verdict == NOT_COMPARABLE:
        return _as_sentence(f"Reason: {evidence.basis}")
    if evidence.ours.numbers is None:
        return ""
    subject = evidence.pair or (f"Ours for {deciding.claim.part}" if deciding.claim.part else "Ours")
    metrics = {claim.metric for claim in claims if not deciding.claim.reading or claim.reading == deciding.reading}
    if evidence.pair and len(metrics) > 1:
        subject += f" on {deciding.metric}"
    reading = f", with {deciding.reading}" if deciding.reading else ""
    return sentences(_on_comparisons(finding, claims), f"{subject}{reading}: {evidence.ours.text}.")


def _on_comparisons(finding: Finding, claims: Sequence[Judgement]) -> str | None:
    """Say how much of an open finding does hold."""
    held = sum(claim.evidence.pairs_held for claim in claims)
    if finding.verdict != INCONCLUSIVE or not held:
        return None
    return f"{held} of {sum(claim.evidence.pairs for claim in claims)} comparisons are reproduced."


def _by_reading(finding: Finding, label_of: Mapping[str | None, str]) -> str:
    """Name the readings under their labels, such as their verdicts."""
    claims = [claim for claim in finding.counting if claim.reading and claim.reading in label_of]
    parts = []
    for label in dict.fromkeys(label_of.values()):
        own = [claim for claim in claims if label_of[claim.reading] == label]
        others = [claim for claim in claims if label_of[claim.reading] != label]
        parts.append(f"With {', '.join(_named_readings(own, others))}: {label}.")
    return " ".join(parts)


def _named_readings(claims: Sequence[Judgement], others: Sequence[Judgement]) -> list[str]:
    """Name the claims' readings, each with its least figure. An aspect that the others lack is name enough."""
    taken = {aspect for other in others for aspect in other.claim.aspects}
    by_name = defaultdict(list)
    for claim in claims:
        own = [aspect for aspect in claim.claim.aspects if aspect not in taken]
        by_name[own[-1] if own else claim.reading].append(claim)
    hardest = {name: min(group, key=lambda claim: claim.evidence.support) for name, group in by_name.items()}
    return [f"{name} ({claim.evidence.ours.brief})" for name, claim in hardest.items()]


def _claim_line(judgement: Judgement) -> str:
    evidence = judgement.evidence
    figures = f"Published: {judgement.published.text}. Ours: {evidence.ours.text} ({evidence.basis})."
    return f"{_verdict(judgement)}: {_claim(judgement)} {figures}"


def _verdict(judgement: Judgement) -> str:
    if judgement.changed:
        return f"{judgement.verdict} (CHANGED: {judgement.recorded} is on record)"
    return judgement.wording


def _claim(judgement: Judgement) -> str:
    claim = judgement.claim
    asker = "Our question:" if claim.own_question else None
    case = "; ".join(filter(None, [claim.part, claim.reading]))
    return sentences(asker, claim.says, f"({case})" if case else None)


def _as_sentence(text: str) -> str:
    return text if text.endswith((".", "?", "!")) else f"{text}."
