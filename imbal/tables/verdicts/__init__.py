"""Verdicts on the papers' claims, in words."""
