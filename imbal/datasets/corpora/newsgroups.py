"""20 Newsgroups, collected by Ken Lang: both halves of the `bydate` release."""

import re
from collections import defaultdict
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import numpy as np

from imbal.datasets.dataset import NOISE, SOURCE, TARGET, Dataset
from imbal.datasets.readers.archives import archive_members
from imbal.datasets.spec import DatasetSpec
from imbal.datasets.store import Remote, Store
from imbal.datasets.texts import text_dataset
from imbal.errors import InputError, suggest

ARCHIVE = Remote(
    "20news/20news-bydate.tar.gz",
    "https://ndownloader.figshare.com/files/5975967",
    "8f1b2514ca22a5ade8fbb9cfa5727df95fa587f4c87b786e15c759fa66d95610",
)


def load(store: Store, spec: DatasetSpec) -> Dataset:
    archive = store.get(ARCHIVE)
    wanted = _Wanted(tuple(spec.groups), tuple(spec.source), tuple(spec.noise), spec.stop_words)
    return _loaded(archive, archive.stat().st_mtime_ns, wanted)


class _Wanted(NamedTuple):
    groups: tuple[str, ...]
    source: tuple[str, ...]
    noise: tuple[str, ...]
    stop_words: str | None


@lru_cache(maxsize=1)  # a config often names the same groups again, under another protocol
def _loaded(archive: Path, changed_at: int, spec: _Wanted) -> Dataset:
    """A source group takes the label of the target group in the same position."""
    messages = _by_group(archive)
    groups = spec.groups or sorted(messages)
    _check_groups(spec, list(messages))
    parts = [
        *((group, group, TARGET) for group in groups),
        *((group, label, SOURCE) for group, label in zip(spec.source, groups, strict=False)),
        *((group, groups[0], NOISE) for group in spec.noise),  # the protocol draws their labels
    ]
    rows = [(body_of(text), label, domain) for group, label, domain in parts for text in messages[group]]
    texts, labels, domains = zip(*rows, strict=True)
    domain = np.array(domains) if spec.source or spec.noise else None
    return text_dataset(texts, labels, "text", spec.stop_words != "keep", domain=domain)


def body_of(message: bytes) -> str:
    """The text after the header block, which names the group."""
    _, *body = re.split(r"\r?\n\r?\n", message.decode("latin-1"), maxsplit=1)
    return "".join(body)


def _by_group(archive: Path) -> dict[str, list[bytes]]:
    messages = defaultdict(list)
    for name, data in sorted(archive_members(archive)):  # the same order however it was packed
        messages[PurePosixPath(name).parent.name].append(data)
    return messages


def _check_groups(spec: _Wanted, known: list[str]) -> None:
    named = [*spec.groups, *spec.source, *spec.noise]
    for group in named:
        if group not in known:
            raise InputError(f"'{group}' is not a newsgroup. {suggest(group, known)}")
        if named.count(group) > 1:
            raise InputError(f"'{group}' is named twice, so test messages would be trained on. Name it once.")
    if spec.source and len(spec.source) != len(spec.groups):
        raise InputError("source needs one newsgroup for each of groups, in the same order.")
