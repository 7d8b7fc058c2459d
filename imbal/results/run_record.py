"""What run.json holds, in the present format. The runner writes these models, and every reader uses them.

A key with a default may be absent from the file. `older_formats` brings the files of earlier releases to this form.
"""

from typing import Any, Literal

from pydantic import (
    AliasPath,
    BaseModel,
    ConfigDict,
    Field,
    PositiveInt,
    ValidationError,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    field_validator,
)

from imbal.intervals.bootstrap import Intervals
from imbal.metrics import OF_CALIBRATION

FORMAT_VERSION = 3
Average = Literal["pooled", "folds"]
Entry = dict[str, Any]  # a method or a data set in a config's own words, whose keys depend on its kind
Levels = dict[str, list[int | float]]  # by condition
PooledScores = dict[str, dict[str, dict[str, list[float | None]]]]  # by method, metric and repeat


class RecordPart(BaseModel):
    """A part of run.json. Keys that a later release has added are ignored."""

    model_config = ConfigDict(extra="ignore", frozen=True, defer_build=True)

    def as_data(self) -> dict[str, Any]:
        """Return the keys that were given, for JSON."""
        return self.model_dump(exclude_unset=True)


class ProtocolRecord(RecordPart, extra="allow"):
    """A protocol. The settings that only some protocols have are kept as they are."""

    use: str
    folds: PositiveInt | None = None
    test: float | None = None
    labelled: float | None = None
    noise: float | None = None
    repeats: PositiveInt = 1


class SweepRecord(RecordPart):
    of: str  # the label of the method that is swept
    values: dict[str, Any]  # by parameter


class MethodRecord(RecordPart):
    """A row of the tables: a method with all of its defaults, or else the best of some others."""

    label: str
    method: Entry = {}
    sweep: SweepRecord | None = None
    coordinates: dict[str, str] = {}  # its sampler and its learner in a grid
    only: list[str] | None = None  # the data sets that it runs on, if not all
    best_of: list[str] = []

    def runs_on(self, dataset: str) -> bool:
        return not self.best_of and (self.only is None or dataset in self.only)


class EffectRecord(RecordPart):
    """A lead that the paper takes as real."""

    method: str
    beats: str
    dataset: list[str] = []  # the claim's, if empty


class ClaimRecord(RecordPart):
    """A statement of a paper. Its figures are texts, which keep the digits that the paper printed."""

    says: str
    metric: str
    rival_metric: str | None = None
    method: list[str]
    dataset: list[str] = []  # all of them, if empty
    where: dict[str, float] = {}  # the levels of conditions
    value: str | None = None
    above: str | None = None
    beats: list[str] = []
    by: list[str] = []
    by_over: str | None = None
    by_under: str | None = None
    alike: str | None = None
    within: str | None = None
    effect: EffectRecord | None = None
    across: bool = False
    relative: bool = False
    wins: int | None = None
    place: int = 1
    largest_on: str | None = None
    differs: str | None = None
    finding: str | None = None
    part: str | None = None
    reading: str | None = None
    aspects: list[str] = []  # of the reading, if it has several
    stand_in: bool = False
    own_question: bool = False
    headline: bool = False
    main: bool = False
    verdict: str | None = None
    finding_verdict: str | None = None


class OverviewRecord(RecordPart):
    """How a paper stands among others."""

    name: str | None = None
    order: int | None = None
    data: str | None = None


class DeclarationRecord(RecordPart):
    """A table or a figure that the config declares."""

    name: str
    caption: str | None = None
    rows: list[str]
    columns: list[str]
    methods: list[str] = []
    datasets: list[str] = []
    metrics: list[str] = []
    labels: dict[str, str] = {}
    notes: list[str] = []
    detail: bool = False
    sd: bool = True
    digits: int | None = None
    summary: list[str] | None = None
    baseline: str | None = None
    facts: list[str] = []
    draw: str = "lines"
    show: str | None = None
    against: list[str] = []


class ConfigRecord(RecordPart, extra="allow"):
    """The config with every default written out. Settings that no reader needs are kept as they are."""

    name: str
    title: str | None
    remarks: list[str]
    seed: int
    scale: str | None = None
    conditions: Levels = {}
    costs: dict[str, float | str] | None = None
    metrics: list[str]
    paper: str | None = None
    overview: OverviewRecord = OverviewRecord()
    quoted: list[str] = []
    tables: list[DeclarationRecord] = []
    figures: list[DeclarationRecord] = []
    recorded_on: dict[str, str] | None  # the fingerprints of the data that the claims' verdicts were reached on
    protocol: ProtocolRecord | None = None
    datasets: list[Entry]
    methods: list[MethodRecord]
    claims: list[ClaimRecord]


class DatasetIdentity(RecordPart):
    name: str
    fingerprint: str


