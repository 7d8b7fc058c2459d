"""Output files and worker processes."""
