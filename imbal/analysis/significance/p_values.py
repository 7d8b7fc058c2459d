"""The one way to write a p value: with three decimals, or as less than 0.001."""

SMALLEST_SHOWN = 0.001


def p_text(p: float) -> str:
    """As a table has it."""
    return f"<{SMALLEST_SHOWN}" if p < SMALLEST_SHOWN else f"{p:.3f}"


def p_statement(p: float) -> str:
    """As a sentence has it."""
    return f"p < {SMALLEST_SHOWN}" if p < SMALLEST_SHOWN else f"p = {p_text(p)}"
