"""All of `imbal compare`: its goal, its panel, the run, the board, and the text and record of that board."""
