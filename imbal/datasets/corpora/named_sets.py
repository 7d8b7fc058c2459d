"""The data sets that a config can name."""

import re
from collections.abc import Callable
from itertools import product
from typing import NamedTuple, TypeVar

from imbal.datasets.corpora import benchmark, bundled, business, keel, newsgroups, reviews, webspam
from imbal.datasets.corpora.store import Store
from imbal.datasets.dataset import Dataset
from imbal.datasets.spec import DatasetSpec
from imbal.datasets.synthetic_settings import SYNTHETIC, name_with
from imbal.errors import suggest
from imbal.messages.option_hints import in_yaml

Spec = TypeVar("Spec", bound=DatasetSpec)


class Source(NamedTuple):
    load: Callable[[Store, DatasetSpec], Dataset] | None  # None for rows that are drawn by the seed
    summary: str


class Suite(NamedTuple):
    members: list[str]
    summary: str


SUITES = {
    "keel": Suite(keel.TWO_CLASS, "A suite: KEEL's 44 two-class sets, each on its own five folds"),
    "keel-multi": Suite(keel.MULTI_CLASS, "A suite: 14 of KEEL's sets with 3 to 8 classes"),
    "zenodo": Suite([f"zenodo/{name}" for name in benchmark.NAMES], "A suite: the 27 sets of Ding (2011)"),
    "business": Suite(list(business.TABLES), "A suite: 12 raw tables with categories, gaps, dates and texts"),
}
DATASETS = {
    "breast-cancer": Source(bundled.load, "Wisconsin diagnostic, shipped with scikit-learn"),
    "digits": Source(bundled.load, "Handwritten digits, shipped with scikit-learn; needs positive"),
    "wine": Source(bundled.load, "Three cultivars, shipped with scikit-learn; needs positive"),
    SYNTHETIC: Source(None, "Made up, of two features; choose or sweep its shape, rows, ratio and overlap"),
    "webspam-uk2006": Source(webspam.uk2006, "Web spam, all features, official split; you supply the files"),
    "webspam-uk2006-content6": Source(webspam.uk2006_content6, "Web spam, 6 features, official split"),
    "webspam-uk2006-content96": Source(webspam.uk2006_content96, "Web spam, 96 features, fewer hosts, official split"),
    "webspam-uk2007": Source(webspam.uk2007, "Web spam, all features, official split; 134 MB"),
    "webspam-uk2007-obvious": Source(webspam.uk2007_obvious, "Web spam, 2 features, official split"),
    "webspam-uk2007-set1-content": Source(webspam.uk2007_content, "Web spam training set, 96 content features"),
    "webspam-uk2007-set1-link": Source(webspam.uk2007_link, "Web spam training set, 41 link features"),
    "webspam-uk2007-votes": Source(webspam.uk2007_votes, "The assessors' votes on 6,053 hosts"),
    **dict.fromkeys(keel.TWO_CLASS, Source(keel.load, "KEEL, two classes, with its five folds")),
    **dict.fromkeys(keel.MULTI_CLASS, Source(keel.load, "KEEL, more than two classes")),
    **dict.fromkeys(SUITES["zenodo"].members, Source(benchmark.load, "UCI and LIBSVM benchmark (Ding, 2011)")),
    **{name: Source(benchmark.load, f"The same as zenodo/{name}") for name in benchmark.NAMES},
    **{name: Source(business.load, table.summary) for name, table in business.TABLES.items()},
    "20newsgroups": Source(newsgroups.load, "Usenet messages; choose groups, and for transfer source and noise"),
    "reviews-hotel": Source(reviews.load, "Chinese hotel reviews (ChnSentiCorp)"),
    "reviews-takeaway": Source(reviews.load, "Chinese takeaway reviews"),
    **{name: Source(reviews.load, f"Chinese shopping reviews: {cat}") for name, cat in reviews.CATEGORIES.items()},
}


def members(spec: Spec) -> list[Spec]:
    """An entry for each set of a suite or a sweep, with its other keys. Any other entry stands for itself."""
    if spec.use == SYNTHETIC and not spec.synthetic:
        return _of_sweep(spec)
    if spec.use not in SUITES:
        return [spec]
    suite = {name.partition("/")[2]: name for name in SUITES[spec.use].members}
    left_out = [name.removeprefix(f"{spec.use}/") for name in spec.without]
    if unknown := [name for name in left_out if name not in suite]:
        raise ValueError(f"the suite {spec.use} has no set '{unknown[0]}' to do without. {suggest(unknown[0], suite)}")
    if suite.keys() <= set(left_out):
        raise ValueError(f"without leaves nothing of the suite {spec.use}. Keep a set, or remove the entry")
    return [
        spec.model_copy(update={"use": name, "name": f"{spec.name or spec.use}/{short}", "without": []})
        for short, name in suite.items()
        if short not in left_out
    ]


def _of_sweep(spec: Spec) -> list[Spec]:
    levels = spec.synthetic_levels
    entries = []
    for values in product(*levels.values()):
        chosen = dict(zip(levels, values, strict=True))
        swept = {key: value for key, value in chosen.items() if len(levels[key]) > 1}
        name = spec.name and name_with(spec.name, swept)
        entries.append(spec.model_copy(update={"name": name} | {key: [value] for key, value in chosen.items()}))
    return entries


def check_names(spec: DatasetSpec) -> None:
    """Raise a ValueError unless the catalogue has all that the entry names."""
    if spec.use and spec.use not in DATASETS and spec.use not in SUITES:
        is_path = re.search(r"[./\\]", spec.use) and spec.use.partition("/")[0] not in SUITES
        hint = (
            f"For a file, write {{path: {in_yaml(spec.use)}}}." if is_path else suggest(spec.use, [*SUITES, *DATASETS])
        )
        raise ValueError(f"there is no data set '{spec.use}'. {hint}")
    if spec.without and spec.use not in SUITES:
        raise ValueError(f"without is for the suites {', '.join(SUITES)}. To leave out columns, write drop")
    members(spec)
