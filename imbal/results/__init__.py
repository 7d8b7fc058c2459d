"""The results folder: what a run writes, and all that reports read."""
