"""Samplers: which rows each member of an ensemble sees."""
