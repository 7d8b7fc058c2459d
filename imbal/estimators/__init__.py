"""Recipes as scikit-learn estimators, and estimators as recipes."""
