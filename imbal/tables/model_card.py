"""What a model's file says of its goal, its promise, its constraints and its data, in sentences and tables."""

from collections.abc import Iterator

import numpy as np

from imbal.datasets.drift.monitor import percent
from imbal.datasets.drift.profile import Categories
from imbal.datasets.schema import DATE, DURATION, Kind, Schema
from imbal.deciding.goal import Goal
from imbal.errors import capitalised, counted, listing
from imbal.intervals.estimate import Estimate
from imbal.models.fitted_model import FittedModel, ModelMetadata, disclosures
from imbal.models.monitoring.goal_metrics import title_of
from imbal.models.prediction.background import background_rows
from imbal.tables.blocks import Block, Table, boxes, sentences
from imbal.tables.evaluation import with_interval
from imbal.tables.points import DIRECTIONS

CATEGORIES_SHOWN = 3
USUAL_LEVELS = (0.1, 0.5, 0.9)
SAMPLE_ROWS = 1000  # that are made up from the profile, to read those levels from
MOST_COLUMNS = 500
MOST_CLASSES = 20
SECONDS_PER_DAY = 86_400


def cautions(metadata: ModelMetadata, fitted: FittedModel) -> list[str]:
    notes = [f"{capitalised(note.rstrip('.'))}." for note in metadata.notes]
    return notes + [f"The model's file {text}." for text in disclosures(metadata, fitted)]


def goal_blocks(metadata: ModelMetadata) -> list[Block]:
    was_changed = "This was set after the fit, by imbal decide." if metadata.decided_for else None
    return [sentences(_goal_sentence(metadata.goal, metadata), was_changed, _cost_sentence(metadata))]


def _goal_sentence(goal: Goal | None, metadata: ModelMetadata) -> str:
    if goal is None:
        if "threshold" in metadata.details:
            return "It was given no goal."
        return "It was given no goal. Each row gets the class that the method chooses."
    if goal.rule == "number":
        return f"Its threshold was given, as {goal.level:g}."
    if goal.rule == "prior":
        return "It weighs all classes alike: each score is judged against its class's share of the training rows."
    metric = goal.metric if goal.is_limit else title_of(goal.metric)
    best = "the lowest cost" if goal.metric == "cost" else f"the best {metric}"
    return f"It decides for {best}, with {goal.limit_text}." if goal.is_limit else f"It decides for {best}."


def _cost_sentence(metadata: ModelMetadata) -> str | None:
    if not metadata.costs:
        return None
    prices = [f"the row's '{price}'" if isinstance(price, str) else f"{price:,.10g}" for price in metadata.costs]
    if len(prices) == 2:
        return f"A missed '{metadata.classes[1]}' costs {prices[1]}, and a false alarm costs {prices[0]}."
    by_class = (f"{price} for '{name}'" for name, price in zip(metadata.classes, prices, strict=True))
    return f"A miss costs {listing(by_class, MOST_CLASSES)}."


def promise_blocks(metadata: ModelMetadata) -> list[Block]:
    advice = "To measure it on labelled rows, use imbal evaluate."
    if not metadata.promised:
        return [f"This model's file holds no promised figures. {advice}"]
    rows = [boxes(title_of(name), with_interval(Estimate(*ends))) for name, ends in metadata.promised.items()]
    legend = f"These are of rows that were held out from the fit, and later rows may differ. {advice}"
    return [Table("", boxes("Figure", "Value (95% interval)"), rows, legend)]


def constraint_blocks(schema: Schema) -> list[Block]:
    if not schema.monotone:
        return ["It has none: the score may rise or fall with any column."]
    rows = [boxes(name, DIRECTIONS[direction]) for name, direction in schema.monotone.items()]
    legend = "This holds for every row, while its other columns stay as they are. A gap has no place in the order."
    return [Table("", boxes("As this column rises", "The score"), rows, legend)]


def data_blocks(metadata: ModelMetadata, fitted: FittedModel) -> list[Block]:
    blocks: list[Block] = [sentences(*_data_sentences(metadata, fitted.schema))]
    return [*blocks, _columns_table(fitted)] if fitted.schema.columns else blocks


