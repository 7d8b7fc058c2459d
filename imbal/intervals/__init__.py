"""How sure a figure of some rows is. `of_metrics` gives any metric its 95% interval, and tests a difference.

These intervals show the luck of the rows alone. `analysis` adds that of the splits and the seeds.
"""
