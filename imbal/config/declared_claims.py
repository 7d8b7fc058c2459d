"""What a config says that its paper claims."""

from collections.abc import Collection
from decimal import Decimal
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from imbal.errors import suggest
from imbal.results.measures import COUNTS, MEASURES
from imbal.sections import Section, Text, Texts, as_list

VERDICTS = ("reproduced", "better than published", "not reproduced", "inconclusive", "not comparable")
KINDS = ("value", "above", "by", "by_over", "by_under", "alike", "wins", "largest_on")


def one_of(names: Collection[str], what: str) -> AfterValidator:
    def check(name: str) -> str:
        if name not in names:
            raise ValueError(f"there is no {what} '{name}'. {suggest(name, names)}")
        return name

    return AfterValidator(check)


Verdict = Annotated[str, one_of(VERDICTS, "verdict")]


class Effect(Section):
    """A lead that the paper takes as real, and that a margin for "no difference" must therefore stay under."""

    method: Text
    beats: Text
    dataset: Texts = []  # the claim's, by default


class Claim(Section):
    """A statement of a paper. Its figures are decimals, which keep the number of digits that the paper printed."""

    says: Text
    metric: Annotated[str, one_of(MEASURES, "metric")]
    rival_metric: Annotated[str, one_of(MEASURES, "metric")] | None = None
    method: Annotated[Texts, Field(min_length=1)]
    dataset: Texts = []  # all of them, by default
    where: dict[Text, float] = {}  # the levels of conditions; by default, the mean over all
    value: Decimal | None = None
    above: Decimal | None = None
    beats: Texts = []
    by: Annotated[list[Decimal], BeforeValidator(as_list), Field(max_length=2)] = []
    by_over: Decimal | None = None
    by_under: Decimal | None = None
    alike: Annotated[Decimal, Field(gt=0)] | None = None  # the margin
    within: Annotated[Decimal, Field(ge=0)] | None = None  # the margin of a value, or of a lead's size
    effect: Effect | None = None
    across: bool = False  # each data set counts once, in a test over them
    relative: bool = False
    wins: Annotated[int, Field(ge=1)] | None = None
    place: Annotated[int, Field(ge=1)] = 1
    largest_on: Text | None = None
    differs: Text | None = None
    finding: Text | None = None  # claims that share it are its parts, and count once
    part: Texts = []  # which of those it is
    reading: Texts = []  # one of the ways in which its finding can be understood, which may have several aspects
    stand_in: bool = False  # its reading counts only while those on the paper's own data cannot be judged
    own_question: bool = False
    headline: bool = False  # of the paper's abstract or conclusion
    main: bool = False  # the one that the paper is about
    verdict: Verdict | None = None
    finding_verdict: Verdict | None = None

    def as_record(self) -> dict[str, object]:
        """The keys that were given, as run.json has them."""
        record = self.model_dump(mode="json", exclude_defaults=True)
        record |= {key: ", ".join(record[key]) for key in ("part", "reading") if key in record}
        return record | {"aspects": self.reading} if len(self.reading) > 1 else record

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        kinds = [kind for kind in KINDS if getattr(self, kind) not in (None, [])]
        if len(kinds) > 1:
            raise ValueError(f"a claim cannot have both {kinds[0]} and {kinds[1]}. Split it in two")
        is_figure = self.value is not None or self.above is not None
        if is_figure and self.beats:
            raise ValueError("a claim is about a figure or about rivals, not both. Split it in two")
        if not (is_figure or self.beats or self.alike or self.differs):
            raise ValueError("a claim needs a value, a level that it is above, or the rivals that it beats")
        if self.alike and (self.beats or len(self.method) < 2):
            raise ValueError("alike compares the methods with each other. List two or more under method, and no rivals")
        if self.rival_metric and not self.beats:
            raise ValueError("rival_metric needs the rivals. Name them under beats")
        return self

    @model_validator(mode="after")
    def _keys_suit_its_kind(self) -> Self:
        if self.within is not None and self.value is None and not self.by:
            raise ValueError("within is the margin of value or of by. Remove it, or give one of those")
        if self.within and self.by and self.within >= min(self.by):
            raise ValueError("within is as wide as the lead that it judges, so no lead at all would pass. Narrow it")
        if self.effect and not self.alike and self.by_under is None:
            raise ValueError("effect limits the margin of alike or of by_under. Remove it, or give one of those")
        if self.across and (self.wins or self.largest_on or not (self.beats or self.alike)):
            raise ValueError("across tests a lead over data sets. It needs beats or alike, without wins or largest_on")
        if self.stand_in and not self.reading:
            raise ValueError("a stand-in is one reading of its finding. Name it under reading")
        return self

    @model_validator(mode="after")
    def _fits_its_metric(self) -> Self:
        has_ideal = any(MEASURES[name].ideal is not None for name in (self.metric, self.rival_metric) if name)
        if has_ideal and (self.value or self.rival_metric or self.relative):
            raise ValueError("a calibration slope or intercept can be claimed only with plain beats, alike or above")
        if self.metric in COUNTS and (self.beats or self.alike):
            raise ValueError("a count can be claimed as a value, but rivals are compared by a metric")
        figures = [*self.by, *([] if self.value is None else [self.value])]
        if not MEASURES[self.metric].is_tally and any("." not in str(figure) for figure in figures):
            raise ValueError("a figure's digits are its precision. Write it as a share with decimals, such as 1.00")
        if (self.wins or self.largest_on) and len(self.method) > 1:
            raise ValueError("wins and largest_on are about one method. Write a claim for each")
        return self
