"""From scores to conclusions: means and ranks, significance tests, and verdicts on claims."""
