"""Exact two-class CART, compiled, for ensembles of many trees on one training fold.

Importing this package compiles the kernels or loads them from the cache, so import it late.
"""

from imbal.trees.tree import RankedFold, Tree

__all__ = ["RankedFold", "Tree"]
