"""From a config to a results folder: plan the cells, compute them, and save them."""
