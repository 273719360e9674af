"""Bounds set above real use, so that a mistake is refused in seconds and does not exhaust the memory."""

MAX_LENGTH = 20_000
MAX_NESTING = 20
MAX_TOKENS_IN_FACTOR = 300
MAX_RANGE = 101
MAX_TERMS = 1_000
MAX_PRODUCTS = 100_000
"""formulaic expands a power of n terms by listing all n^k products."""
MAX_ORDER = 8
MAX_DEGREE = 10
MAX_DF = 50
MAX_LEVELS = 500
MAX_COLUMNS = 1_000
MAX_CELLS = 500_000_000
