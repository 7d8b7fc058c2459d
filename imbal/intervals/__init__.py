"""How sure a figure of some rows is. `of_metrics` gives any metric its 95% interval, and tests a difference.

`bootstrap` resamples the rows instead, for a run's fixed test set: it serves a user's own metric, and averages over
repeats that test different rows. These intervals show the luck of the rows alone.
`analysis` adds that of the splits and the seeds.
"""
