"""How a model does on new rows: its metrics, its goal, and drift."""
