"""Compile or load kernels ahead of their use, so that workers do not each compile them, nor time that."""

from collections.abc import Iterable
from importlib import import_module

USES = ("cart", "extra", "boost", "sparse")


def load_kernels(uses: Iterable[str] = USES, n_classes: int = 2) -> None:
    """Get ready to grow and score the trees of these uses. "sparse" scores sparse rows, and grows nothing."""
    modules = {
        "cart": ["ranked", "growing", "scoring"],
        "extra": ["ranked", "scoring"],
        "boost": ["ranked", "scoring"],
        "sparse": ["scoring_sparse"],
    }
    for use in uses:
        for module in modules[use]:
            import_module(f"imbal.trees.{module}")
