"""Texts that differ in a few words, as forwarded or filled-in messages do."""

import numpy as np
from scipy import sparse

from imbal.datasets.units.partitions import connected_sets

FEWEST_WORDS = 12  # shorter texts overlap by chance
LEAST_OVERLAP = 0.75  # the shared words, as a share of the words of either
SIGNATURES = 10
WORDS_PER_SIGNATURE = 3


def similar_texts(counts: sparse.csr_matrix) -> np.ndarray:
    """A number per text, which is equal for long texts that share most of their words.

    Texts are compared only if they have a signature in common, which is made by Broder's MinHash.
    """
    long_texts = np.flatnonzero(counts.getnnz(axis=1) >= FEWEST_WORDS)
    if len(long_texts) < 2:
        return np.arange(counts.shape[0])
    words = sparse.csr_matrix(counts[long_texts] != 0)
    rng = np.random.default_rng(0)
    first, second = np.hstack([_pairs_with_one_signature(words, rng) for _ in range(SIGNATURES)])
    shared = words[first].multiply(words[second]).getnnz(axis=1)
    lengths = words.getnnz(axis=1)
    is_copy = shared >= LEAST_OVERLAP * (lengths[first] + lengths[second] - shared)
    return connected_sets(counts.shape[0], long_texts[first[is_copy]], long_texts[second[is_copy]])


def _pairs_with_one_signature(words: sparse.csr_matrix, rng: np.random.Generator) -> np.ndarray:
    """2 × pairs. A signature is a text's first word in each of some random orders of all words."""
    signatures = np.zeros(words.shape[0])
    for _ in range(WORDS_PER_SIGNATURE):
        place_of_word = rng.random(words.shape[1])
        signatures += rng.random() * np.minimum.reduceat(place_of_word[words.indices], words.indptr[:-1])
    order = np.argsort(signatures)
    is_shared = np.diff(signatures[order]) == 0
    return np.stack([order[:-1][is_shared], order[1:][is_shared]])
