"""What a claim can come to, and how claims add up to findings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from imbal.results.run_record import ClaimRecord

REPRODUCED = "reproduced"
BETTER = "better than published"  # the published figure is missed, on the good side
NOT_REPRODUCED = "not reproduced"
INCONCLUSIVE = "inconclusive"
NOT_COMPARABLE = "not comparable"
# An inconclusive verdict is worded by the side that our figures take.
AGREES = "agrees, within noise"
DIFFERS = "differs, within noise"
MIXED = "mixed"  # the readings of a finding take both sides
WORDINGS = (REPRODUCED, BETTER, AGREES, MIXED, INCONCLUSIVE, DIFFERS, NOT_REPRODUCED, NOT_COMPARABLE)
Side = Literal["for", "against"]
SIDES: dict[str, Side] = {REPRODUCED: "for", BETTER: "for", NOT_REPRODUCED: "against"}
LEANINGS: dict[Side | None, str] = {"for": AGREES, "against": DIFFERS, None: INCONCLUSIVE}


class Figures(NamedTuple):
    """The figures on one side of a claim, as a table prints them and as JSON has them."""

    text: str
    numbers: dict[str, object] | None
    brief: str = "–"  # ours, without its interval


class SampleSize(NamedTuple):
    """A larger experiment, by how many times it has the repeats and the data of this one."""

    repeats: int = 1
    data: int = 1


AS_RUN = SampleSize()
LARGER_SAMPLES = (
    SampleSize(repeats=10),
    SampleSize(data=2),
    SampleSize(data=4),
    SampleSize(data=10),
)  # the cheapest first


class Evidence(NamedTuple):
    """What a run says of one claim."""

    outcome: str
    ours: Figures
    basis: str
    pair: str | None = None  # the two methods whose lead decided it, if there were others
    why_undecided: str | None = None  # a sentence, if something other than a wide interval leaves it inconclusive
    absent: tuple[str, ...] = ()  # its data sets that were not there
    support: float = 0.0  # how well its lead suits the claim, by which the closest part of a finding is found
    pairs: int = 0  # of methods that it compares
    pairs_held: int = 0


@dataclass(frozen=True)
class Judgement:
    """One claim with its verdict."""

    experiment: str
    claim: ClaimRecord
    metric: str  # its title
    published: Figures
    evidence: Evidence
    foreseen: dict[SampleSize, str]  # the verdict of each larger experiment, if its means were to stay as they are
    leans: Side | None  # by our figures without their intervals, if it is inconclusive and has any
    is_on_recorded_data: bool

    @property
    def reading(self) -> str | None:
        return self.claim.reading

    @property
    def recorded(self) -> str | None:
        """The verdict on record, if it was reached on the same data."""
        return self.claim.verdict if self.is_on_recorded_data else None

    @property
    def side(self) -> Side | None:
        return SIDES.get(self.verdict, self.leans)

    @property
    def wording(self) -> str:
        return LEANINGS[self.leans] if self.verdict == INCONCLUSIVE else self.verdict

    @property
    def verdict(self) -> str:
        return self.evidence.outcome

    @property
    def changed(self) -> bool:
        return self.recorded not in (None, self.verdict)


@dataclass(frozen=True)
class Finding:
    """One statement of a paper. Its claims are parts that must all hold, under one reading of it or under several."""

    judgements: list[Judgement]

    @property
    def says(self) -> str:
        return self.claim.says if len(self.judgements) == 1 else self.claim.finding or self.claim.says

    @property
    def claim(self) -> ClaimRecord:
        """The first, which has the keys that speak for the whole finding."""
        return self.judgements[0].claim

    @property
    def recorded(self) -> str | None:
        is_on_recorded_data = all(judgement.is_on_recorded_data for judgement in self.judgements)
        return self.claim.finding_verdict if is_on_recorded_data else None

    @property
    def changed(self) -> bool:
        return self.recorded not in (None, self.verdict)

    @property
    def leans(self) -> Side | None:
        """The side that all of its readings take, if it is inconclusive."""
        sides = set(self.sides().values())
        return sides.pop() if self.verdict == INCONCLUSIVE and len(sides) == 1 else None

    @property
    def wording(self) -> str:
        if self.verdict != INCONCLUSIVE:
            return self.verdict
        return MIXED if {"for", "against"} <= set(self.sides().values()) else LEANINGS[self.leans]

    def sides(self) -> dict[str | None, Side | None]:
        """Give the side of each reading. One part against it decides, and one without figures leaves it open."""
        sides: dict[str | None, Side | None] = {}
        for name, verdict in self.readings().items():
            if verdict == NOT_COMPARABLE:
                continue
            of_parts = {part.side for part in self._parts_of(name) if part.verdict != NOT_COMPARABLE}
            if "against" in of_parts:
                sides[name] = "against"
            else:
                sides[name] = None if None in of_parts else "for"
        return sides

    def _parts_of(self, reading: str | None) -> list[Judgement]:
        return [judgement for judgement in self.counting if judgement.reading in (reading, None)]

    @property
    def verdict(self) -> str:
        return of_all_readings(self.readings().values())

    @property
    def counting(self) -> list[Judgement]:
        """The claims that its verdict rests on. Those on stand-ins give way once another reading can be judged."""
        proper = [judgement for judgement in self.judgements if not judgement.claim.stand_in]
        is_judged = any(judgement.reading and judgement.verdict != NOT_COMPARABLE for judgement in proper)
        return proper if is_judged else self.judgements

    @property
    def awaits_data(self) -> bool:
        """Tell whether stand-ins take the place of data that is absent."""
        has_stand_ins = any(judgement.claim.stand_in for judgement in self.counting)
        return has_stand_ins and any(
            judgement.evidence.absent and not judgement.claim.stand_in for judgement in self.counting
        )

    def readings(self, size: SampleSize = AS_RUN) -> dict[str | None, str]:
        """Give the verdict under each reading. A claim that names no reading is a part of each."""
        names: list[str | None] = [judgement.reading for judgement in self.counting if judgement.reading]
        verdicts = {}
        for name in names or [None]:
            verdicts[name] = of_all_parts(part.foreseen.get(size, part.verdict) for part in self._parts_of(name))
        return verdicts

    @property
    def outlook(self) -> str | None:
        """A sentence on whether more data could settle it, if it is inconclusive."""
        if self.verdict != INCONCLUSIVE:
            return None
        if self.awaits_data:
            return "The absent data could settle it."
        unsure = [judgement for judgement in self.counting if judgement.verdict == INCONCLUSIVE]
        units = "data sets" if any(judgement.claim.across for judgement in unsure[:1]) else "rows"
        for size in LARGER_SAMPLES:
            if of_all_readings(self.readings(size).values()) == INCONCLUSIVE:
                continue
            if size.repeats > 1:
                return "More repeats could settle it."
            return f"About {size.data} times the {units} could settle it."
        settled = set(self.readings(LARGER_SAMPLES[-1]).values()) - {INCONCLUSIVE}
        if of_all_readings(settled) == INCONCLUSIVE:
            return "More data cannot settle it: the readings point different ways."
        hindrances = [judgement.evidence.why_undecided for judgement in unsure if judgement.evidence.why_undecided]
        if hindrances:
            return hindrances[0]
        return f"Even {LARGER_SAMPLES[-1].data} times the {units} would not settle it."


def of_all_parts(outcomes: Iterable[str]) -> str:
    """Give the verdict on a whole. It holds if all its parts hold, and fails if one fails."""
    found = set(outcomes)
    return next(
        outcome for outcome in (NOT_REPRODUCED, INCONCLUSIVE, NOT_COMPARABLE, BETTER, REPRODUCED) if outcome in found
    )


def of_all_readings(outcomes: Iterable[str]) -> str:
    """Give the verdict on several readings of one statement. They settle it if those that can be judged agree."""
    judged = set(outcomes) - {NOT_COMPARABLE}
    if len(judged) > 1:
        return REPRODUCED if judged == {REPRODUCED, BETTER} else INCONCLUSIVE
    return judged.pop() if judged else NOT_COMPARABLE


def findings(judgements: Sequence[Judgement]) -> list[Finding]:
    """Group the claims of an experiment that name the same finding, or that are readings of the same words."""
    groups: dict[tuple[str, bool, str | int], list[Judgement]] = {}
    for number, judgement in enumerate(judgements):
        claim = judgement.claim
        name = claim.finding or (claim.says if claim.reading else number)
        groups.setdefault((judgement.experiment, claim.own_question, name), []).append(judgement)
    return [Finding(group) for group in groups.values()]


def described(judgements: Sequence[Judgement]) -> list[dict[str, object]]:
    """Make a record of each claim for JSON, with the verdict of the finding that it belongs to."""
    finding_of = {id(judgement): finding for finding in findings(judgements) for judgement in finding.judgements}
    return [_described(judgement, finding_of[id(judgement)]) for judgement in judgements]


def _described(judgement: Judgement, finding: Finding) -> dict[str, object]:
    claim = judgement.claim
    return {
        "experiment": judgement.experiment,
        "says": claim.says,
        "published": judgement.published.numbers,
        "ours": judgement.evidence.ours.numbers,
        "verdict": judgement.verdict,
        "leans": judgement.leans,
        "basis": judgement.evidence.basis,
        "recorded": judgement.recorded,
        **claim.model_dump(include={"finding", "part", "reading", "stand_in", "own_question", "headline", "main"}),
        "finding_verdict": finding.verdict,
        "finding_leans": finding.leans,
        "finding_recorded": finding.recorded,
        "outlook": finding.outlook,
    }
