"""What a run writes to its results folder, and what it takes from earlier runs."""
