"""Ensembles: how members are trained and combined."""
