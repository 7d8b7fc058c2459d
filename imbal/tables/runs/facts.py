"""What the tables say of the data sets."""

import math
import re
from collections.abc import Iterator, Sequence

import numpy as np

from imbal.analysis.summaries.grid import Arrangement
from imbal.analysis.summaries.measures import confusion
from imbal.datasets.difficulty.facts import MINORITY_TYPES, OVERLAP_MEASURES
from imbal.errors import listing
from imbal.messages.notes import Note
from imbal.results.axes import FACT_TITLES, FACTS, SETTINGS_ONLY
from imbal.results.facts import fact_of
from imbal.results.measures import TYPE_RECALLS
from imbal.results.run import Run
from imbal.results.run_record import DatasetRecord
from imbal.tables.blocks import Table, boxes, sentences
from imbal.tables.runs.footnotes import first_sentence

USUAL = ("rows", "features", "positive", "negative", "classes", "ratio", "protocol", "types")
SHARE = re.compile(r"[\d,]+ (of [\d,]+ |(?=rows ))")
ON_THE_TYPES = (
    "Types: % of the rarest class's rows that are safe/borderline/rare/outlying, by their 5 nearest neighbours."
)
ON_OVERLAP = "Fisher's F1, N1 and N3 rise from 0 towards 1 as the classes overlap."


def fact_text(fact: str, value: float | str) -> str:
    """Write the value of a fact that can be an axis."""
    if isinstance(value, str) or math.isnan(value):
        return value if isinstance(value, str) else "–"
    forms = dict.fromkeys(MINORITY_TYPES, ".0%") | dict.fromkeys(OVERLAP_MEASURES, ".3f")
    return format(value, (forms | {"ratio": ",.1f", "overlap": "g"}).get(fact, ",.0f"))


def facts_of(run: Run, dataset: str, methods: Sequence[str]) -> dict[str, str]:
    """The facts that apply to the data set, as a table shows them."""
    about = run.datasets[dataset]
    source = f" + {about.source_rows:,} source" if about.source_rows is not None else ""
    facts = {
        "rows": f"{about.rows:,}{source}",
        "features": _features(run, dataset, methods),
        **_classes(about),
        "ratio": _ratio(about.counts),
        "protocol": about.protocol_text,
    }
    further = {name: fact_of(about, name) for name in (*OVERLAP_MEASURES, *MINORITY_TYPES, *SETTINGS_ONLY)}
    facts |= {name: fact_text(name, value) for name, value in further.items() if value is not None}
    types = about.minority_types
    if types:
        facts["types"] = "/".join(f"{100 * types[name]:.0f}" for name in MINORITY_TYPES)
    return facts | _sides(run, dataset)


def facts_table(run: Run, arrangement: Arrangement, methods: Sequence[str], datasets: Sequence[str]) -> Table:
    """A table of data sets and facts. A fact that applies to none of them is left out."""
    facts = {name: facts_of(run, name, methods) for name in datasets}
    names = [fact for fact in arrangement.facts or USUAL if any(fact in found for found in facts.values())]
    labels = arrangement.labels
    header = boxes("Data set", *(labels.get(fact, FACT_TITLES[fact]) for fact in names))
    rows = []
    for dataset, found in facts.items():
        values = [found.get(fact, "–") for fact in names]
        rows.append(boxes(labels.get(dataset, dataset), *values))
    shows_types = any(fact == "types" or fact in MINORITY_TYPES for fact in names)
    legend = sentences(
        ON_OVERLAP if set(names) & set(OVERLAP_MEASURES) else None,
        ON_THE_TYPES if shows_types else None,
        *notes_on_estimates(run, datasets, names),
        made_up_note(run, datasets),
        *arrangement.notes,
    )
    table = Table(arrangement.title or "Data sets", header, rows, legend, name=arrangement.name)
    return table.transposed("") if FACTS in arrangement.rows else table


def made_up_note(run: Run, datasets: Sequence[str]) -> str | None:
    made_up = [name for name in datasets if run.datasets[name].synthetic]
    if not made_up:
        return None
    if len(made_up) == len(datasets):
        return "The data is synthetic."
    families = dict.fromkeys(name.partition("/")[0] for name in made_up)
    return f"Synthetic data makes up {len(made_up)} of the {len(datasets)} data sets ({listing(families)})."


def notes_on_estimates(run: Run, datasets: Sequence[str], shown: Sequence[str]) -> Iterator[str]:
    """Say on which data sets any of the facts and metrics that are shown come from a sample."""
    measured = [run.datasets[name] for name in datasets if run.datasets[name].difficulty]
    sampled = [about.name for about in measured if about.difficulty["rows_measured"] < about.rows]
    if sampled and {"n1", "n3"} & set(shown):
        yield f"N1 and N3 are estimated from a sample on {listing(sampled, most=5)}."
    partly_typed = [
        about.name for about in measured if about.difficulty["rows_typed"] < min(filter(None, about.counts))
    ]
    if partly_typed and {"types", *MINORITY_TYPES, *TYPE_RECALLS} & set(shown):
        yield f"The types are those of a random sample of the minority's rows on {listing(partly_typed, most=5)}."


