"""Made-up data sets of two features, in the shapes that papers on imbalance use.

The checkerboard is the usual one of 4 × 4 squares. Clover, paw and subclusters follow the descriptions of Napierała,
Stefanowski and Wilk (2010), and are not their files. In each, a class is spread evenly over its part of the unit
square, and every row is then moved by Gaussian noise.

`overlap` means the same in every shape: the area that the densities of the two classes share. So the best balanced
accuracy that any classifier can have is 1 - overlap / 2.
"""

import zlib
from collections.abc import Callable
from functools import cache

import numpy as np
from scipy.special import ndtr, ndtri

from imbal.datasets.dataset import Dataset
from imbal.datasets.schema import Schema
from imbal.datasets.synthetic_settings import SyntheticSettings

Region = Callable[[np.ndarray, np.ndarray], np.ndarray]  # which points of the unit square are the minority's
CLASSES = ("majority", "minority")
CELLS = 400  # along a side of the square, for working out the overlap
LEAST_OVERLAP_OF_GAUSSIANS = 1e-6  # two of them always share some


def _checkerboard(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return (np.floor(4 * x) + np.floor(4 * y)) % 2 == 1


def _clover(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Five petals that meet in the middle."""
    angles = np.radians(90 + 72 * np.arange(5))
    middles = 0.5 + 0.21 * np.column_stack([np.cos(angles), np.sin(angles)])
    petals = [_ellipse(x, y, middle, (0.22, 0.06), angle) for middle, angle in zip(middles, angles, strict=True)]
    return np.any(petals, axis=0)


def _paw(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Two ellipses close together, and a smaller one apart."""
    left = _ellipse(x, y, (0.27, 0.65), (0.2, 0.11), np.radians(110))
    right = _ellipse(x, y, (0.57, 0.7), (0.2, 0.11), np.radians(75))
    apart = _ellipse(x, y, (0.7, 0.24), (0.14, 0.08), np.radians(20))
    return left | right | apart


def _subclusters(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Five rectangles in a row, each shorter than the one before."""
    middles = np.linspace(0.14, 0.86, 5)
    half_heights = np.linspace(0.35, 0.11, 5)
    return ((np.abs(x[..., None] - middles) < 0.04) & (np.abs(y[..., None] - 0.5) < half_heights)).any(axis=-1)


def _ellipse(
    x: np.ndarray, y: np.ndarray, middle: tuple[float, float], radii: tuple[float, float], angle: float
) -> np.ndarray:
    along = (x - middle[0]) * np.cos(angle) + (y - middle[1]) * np.sin(angle)
    across = (y - middle[1]) * np.cos(angle) - (x - middle[0]) * np.sin(angle)
    return (along / radii[0]) ** 2 + (across / radii[1]) ** 2 < 1


REGIONS: dict[str, Region] = {
    "checkerboard": _checkerboard,
    "clover": _clover,
    "paw": _paw,
    "subclusters": _subclusters,
}


def generate(settings: SyntheticSettings, seed: int) -> Dataset:
    """Draw the rows. Other settings give independent ones, as a test over data sets assumes."""
    rng = np.random.default_rng([seed, zlib.crc32(repr(tuple(settings)).encode())])
    y = (rng.permutation(settings.rows) < settings.minority_rows).astype(np.int64)
    noise = rng.normal(size=(len(y), 2))
    if settings.shape == "gaussians":
        distance = -2 * ndtri(max(settings.overlap, LEAST_OVERLAP_OF_GAUSSIANS) / 2)
        X = noise + y[:, None] * distance / np.sqrt(2)
    else:
        X = _spread_evenly(REGIONS[settings.shape], y, rng) + noise * noise_for(settings.shape, settings.overlap)
    X = X.round(8)  # so that every processor has the same rows
    data = Dataset(X, y, CLASSES, positive=CLASSES[1:], schema=Schema.of_numbers(["x1", "x2"]))
    return data.with_reading(f"made-up data, with {settings}")


def _spread_evenly(region: Region, y: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Draw each row from the square again and again, until it lies in the part of its class."""
    X = np.empty((len(y), 2))
    waiting = np.arange(len(y))
    while len(waiting):
        X[waiting] = rng.random((len(waiting), 2))
        waiting = waiting[region(*X[waiting].T) != y[waiting]]
    return X


@cache
def noise_for(shape: str, overlap: float) -> float:
    """Find the sd of the noise that gives the classes of a shape this overlap."""
    from scipy.optimize import brentq  # it takes long to import

    edges = np.linspace(0, 1, CELLS + 1)
    middles = (edges[1:] + edges[:-1]) / 2
    is_minority = REGIONS[shape](*np.meshgrid(middles, middles))
    excess = is_minority / is_minority.mean() - ~is_minority / (1 - is_minority.mean())  # of one density over the other

    def overlap_at(sd: float) -> float:
        places, step = np.linspace(-4 * sd, 1 + 4 * sd, CELLS + 150, retstep=True)
        blur = -np.diff(ndtr((places[:, None] - edges) / sd))
        return 1 - np.abs(blur @ excess @ blur.T).sum() * step**2 / 2

    least = 1 / CELLS  # below the size of a cell, the overlap grows in proportion to the noise
    if overlap <= overlap_at(least):
        return float(f"{least * overlap / overlap_at(least):.3g}")
    return float(f"{brentq(lambda sd: overlap_at(sd) - overlap, least, 2, rtol=1e-4):.3g}")
