"""A method fitted for use: fitting it, storing it, predicting with it, and monitoring it."""