def remarks_on_data(run: Run, datasets: Sequence[str], with_splits: bool) -> list[str]:
    """What was not run, what the reading warned of, and what an official split hides. Equal ones are told once."""
    told: dict[str, dict[str, str]] = {}  # by the text after any opening share, each data set's share
    for name in datasets:
        about = run.datasets[name]
        on_the_split = _official_split(run, name) if with_splits else None
        for text in filter(None, [on_the_split, about.remark, *about.warnings]):
            opening = SHARE.match(text)
            share = opening[0] if opening else ""
            rest = text.removeprefix(share).rstrip(".")
            told.setdefault(rest, {})[name] = share
    absent = [Note(f"Not run: {name}: {why}.", f"Not run: {name}.") for name, why in run.not_run.items()]
    own = {about.remark.rstrip(".") for about in run.datasets.values() if about.remark}
    return absent + [_remark(text, shares) if text in own else _warning(text, shares) for text, shares in told.items()]


def _warning(text: str, shares: dict[str, str]) -> str:
    finding = first_sentence(text)
    advice = text.removeprefix(finding).lstrip(". ")
    return Note.advising(_remark(finding, shares), f"{advice}.") if advice else _remark(text, shares)


def _remark(text: str, shares: dict[str, str]) -> str:
    distinct = set(shares.values())
    if len(distinct) == 1:
        return f"{listing(shares, most=len(shares))}: {distinct.pop()}{text}."
    names = {share: [name for name in shares if shares[name] == share] for share in shares.values()}
    places = listing((f"{share}in {', '.join(names[share])}" for share in names), most=len(names))
    return f"Some {text}: {places}."


def _features(run: Run, dataset: str, methods: Sequence[str]) -> str:
    """The number of features, and what it came to once they were encoded."""
    given = run.datasets[dataset].features
    cells = (run.details[row] for method in methods for row in run.positions.get((dataset, method), ()))
    used = {details["features"] for details in cells if "features" in details}
    if not used:
        return f"{given:,}"
    encoded = _range(min(used), max(used))
    return f"{given:,} ({encoded} encoded)" if max(used) > given else encoded


def _range(least: int, most: int) -> str:
    return f"{least:,}" if least == most else f"{least:,}–{most:,}"


def _classes(about: DatasetRecord) -> dict[str, str]:
    counts = about.counts
    if len(counts) > 2:
        return {"classes": f"{len(counts)}, of {_range(min(counts), max(counts))} rows"}
    negative, positive = (f"{label} ({n:,})" for label, n in zip(about.classes, counts, strict=True))
    return {"positive": positive, "negative": negative}


def _ratio(counts: Sequence[float]) -> str:
    """The positive class to the negative, or the smallest to the largest."""
    smallest = min(counts)
    if not smallest:
        return "–"
    ends = reversed(counts) if len(counts) == 2 else (smallest, max(counts))
    return ":".join(f"{count / smallest:.1f}".removesuffix(".0") for count in ends)


def _sides(run: Run, dataset: str) -> dict[str, str]:
    """The rows that a split trains and tests on: by class for an official one, and else their mean number."""
    about = run.datasets[dataset]
    tested = _official_test_counts(run, dataset)
    if tested is not None:
        trained = np.array(about.counts) - tested
        return {"train": _by_class(about, trained), "test": _by_class(about, tested)}
    sides = {"train": about.train_rows, "test": about.test_rows}
    if about.protocol.use == "transfer" and about.source_rows is not None:
        labelled = about.rows - about.test_rows
        noise = about.train_rows - labelled - about.source_rows
        sides |= {"train": labelled, "source": about.source_rows, "noise": noise}
    return {side: f"{rows:,.0f}" for side, rows in sides.items()}


def _official_test_counts(run: Run, dataset: str) -> np.ndarray | None:
    """The test rows of each class, if the data set has an official split and some method finished on it."""
    about = run.datasets[dataset]
    whole = next((method for method in run.methods if run.is_whole(dataset, method)), None)
    if about.protocol.use != "official" or not about.fixed_test_set or whole is None:
        return None
    if about.test_counts is not None:  # the counts of weighted rows are not those of the file
        return np.array(about.test_counts)
    return confusion(run, dataset, whole).sum(axis=1).round().astype(int)


def _by_class(about: DatasetRecord, counts: np.ndarray) -> str:
    named = [f"{n:,} {label}" for label, n in zip(about.classes, counts, strict=True)]
    if len(named) == 2:
        named.reverse()  # the positive class first
    return f"{listing(named)} ({_ratio(counts.tolist())})"


def _official_split(run: Run, dataset: str) -> str | None:
    if _official_test_counts(run, dataset) is None:
        return None
    sides = _sides(run, dataset)
    return f"the official split trains on {sides['train']} and tests on {sides['test']}"
