"""All of `imbal compare`: its goal, its panel, the run, the advice, and the text and record of that advice."""
