"""Means and ranks of a run's cells, by any of their coordinates."""
