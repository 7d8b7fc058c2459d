"""Moved to descriptions.py."""

from imbal.experiment.descriptions import minority_types

__all__ = ["minority_types"]
