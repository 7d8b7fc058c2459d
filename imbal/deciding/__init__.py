"""From scores to classes. All of it is pure functions of scores, so a new rule needs no new fit."""
