"""Chinese reviews from SophonPlus/ChineseNlpCorpus. The hotel reviews are Tan Songbo's ChnSentiCorp."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from imbal.datasets.assembling import text_dataset
from imbal.datasets.corpora.store import Remote, Store
from imbal.datasets.dataset import Dataset
from imbal.datasets.schema import Schema
from imbal.datasets.spec import DatasetSpec

ADDRESS = (
    "https://raw.githubusercontent.com/SophonPlus/ChineseNlpCorpus/a0b781d72158bde242c0626c9e354d2b328865ff/datasets"
)


def _remote(name: str, sha256: str) -> Remote:
    return Remote(f"reviews/{name}", f"{ADDRESS}/{Path(name).stem}/{name}", sha256)


HOTEL = _remote("ChnSentiCorp_htl_all.csv", "1d414b9c65caf3a836abdb4efded621968502ad3338e1a9d885ae131c86083f0")
TAKEAWAY = _remote("waimai_10k.csv", "b8b5c11c00b51578d35937fca56e03a126b45381f1ea4b22893237cb377a26fe")
SHOPPING = _remote("online_shopping_10_cats.zip", "6816ded66fde9d0927ecbd370b5e12d0174d1abac35192ec014ac2a0a8d25858")
OWN_FILES = {"reviews-hotel": HOTEL, "reviews-takeaway": TAKEAWAY}
CATEGORIES = {
    "reviews-tablet": "平板",
    "reviews-shampoo": "洗发水",
    "reviews-clothes": "衣服",
    "reviews-books": "书籍",
    "reviews-phone": "手机",
    "reviews-fruit": "水果",
    "reviews-water-heater": "热水器",
    "reviews-milk": "蒙牛",
    "reviews-computer": "计算机",
    "reviews-shopping-hotel": "酒店",
}


def load(store: Store, spec: DatasetSpec) -> Dataset:
    """Load the corpus that the entry names: a file of its own, or a category of the shopping reviews."""
    name = str(spec.use)
    remote = OWN_FILES.get(name, SHOPPING)
    reviews = pd.read_csv(store.get(remote), dtype=str, keep_default_na=False)
    if remote is SHOPPING:
        reviews = reviews[reviews["cat"] == CATEGORIES[name]]
    labels = reviews["label"].map({"1": "favourable", "0": "unfavourable"})
    data = text_dataset(
        reviews["review"].tolist(), labels.tolist(), Schema.of_text("review", spec.stop_words == "drop")
    )
    rarer_class = "favourable" if remote is TAKEAWAY else "unfavourable"
    return replace(data, weights="binary", positive=(rarer_class,))