class DatasetRecord(DatasetIdentity):
    """A data set as it was read and split. A text that can quote its cells must be left out by `export.redaction`."""

    rows: int
    features: int
    classes: list[str]
    counts: list[int]  # rows per class
    positive: str | None
    costs: list[float] | None = None  # of missing a row of each class; of a column, its mean over the test rows
    cost_columns: list[str | None] | None = None  # by class, if any cost is a column
    row_weight: str | None = None  # the column, or "" for the weights of a format that has its own
    base_rate: float | None = None
    weighted_counts: list[float] | None = None  # the real rows per class, if rows have weights from anywhere
    test_counts: list[int] | None = None  # then also the rows per class that any split tests, which no cell shows
    protocol: ProtocolRecord
    protocol_text: str
    splits: PositiveInt
    train_rows: float  # the mean over the splits
    test_rows: float
    fixed_test_set: bool
    average: Average  # whether a repeat's folds are scored together, or their scores averaged
    remark: str | None = None
    reading: list[str] = []
    warnings: list[str] = []
    leaks: list[str] = []  # the columns that probably give the class away
    source_rows: int | None = None
    test_groups: list[int | str] | None = None  # the unit of each test row, where a bootstrap draws whole units
    test_units: list[float] | None = None  # the effective number of those units, or of weighted rows, in each class
    test_set_of_split: list[int] | None = None  # where some splits test the same rows
    minority_types: dict[str, float] | None = None  # the share of each
    difficulty: dict[str, int | float] = {}  # the other figures that `describe` gives
    synthetic: dict[str, str | int | float] = {}  # the settings of a data set that imbal made up
    feature_names: list[str] = []  # if it is two columns of numbers, which its views then show as they are

    @property
    def folds(self) -> int:
        """The number of splits in a repeat."""
        return self.splits // self.protocol.repeats

    @property
    def is_bootstrapped(self) -> bool:
        """Whether its splits test nearly the same rows, so that their spread says little of those rows."""
        labels_few = self.protocol.use == "transfer" and self.test_rows > self.rows / 2
        return self.fixed_test_set or labels_few

    @property
    def is_weighted(self) -> bool:
        return self.weighted_counts is not None

    @property
    def has_row_weights_or_costs(self) -> bool:
        """Whether its cells hold values of its file: weights other than a base rate's, or costs."""
        return bool(self.cost_columns or self.row_weight is not None)

    def pools(self, metric: str = "") -> bool:
        """Whether it has several folds, which are to be scored together, by any metric or by this one.

        A metric of calibration is always pooled, because the few positive rows of one fold bias it upwards.
        """
        return self.folds > 1 and (self.average == "pooled" or metric in OF_CALIBRATION)


class MetricRecord(RecordPart):
    title: str
    lower_is_better: bool


class NotRun(RecordPart):
    name: str
    reason: str


class Origin(RecordPart):
    """Where an experiment comes from. That stays the same when its config or its data is edited."""

    kind: str  # shipped, config, comparison or python
    source: str  # a shipped config's name, or the path of the config or the compared file from the results folder
    digest: str  # of the config's text and the user's own data, by which a file that was moved is known


class RunRecord(RecordPart):
    """All of run.json, but for the number of its format."""

    config: ConfigRecord
    config_text: str | None = None  # None if the config held Python objects
    conditions: Levels = {}
    metrics: dict[str, MetricRecord] = {}  # those in scores.csv
    datasets: list[DatasetRecord]
    not_run: list[NotRun]
    versions: dict[str, str]
    bootstrap: dict[str, dict[str, Intervals]]  # by data set and metric
    pooled: dict[str, PooledScores]  # by data set
    config_folder: str | None = None  # from the results folder, if the config names files
    origin: Origin | None = None
    own_code: dict[str, str] | None = None  # the SHA-256 of each file in own-code/, if they are listed
    has_score_kinds: bool = True  # whether the cells say if their scores are probabilities


class Provenance(RecordPart):
    """What run.json says of whose folder it is. A run mends a damaged file, so a damaged key counts as absent."""

    origin: Origin | None = None
    own_code: dict[str, str] = {}
    config_text: str | None = None
    config_folder: str | None = None
    datasets: list[DatasetIdentity] = []
    first_data_path: str | None = Field(default=None, validation_alias=AliasPath("config", "datasets", 0, "path"))

    @field_validator("*", mode="wrap")
    @classmethod
    def _absent_if_damaged(cls, value: Any, validate: ValidatorFunctionWrapHandler, info: ValidationInfo) -> Any:
        try:
            return validate(value)
        except ValidationError:
            return cls.model_fields[str(info.field_name)].get_default()

    @property
    def fingerprints(self) -> list[str]:
        return [dataset.fingerprint for dataset in self.datasets]
