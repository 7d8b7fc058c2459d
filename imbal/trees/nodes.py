"""The layout of a tree's node, which the kernels and the fitted trees share."""

import numpy as np

# `left` counts from the tree's root, and is 0 in a leaf. The right child is left + 1.
NODE = np.dtype([("threshold", "f8"), ("decrease", "f8"), ("feature", "u4"), ("left", "u4")], align=True)
