"""Predictors: what fitting leaves. Each is a frozen dataclass of arrays, numbers and other predictors.

Model files name a predictor by its kind in `models/storage/codec.py`, and hold its fields by their names.
"""
