"""Compiled decision trees, for ensembles of many trees on one training fold.

Once per fold, `ranked` puts each column's values into ordered buckets, which all members share. A member is grown from
row numbers: an exact CART by `growing`, and an extra-tree by `random_cuts`. Buckets never decide their thresholds.
`boosting` places bins of its own, cuts only between them, and grows its trees from `histograms`.

A module of kernels compiles them, or loads them from the cache, when it is first imported.
`trees` and `kernels` are cheap to import. Import the others late.
"""
