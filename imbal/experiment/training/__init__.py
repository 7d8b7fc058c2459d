"""What happens on one split: its rows are encoded, a method is fitted, and the test rows are scored."""
