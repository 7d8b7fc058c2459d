"""From the cells of a column to typed values: numbers, dates, categories, texts or labels."""
