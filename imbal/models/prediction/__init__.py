"""New rows in, predictions out: what `imbal predict` does."""
