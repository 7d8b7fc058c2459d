"""The data sets that a config can name."""

from collections.abc import Callable
from typing import NamedTuple

from imbal.datasets.corpora import benchmark, bundled, newsgroups, reviews, webspam
from imbal.datasets.dataset import Dataset
from imbal.datasets.spec import DatasetSpec
from imbal.datasets.store import Store


class Entry(NamedTuple):
    load: Callable[[Store, DatasetSpec], Dataset]
    summary: str


DATASETS = {
    "breast-cancer": Entry(bundled.load, "Wisconsin diagnostic, shipped with scikit-learn"),
    "digits": Entry(bundled.load, "Handwritten digits, shipped with scikit-learn; needs positive"),
    "wine": Entry(bundled.load, "Three cultivars, shipped with scikit-learn; needs positive"),
    "webspam-uk2006": Entry(webspam.uk2006, "Web spam, all features, official split; you supply the files"),
    "webspam-uk2006-content6": Entry(webspam.uk2006_content6, "Web spam, 6 features, official split"),
    "webspam-uk2007": Entry(webspam.uk2007, "Web spam, all features, official split; 134 MB"),
    "webspam-uk2007-obvious": Entry(webspam.uk2007_obvious, "Web spam, 2 features, official split"),
    "webspam-uk2007-set1-content": Entry(webspam.uk2007_content, "Web spam training set, 96 content features"),
    "webspam-uk2007-set1-link": Entry(webspam.uk2007_link, "Web spam training set, 41 link features"),
    "webspam-uk2007-votes": Entry(webspam.uk2007_votes, "The assessors' votes on 6,053 hosts"),
    **dict.fromkeys(benchmark.NAMES, Entry(benchmark.load, "UCI and LIBSVM benchmark (Ding, 2011)")),
    "20newsgroups": Entry(newsgroups.load, "Usenet messages; choose groups, and for transfer source and noise"),
    "reviews-hotel": Entry(reviews.load, "Chinese hotel reviews (ChnSentiCorp)"),
    "reviews-takeaway": Entry(reviews.load, "Chinese takeaway reviews"),
    **{name: Entry(reviews.load, f"Chinese shopping reviews: {cat}") for name, cat in reviews.CATEGORIES.items()},
}
