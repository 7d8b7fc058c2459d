"""A module per public corpus."""
