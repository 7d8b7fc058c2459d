"""Draw the features that a node of a classification tree tries."""

from typing import NamedTuple

import numpy as np

from imbal.trees.compiling import helper, index, inner, signed

STRIDE = np.uint64(0x9E3779B97F4A7C15)


class Draws(NamedTuple):
    features: np.ndarray  # reshuffled at each node
    per_node: int
    random_state: np.ndarray


@helper
def new_draws(width: int, per_node: int, seed: int) -> Draws:
    draws = Draws(np.empty(width, np.uint32), per_node, np.empty(1, np.uint64))
    for feature in range(width):
        draws.features[feature] = feature
    draws.random_state[0] = seed
    return draws


@inner
def _mixed(state: np.uint64) -> np.uint64:
    """The upper half of SplitMix64 (Steele, Lea and Flood, 2014), whose state moves in STRIDEs."""
    z = (state ^ state >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ z >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return z >> np.uint64(32)


@inner
def draw_bits(draws: Draws) -> np.uint64:
    """Draw a number of 32 bits."""
    draws.random_state[0] += STRIDE
    return _mixed(draws.random_state[0])


@inner
def _swap(features: np.ndarray, place: np.uint64, bits: np.uint64) -> None:
    other = place + (bits * (index(len(features)) - place) >> index(32))
    features[other], features[place] = features[place], features[other]


@inner
def draw_feature(draws: Draws, place: int) -> None:
    """Features come in random order and only a better gain replaces a split, so ties fall at random."""
    _swap(draws.features, index(place), draw_bits(draws))


@inner
def put_back(draws: Draws, place: int) -> None:
    """Undo the last `draw_feature`."""
    _swap(draws.features, index(place), _mixed(draws.random_state[0]))
    draws.random_state[0] -= STRIDE


@inner
def wants_more(draws: Draws, tried: int, has_split: bool) -> bool:
    """As in scikit-learn, the search goes on past `per_node` features until one can be split at all."""
    return (tried < draws.per_node or not has_split) and tried < signed(len(draws.features))
