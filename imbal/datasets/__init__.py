"""Data sets: the catalogue, users' files, and the binary tasks that are cut from them."""
