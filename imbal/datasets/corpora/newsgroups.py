"""20 Newsgroups, collected by Ken Lang: both halves of the `bydate` release."""

import re
from collections import defaultdict
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import numpy as np

from imbal.datasets.assembling import text_dataset
from imbal.datasets.corpora.store import Remote, Store
from imbal.datasets.dataset import NOISE, SOURCE, TARGET, Dataset
from imbal.datasets.readers.archives import archive_members
from imbal.datasets.schema import Schema
from imbal.datasets.spec import DatasetSpec
from imbal.errors import InputError, suggest

ARCHIVE = Remote(
    "20news/20news-bydate.tar.gz",
    "https://ndownloader.figshare.com/files/5975967",
    "8f1b2514ca22a5ade8fbb9cfa5727df95fa587f4c87b786e15c759fa66d95610",
)


class _Selection(NamedTuple):
    """What an entry asks of the archive, in a form that can be a cache's key."""

    groups: tuple[str, ...]
    source: tuple[str, ...]
    noise: tuple[str, ...]
    drop_stop_words: bool


def load(store: Store, spec: DatasetSpec) -> Dataset:
    """Load the entry's newsgroups, or all. A source group takes the label of the target group in the same position."""
    archive = store.get(ARCHIVE)
    selection = _Selection(tuple(spec.groups), tuple(spec.source), tuple(spec.noise), spec.stop_words != "keep")
    return _dataset_of(archive, archive.stat().st_mtime_ns, selection)


def body_of(message: bytes) -> str:
    """Give the text after the header block, which names the group."""
    _, *body = re.split(r"\r?\n\r?\n", message.decode("latin-1"), maxsplit=1)
    return "".join(body)


@lru_cache(maxsize=1)  # a config often names the same groups again, under another protocol
def _dataset_of(archive: Path, changed_at: int, selection: _Selection) -> Dataset:
    messages = _messages_by_group(archive)
    _check_groups(selection, list(messages))
    targets = selection.groups or sorted(messages)
    parts = [(group, group, TARGET) for group in targets]
    parts += [(group, label, SOURCE) for group, label in zip(selection.source, targets, strict=False)]
    parts += [(group, targets[0], NOISE) for group in selection.noise]  # the protocol draws their labels
    texts = []
    labels = []
    domains = []
    for group, label, domain in parts:
        for message in messages[group]:
            texts.append(body_of(message))
            labels.append(label)
            domains.append(domain)
    is_transfer = bool(selection.source or selection.noise)
    domain_of_rows = np.array(domains) if is_transfer else None
    return text_dataset(texts, labels, Schema.of_text("text", selection.drop_stop_words), domain=domain_of_rows)


def _messages_by_group(archive: Path) -> dict[str, list[bytes]]:
    messages = defaultdict(list)
    for name, message in sorted(archive_members(archive)):  # the same order however it was packed
        group = PurePosixPath(name).parent.name
        messages[group].append(message)
    return messages


def _check_groups(selection: _Selection, known: list[str]) -> None:
    named = [*selection.groups, *selection.source, *selection.noise]
    for group in named:
        if group not in known:
            raise InputError(f"'{group}' is not a newsgroup. {suggest(group, known)}")
        if named.count(group) > 1:
            raise InputError(f"'{group}' is named twice, so test messages would be trained on. Name it once.")
    if selection.source and len(selection.source) != len(selection.groups):
        raise InputError("source needs one newsgroup for each of groups, in the same order.")
