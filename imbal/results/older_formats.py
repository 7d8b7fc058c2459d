"""Bring the run.json of an earlier release to the present format. No reader needs to know of the older ones.

Release 0.1 wrote format 1, and release 0.2 format 2. A key that was only added has a default in `run_record`.
"""

import re
from copy import deepcopy
from typing import Any

from imbal.results.pooling import POOLED, usual_average

Content = dict[str, Any]  # JSON as it was read


def migrated(content: Content) -> Content:
    """Return the content of a run.json of any format as the present one would have it."""
    for version, to_next_format in ((1, _to_format_2), (2, _to_format_3)):
        if content["format_version"] == version:
            content = deepcopy(content) | {"format_version": version + 1}
            to_next_format(content)
    return content


def _to_format_2(content: Content) -> None:
    content["has_score_kinds"] = False
    for dataset in content["datasets"]:
        dataset["splits"] = _count_splits(dataset)
    for claim in content["config"]["claims"]:
        if "wins" in claim or "largest_on" in claim:
            claim.pop("verdict", None)  # it was reached by the means alone


def _count_splits(dataset: Content) -> int:
    protocol = dataset["protocol"]
    ready_made = re.match(r"(\d+) ready-made folds", dataset["protocol_text"])
    folds = int(ready_made[1]) if ready_made else protocol.get("folds", 1)
    return folds * protocol.get("repeats", 1)


def _to_format_3(content: Content) -> None:
    """Add pooling, and keep only those verdicts on record that today's tests would reach in the same way."""
    content.setdefault("pooled", {})
    for dataset in content["datasets"]:
        dataset.setdefault("average", usual_average(len(dataset["classes"])))
    retested = {dataset["name"] for dataset in content["datasets"] if _had_another_test(dataset)}
    for number, claim in enumerate(content["config"]["claims"], 1):
        if retested.intersection(claim.get("dataset") or retested) or _had_another_rule(claim):
            claim.pop("verdict", None)
        if "finding" in claim:  # whose claims counted as readings, and never as parts
            claim.setdefault("reading", f"claim {number}")


def _had_another_rule(claim: Content) -> bool:
    had_no_margin = bool(claim.keys() & {"value", "above", "by"})
    # That verdict also stood for a better result, and for two methods that came out as the same model.
    return had_no_margin or claim.get("verdict") == "not reproduced"


def _had_another_test(dataset: Content) -> bool:
    protocol = dataset["protocol"]
    is_pooled = dataset["average"] == POOLED and dataset["splits"] > protocol.get("repeats", 1)
    is_bootstrapped = dataset["fixed_test_set"] and protocol["use"] != "whole"
    return is_pooled or is_bootstrapped or protocol["use"] == "transfer"
