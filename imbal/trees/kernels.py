"""Compile or load kernels ahead of their use, so that workers do not each compile them, nor time that."""

from collections.abc import Collection
from importlib import import_module
from typing import Any

import numpy as np

USES = ("cart", "extra", "boost", "additive", "sparse")


def load_kernels(uses: Collection[str] = USES, n_classes: int = 2) -> None:
    """Get ready to grow and score the trees of these uses. "sparse" scores sparse rows, and grows nothing."""
    if "sparse" in uses:
        import_module("imbal.trees.scoring_sparse")
    if not {"cart", "extra", "boost", "additive"} & set(uses):
        return
    import_module("imbal.trees.scoring_dense")
    if "cart" in uses:
        growing = import_module("imbal.trees.growing")
        compile_kernel = growing.for_two_classes if n_classes == 2 else growing.for_any_classes
        compile_kernel()
    if "extra" in uses:
        import_module("imbal.trees.random_cuts").with_random_cuts()
    if "boost" in uses:
        _boost_once()
    if "additive" in uses:
        import_module("imbal.trees.additive")


def _boost_once() -> None:
    from imbal.trees.boosting import boost
    from imbal.trees.ranked import RankedFold

    limits: dict[str, Any] = {"max_depth": 1, "max_leaves": 2, "min_samples_leaf": 1, "max_features": 1}
    boost(
        RankedFold(np.eye(2), np.arange(2)), np.arange(2), size=1, learning_rate=1, subsample=1, l2=0, seed=0, **limits
    )
