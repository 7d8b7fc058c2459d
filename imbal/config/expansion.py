"""What a config writes once for several cases: a data set under each of `protocols`, and a claim's parts and readings.

They are written out here, before the sections are checked, so that nothing else knows of the short forms.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product
from typing import Any

from pydantic import ValidationError

from imbal.config.document import MOST_DEPTH, Document, Problem
from imbal.config.schema import DatasetEntry
from imbal.config.variants import without
from imbal.datasets.corpora.named_sets import members
from imbal.errors import suggest
from imbal.sections import Place, as_list

MOST_CLAIMS = 10_000
Keys = dict[str, Any]
# A claim's key that lists cases, and the key under which a written-out claim names its own.
CASE_KEYS = {"parts": "part", "readings": "reading"}


def expanded(document: Document) -> Document:
    """The document with an entry for each data set and each claim, which errors trace back to what was written."""
    try:
        return _under_each_protocol(_with_each_case(document))
    except Problem as problem:
        raise document.error([problem]) from None


def _named_mappings(section: Any, place: Place, example: str) -> dict[str, Any]:
    if not isinstance(section, dict) or not section:
        raise Problem(place, f"must give each a name, as in `{example}`.")
    return section


def _with_each_case(document: Document) -> Document:
    data = dict(document.data)
    named_cases = data.pop("cases", None)
    if named_cases is not None:
        _named_mappings(named_cases, ("cases",), "AUC: {from scores: {metric: auc}}")
    if not isinstance(data.get("claims"), list):
        return replace(document, data=data)
    claims: list[Any] = []
    origins: dict[Place, Place] = {}
    for number, written in enumerate(data["claims"]):
        place = ("claims", number)
        for claim in islice(_claims_of(written, named_cases or {}, place), MOST_CLAIMS + 1):
            origins["claims", len(claims)] = place
            claims.append(claim)
        if len(claims) > MOST_CLAIMS:
            raise Problem(place, f"its cases bring the config over the limit of {MOST_CLAIMS:,} claims. Use fewer.")
    return replace(document, data=data | {"claims": claims}, origins=document.origins | origins)


def _claims_of(written: Any, named_cases: Keys, place: Place) -> Iterator[Any]:
    """A claim for each case. Together they are one finding, which the verdict on record is then for."""
    if not isinstance(written, dict) or not written.keys() & CASE_KEYS:
        return iter([written])
    shared = {"finding": written.get("says")} | written
    if "verdict" in shared:
        shared["finding_verdict"] = shared.pop("verdict")
    return _in_each_case(shared, named_cases, place, depth=0)


def _in_each_case(claim: Keys, named_cases: Keys, place: Place, depth: int) -> Iterator[Keys]:
    """Cross the claim's sets of cases. A case may bring further ones."""
    if depth > MOST_DEPTH:
        raise Problem(place, "its cases name each other in a circle. Remove one of those names.")
    key = next((key for key in CASE_KEYS if key in claim), None)
    if key is None:
        yield claim
        return
    sets = [_cases(given, named_cases, (*place, key)) for given in as_list(claim[key])]
    for chosen in product(*(cases.items() for cases in sets)):
        narrowed = without(claim, key)
        for name, keys in chosen:
            names = [*as_list(narrowed.get(CASE_KEYS[key], [])), name]
            further = {
                other: as_list(narrowed[other]) + as_list(keys[other])
                for other in CASE_KEYS
                if other in keys and other in narrowed
            }
            narrowed |= keys | further | {CASE_KEYS[key]: names}
        yield from _in_each_case(narrowed, named_cases, place, depth + 1)


def _cases(given: Any, named_cases: Keys, place: Place) -> dict[str, Keys]:
    """The cases that a claim writes out, or that it names."""
    if isinstance(given, str):
        if given not in named_cases:
            raise Problem(place, f"`cases` has no '{given}'. {suggest(given, named_cases)}")
        place = ("cases", given)
        given = named_cases[given]
    for name, keys in _named_mappings(given, place, "F1: {metric: f1}").items():
        if not isinstance(keys, dict):
            raise Problem((*place, name), "must be the keys that the claim has in this case, or {} for no others.")
    return given


def _under_each_protocol(document: Document) -> Document:
    data = dict(document.data)
    protocols = data.pop("protocols", None)
    if protocols is None:
        return replace(document, data=data)
    _named_mappings(protocols, ("protocols",), "Few: {use: holdout, test: 0.9}")
    if data.get("protocol") is not None:
        raise Problem(("protocols",), "a config has protocol or protocols, not both. Remove one.")
    sets = list(_single_datasets(as_list(data.get("datasets") or [])))
    entries: list[Keys] = []
    origins: dict[Place, Place] = {}
    names_under: dict[str, list[str]] = {name: [] for name in protocols}
    for (number, label, entry), (name, protocol) in product(sets, protocols.items()):
        origins["datasets", len(entries)] = ("datasets", number)
        origins["datasets", len(entries), "protocol"] = ("protocols", name)
        names_under[name].append(name if len(sets) == 1 else f"{label}/{name}")
        entries.append(entry | {"name": names_under[name][-1], "protocol": protocol})
    data = _naming_datasets(data | {"datasets": entries}, names_under)
    return replace(document, data=data, origins=document.origins | origins)


def _single_datasets(written: list[Any]) -> Iterator[tuple[int, str, Keys]]:
    """Each data set's place, name and keys. A suite gives its sets."""
    for number, given in enumerate(written):
        entry = given if isinstance(given, dict) else {"use": given}
        if "protocol" in entry:
            raise Problem(("datasets", number, "protocol"), "each data set runs under all of `protocols`. Remove it.")
        sets = [(str(number), entry)]
        with suppress(ValidationError):  # the check of the sections reports it
            keys = without(entry, "without")
            specs = members(DatasetEntry.model_validate(entry))
            sets = [(spec.label, keys | {"use": spec.use} | spec.synthetic_levels) for spec in specs]
        yield from ((number, label, keys) for label, keys in sets)


def _naming_datasets(data: Keys, names_under: dict[str, list[str]]) -> Keys:
    """Wherever the config names data sets, let a protocol's name stand for all that run under it."""

    def resolved(entry: Any, key: str) -> Any:
        if not isinstance(entry, dict):
            return entry
        if "effect" in entry:
            entry = entry | {"effect": resolved(entry["effect"], key)}
        if not entry.get(key):
            return entry
        return entry | {key: [name for given in as_list(entry[key]) for name in names_under.get(str(given), [given])]}

    data = dict(data)
    for section, key in (("tables", "datasets"), ("figures", "datasets"), ("claims", "dataset")):
        if isinstance(data.get(section), list):
            data[section] = [resolved(entry, key) for entry in data[section]]
    if isinstance(data.get("methods"), dict):
        data["methods"] = {label: resolved(entry, "only") for label, entry in data["methods"].items()}
    return data
