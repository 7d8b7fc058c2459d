"""Samplers, learners and ensembles. Nothing here knows of files, configs or the terminal."""