def _data_sentences(metadata: ModelMetadata, schema: Schema) -> Iterator[str]:
    classes = listing((f"'{name}'" for name in metadata.classes), MOST_CLASSES)
    yield f"It learned from {counted(metadata.rows, 'row')} of {metadata.dataset}, whose classes are {classes}."
    if metadata.row_weight is not None:
        yield f"The rows were weighted by '{metadata.row_weight}'." if metadata.row_weight else "The rows had weights."
    if metadata.rate_of_scores is not None:
        yield f"Its scores are for rows of which {percent(metadata.rate_of_scores)} are '{metadata.classes[1]}'."
    if metadata.group:
        yield f"Rows with the same '{metadata.group}' were held out together."
    if schema.text:
        yield f"Its only features are the words of '{schema.text}'."
    if schema.indices:
        yield f"Its {counted(len(schema.used_indices or schema.indices), 'feature')} have numbers and no names."


def _columns_table(fitted: FittedModel) -> Table:
    schema = fitted.schema
    profiles = dict(_profile_texts(fitted))
    header = ["Column", "Kind", "Role"] + ["Missing", "Usual values"] * bool(profiles)
    rows = []
    for column in schema.columns[:MOST_COLUMNS]:
        role = column.role if column.role in ("feature", "target") or not column.why else f"{column.role}: {column.why}"
        texts = [column.name, "code" if column.is_code else column.kind, role, *profiles.get(column.name, ())]
        rows.append(boxes(*texts, *[""] * (len(header) - len(texts))))
    legend = sentences(
        "About four in five of a column's numbers or dates lie in its usual range." if profiles else None,
        f"These are the first {MOST_COLUMNS} of {len(schema.columns):,}." if len(rows) < len(schema.columns) else None,
    )
    return Table("", boxes(*header), rows, legend)


def _profile_texts(fitted: FittedModel) -> Iterator[tuple[str, list[str]]]:
    """Give each feature's share of gaps and its usual values, if the model has a profile of named columns."""
    if not (fitted.profile and fitted.profile.columns and fitted.schema.features):
        return
    samples = background_rows(fitted, SAMPLE_ROWS)
    for (name, kind), known, sample in zip(
        fitted.schema.features.items(), fitted.profile.columns, samples, strict=True
    ):
        usual = _commonest(known) if isinstance(known, Categories) else _usual_range(np.asarray(sample), kind)
        yield name, [percent(known.empty), usual]


def _commonest(known: Categories) -> str:
    shares = [f"{name} ({percent(share)})" for name, share in known.shares.items()]
    has_more = len(shares) > CATEGORIES_SHOWN or (shares and known.others)
    return listing(shares[:CATEGORIES_SHOWN]) + " and others" * bool(has_more)


def _usual_range(sample: np.ndarray, kind: Kind) -> str:
    numbers = sample[~np.isnan(sample)]
    if not len(numbers):
        return ""
    low, median, high = (_value(value, kind) for value in np.quantile(numbers, USUAL_LEVELS, method="nearest"))
    return median if low == high else f"{low} to {high}, median {median}"


def _value(value: float, kind: Kind) -> str:
    if kind == DATE:
        return str(np.datetime64(int(np.floor(value)), "D"))
    if kind == DURATION:
        return str(np.timedelta64(round(value * SECONDS_PER_DAY), "s").item())
    return f"{float(f'{value:.3g}'):,.12g}" if abs(value) >= 10_000 else f"{value:.4g}"


def provenance(metadata: ModelMetadata) -> list[str]:
    """Give what it takes to fit the model again, as far as the file has it."""
    extra = metadata.model_extra or {}
    versions = ", ".join(f"{name} {version}" for name, version in metadata.versions.items())
    facts = {"Seed": extra.get("seed"), "Fingerprint of the data": extra.get("fingerprint"), "Versions": versions}
    return [f"{title}: {value}." for title, value in facts.items() if value not in (None, "")]
