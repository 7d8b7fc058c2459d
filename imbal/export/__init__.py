"""A bundle from which someone else can print the same tables, and compute the same scores."""
