"""Learners: what each member is."""
