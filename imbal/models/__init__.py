"""A method fitted for use: making it, its file, and scoring new rows with it."""
