"""What a run will compute: its data sets, their splits, and a cell for each method on each split."""
