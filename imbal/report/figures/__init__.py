"""The report's figures, drawn without pyplot's global state."""
