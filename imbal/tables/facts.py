"""What the tables say of the data sets."""

import re
from collections.abc import Sequence

import numpy as np

from imbal.analysis.grid import Arrangement
from imbal.analysis.measuring import confusion
from imbal.errors import listing
from imbal.results.axes import FACT_TITLES, FACTS, MINORITY_TYPES
from imbal.results.reading import Record
from imbal.results.run import Run
from imbal.tables.blocks import Table, boxes, sentences

USUAL = ("rows", "features", "positive", "negative", "classes", "ratio", "protocol", "types")
SHARE = re.compile(r"[\d,]+ of [\d,]+ ")
ON_THE_TYPES = (
    "Types: % of the rarest class's rows that are safe/borderline/rare/outlying, by their 5 nearest neighbours."
)


def facts_of(run: Run, dataset: str, methods: Sequence[str]) -> dict[str, str]:
    """Those that apply to the data set."""
    about = run.datasets[dataset]
    source = f" + {about['source_rows']:,} source" if "source_rows" in about else ""
    facts = {"rows": f"{about['rows']:,}{source}", "features": _features(run, dataset, methods)}
    facts |= _classes(about) | {"ratio": _ratio(about["counts"]), "protocol": about["protocol_text"]}
    if types := about.get("minority_types"):
        facts |= {name: f"{share:.0%}" for name, share in types.items()}
        facts["types"] = "/".join(f"{100 * types[name]:.0f}" for name in MINORITY_TYPES)
    return facts | _sides(run, dataset)


def facts_table(run: Run, arrangement: Arrangement, methods: Sequence[str], datasets: Sequence[str]) -> Table:
    facts = {name: facts_of(run, name, methods) for name in datasets}
    names = [fact for fact in arrangement.facts or USUAL if any(fact in found for found in facts.values())]
    label = arrangement.labels.get
    header = boxes("Data set", *(label(fact, FACT_TITLES[fact]) for fact in names))
    rows = [boxes(label(name, name), *(found.get(fact, "–") for fact in names)) for name, found in facts.items()]
    legend = sentences(ON_THE_TYPES if {"types", *MINORITY_TYPES} & set(names) else None, *arrangement.notes)
    table = Table(arrangement.title or "Data sets", header, rows, legend, name=arrangement.name)
    return table.transposed("") if FACTS in arrangement.rows else table


def remarks_on_data(run: Run, datasets: Sequence[str], with_splits: bool) -> list[str]:
    """What was not run, what the reading warned of, and what an official split hides. Equal ones are told once."""
    told: dict[str, dict[str, str]] = {}  # by the text after any opening share, each data set's share
    for name in datasets:
        about = run.datasets[name]
        texts = (_official_split(run, name) if with_splits else None, about["remark"], *about["warnings"])
        for text in filter(None, texts):
            share = opening[0] if (opening := SHARE.match(text)) else ""
            told.setdefault(text.removeprefix(share).rstrip("."), {})[name] = share
    absent = [f"Not run: {name}: {reason}." for name, reason in run.not_run.items()]
    return absent + [_remark(text, shares) for text, shares in told.items()]


def _remark(text: str, shares: dict[str, str]) -> str:
    if len(different := set(shares.values())) == 1:
        return f"{listing(shares, most=len(shares))}: {different.pop()}{text}."
    return f"Some {text}: {', '.join(f'{share}in {name}' for name, share in shares.items())}."


def _features(run: Run, dataset: str, methods: Sequence[str]) -> str:
    given = run.datasets[dataset]["features"]
    cells = (run.details[row] for method in methods for row in run.positions.get((dataset, method), ()))
    if not (used := {details["features"] for details in cells if "features" in details}):
        return f"{given:,}"
    encoded = _range(min(used), max(used))
    return f"{given:,} ({encoded} encoded)" if max(used) > given else encoded


def _range(least: int, most: int) -> str:
    return f"{least:,}" if least == most else f"{least:,}–{most:,}"


def _classes(about: Record) -> dict[str, str]:
    counts = about["counts"]
    if len(counts) > 2:
        return {"classes": f"{len(counts)}, of {_range(min(counts), max(counts))} rows"}
    negative, positive = (f"{label} ({n:,})" for label, n in zip(about["classes"], counts, strict=True))
    return {"positive": positive, "negative": negative}


def _ratio(counts: Sequence[float]) -> str:
    """The positive class to the negative, or the smallest to the largest."""
    ends = reversed(counts) if len(counts) == 2 else (min(counts), max(counts))
    return ":".join(f"{n / min(counts):.1f}".removesuffix(".0") for n in ends) if min(counts) else "–"


def _sides(run: Run, dataset: str) -> dict[str, str]:
    """The rows that a split trains and tests on: by class for an official one, and else their mean number."""
    about = run.datasets[dataset]
    if (tested := _official_test_counts(run, dataset)) is not None:
        return {"train": _by_class(about, np.array(about["counts"]) - tested), "test": _by_class(about, tested)}
    sides = {"train": about["train_rows"], "test": about["test_rows"]}
    if about["protocol"]["use"] == "transfer":
        labelled = about["rows"] - about["test_rows"]
        noise = about["train_rows"] - labelled - about["source_rows"]
        sides |= {"train": labelled, "source": about["source_rows"], "noise": noise}
    return {side: f"{rows:,.0f}" for side, rows in sides.items()}


def _official_test_counts(run: Run, dataset: str) -> np.ndarray | None:
    about = run.datasets[dataset]
    whole = next((method for method in run.methods if run.is_whole(dataset, method)), None)
    if about["protocol"]["use"] != "official" or not about["fixed_test_set"] or whole is None:
        return None
    return confusion(run, dataset, whole).sum(axis=1).round().astype(int)


def _by_class(about: Record, counts: np.ndarray) -> str:
    named = [f"{n:,} {label}" for label, n in zip(about["classes"], counts, strict=True)]
    return f"{listing(reversed(named) if len(named) == 2 else named)} ({_ratio(counts.tolist())})"


def _official_split(run: Run, dataset: str) -> str | None:
    if _official_test_counts(run, dataset) is None:
        return None
    return "the official split trains on {train} and tests on {test}".format(**_sides(run, dataset))
