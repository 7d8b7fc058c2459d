"""All of `imbal compare`: the panel of methods, their race, the leaderboard, the recommendation and its record."""
