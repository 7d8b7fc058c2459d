"""What a claim can come to, and how claims add up to findings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

YES = "reproduced"
BETTER = "better than published"  # the published figure is missed, on the good side
NO = "not reproduced"
UNSURE = "inconclusive"
OTHER = "not comparable"
OUTCOMES = (YES, BETTER, NO, UNSURE, OTHER)


class Figures(NamedTuple):
    """The figures on one side of a claim, as a table prints them and as JSON has them."""

    text: str
    numbers: dict[str, object] | None


class Effort(NamedTuple):
    """A larger experiment, by how many times it has the repeats and the data of this one."""

    repeats: int = 1
    data: int = 1


AS_RUN = Effort()
EFFORTS = (Effort(repeats=10), Effort(data=2), Effort(data=4), Effort(data=10))  # the cheapest first


class Evidence(NamedTuple):
    """What a run says of one claim."""

    outcome: str
    ours: Figures
    basis: str
    pair: str | None = None  # the two methods whose lead decided it, if there were others
    hindrance: str | None = None  # a sentence, if something other than a wide interval leaves it inconclusive
    absent: tuple[str, ...] = ()  # its data sets that were not there
    ease: float = 0.0  # how well its lead suits the claim, by which the closest part of a finding is found


@dataclass(frozen=True)
class Judgement:
    """One claim with its verdict."""

    experiment: str
    says: str
    metric: str
    published: Figures
    evidence: Evidence
    foreseen: dict[Effort, str]  # the verdict of each larger experiment, if its means were to stay as they are
    units: str  # what more data would be: rows or data sets
    recorded: str | None  # the verdict on record, if it was reached on the same data and by the same rule
    finding: str | None = None
    reading: str | None = None
    stand_in: bool = False
    own_question: bool = False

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
        first = self.judgements[0]
        return first.says if len(self.judgements) == 1 else first.finding or first.says

    @property
    def own_question(self) -> bool:
        return self.judgements[0].own_question

    @property
    def verdict(self) -> str:
        return of_all_readings(self.readings().values())

    @property
    def counting(self) -> list[Judgement]:
        """The claims that its verdict rests on. Those on stand-ins give way once another reading can be judged."""
        proper = [judgement for judgement in self.judgements if not judgement.stand_in]
        is_judged = any(judgement.reading and judgement.verdict != OTHER for judgement in proper)
        return proper if is_judged else self.judgements

    @property
    def awaits_data(self) -> bool:
        """Tell whether stand-ins take the place of data that is absent."""
        has_stand_ins = any(judgement.stand_in for judgement in self.counting)
        return has_stand_ins and any(
            judgement.evidence.absent and not judgement.stand_in for judgement in self.counting
        )

    def readings(self, effort: Effort = AS_RUN) -> dict[str | None, str]:
        """Give the verdict under each reading. A claim that names no reading is a part of each."""
        names: list[str | None] = [judgement.reading for judgement in self.counting if judgement.reading]
        verdicts = {}
        for name in names or [None]:
            parts = [judgement for judgement in self.counting if judgement.reading in (name, None)]
            verdicts[name] = of_all_parts(part.foreseen.get(effort, part.verdict) for part in parts)
        return verdicts

    @property
    def outlook(self) -> str | None:
        """A sentence on whether more data could settle it, if it is inconclusive."""
        if self.verdict != UNSURE:
            return None
        if self.awaits_data:
            return "The absent data could settle it."
        unsure = [judgement for judgement in self.counting if judgement.verdict == UNSURE]
        for effort in EFFORTS:
            if of_all_readings(self.readings(effort).values()) == UNSURE:
                continue
            if effort.repeats > 1:
                return "More repeats could settle it."
            return f"About {effort.data} times the {unsure[0].units} could settle it."
        settled = set(self.readings(EFFORTS[-1]).values()) - {UNSURE}
        if of_all_readings(settled) == UNSURE:
            return "More data cannot settle it: the readings point different ways."
        hindrances = [judgement.evidence.hindrance for judgement in unsure if judgement.evidence.hindrance]
        if hindrances:
            return hindrances[0]
        return f"Even {EFFORTS[-1].data} times the {unsure[0].units} would not settle it."


def of_all_parts(outcomes: Iterable[str]) -> str:
    """Give the verdict on a whole. It holds if all its parts hold, and fails if one fails."""
    found = set(outcomes)
    return next(outcome for outcome in (NO, UNSURE, OTHER, BETTER, YES) if outcome in found)


def of_all_readings(outcomes: Iterable[str]) -> str:
    """Give the verdict on several readings of one statement. They settle it if those that can be judged agree."""
    judged = set(outcomes) - {OTHER}
    if len(judged) > 1:
        return YES if judged == {YES, BETTER} else UNSURE
    return judged.pop() if judged else OTHER


def findings(judgements: Sequence[Judgement]) -> list[Finding]:
    """Group the claims of an experiment that name the same finding, or that are readings of the same words."""
    groups: dict[tuple[str, bool, str | int], list[Judgement]] = {}
    for number, judgement in enumerate(judgements):
        name = judgement.finding or (judgement.says if judgement.reading else number)
        groups.setdefault((judgement.experiment, judgement.own_question, name), []).append(judgement)
    return [Finding(group) for group in groups.values()]


def described(judgements: Sequence[Judgement]) -> list[dict[str, object]]:
    """Make a record of each claim for JSON, with the verdict of the finding that it belongs to."""
    finding_of = {id(judgement): finding for finding in findings(judgements) for judgement in finding.judgements}
    return [
        {
            "experiment": judgement.experiment,
            "says": judgement.says,
            "published": judgement.published.numbers,
            "ours": judgement.evidence.ours.numbers,
            "verdict": judgement.verdict,
            "basis": judgement.evidence.basis,
            "recorded": judgement.recorded,
            "finding": judgement.finding,
            "reading": judgement.reading,
            "stand_in": judgement.stand_in,
            "own_question": judgement.own_question,
            "finding_verdict": finding_of[id(judgement)].verdict,
            "outlook": finding_of[id(judgement)].outlook,
        }
        for judgement in judgements
    ]
