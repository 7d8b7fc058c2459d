"""Confidence intervals and significance tests over splits and data sets."""
