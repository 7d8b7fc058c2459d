"""Compile or load kernels ahead of their use, so that workers do not each compile them, nor time that."""

from collections.abc import Collection
from importlib import import_module

USES = ("cart", "extra", "boost", "sparse")


def load_kernels(uses: Collection[str] = USES, n_classes: int = 2) -> None:
    """Get ready to grow and score the trees of these uses. "sparse" scores sparse rows, and grows nothing."""
    if "sparse" in uses:
        import_module("imbal.trees.scoring_sparse")
    if not {"cart", "extra", "boost"} & set(uses):
        return
    import_module("imbal.trees.scoring")
    growing = import_module("imbal.trees.growing")
    if "cart" in uses and n_classes == 2:
        growing.for_two_classes()
    if "extra" in uses or ("cart" in uses and n_classes > 2):
        growing.for_any_classes()
    import_module("imbal.trees.ranked")
