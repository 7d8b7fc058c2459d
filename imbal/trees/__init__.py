"""Compiled decision trees, for ensembles of many trees on one training fold.

A module of kernels compiles them, or loads them from the cache, when it is first imported.
`trees` and `kernels` are cheap to import. Import the others late.
"""
