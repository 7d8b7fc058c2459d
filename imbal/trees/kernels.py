"""Compile or load kernels ahead of their use, so that workers do not each compile them, nor time that."""

from collections.abc import Callable, Collection
from importlib import import_module

import numpy as np

USES = ("cart", "extra", "boost", "symmetric", "additive", "sparse")


def load_kernels(uses: Collection[str] = USES, n_classes: int = 2) -> None:
    """Get ready to grow and score the trees of these uses. "sparse" scores sparse rows, and grows nothing."""
    if "sparse" in uses:
        import_module("imbal.trees.scoring_sparse")
    if not set(uses) - {"sparse"}:
        return
    import_module("imbal.trees.scoring_dense")
    if "cart" in uses:
        growing = import_module("imbal.trees.growing")
        compile_kernel = growing.for_two_classes if n_classes == 2 else growing.for_any_classes
        compile_kernel()
    if "extra" in uses:
        import_module("imbal.trees.random_cuts").with_random_cuts()
    if "boost" in uses:
        _boost_once(import_module("imbal.trees.boosting").boost, max_depth=1, max_leaves=2)
    if "symmetric" in uses:
        _boost_once(import_module("imbal.trees.symmetric_boosting").boost_symmetric, depth=1)
    if "additive" in uses:
        import_module("imbal.trees.additive")


def _boost_once(boost: Callable, **shape: int) -> None:
    from imbal.trees.ranked import RankedFold

    settings = {"learning_rate": 1, "min_samples_leaf": 1, "max_features": 1, "subsample": 1, "l2": 0, "seed": 0}
    _, stages = boost(RankedFold(np.eye(2), np.arange(2)), np.arange(2), stages=[1], **settings, **shape)
    next(stages)
