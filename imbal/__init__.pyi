# What type checkers and editors read in place of the lazy imports of __init__.py.

__version__: str
_IMPORTED_AT: float
