"""Whether new rows differ from those of training: the training `profile`, the `bins` that it gives, and the test."""
