"""How large a data set may be."""

from derive.terms.errors import LimitError

MAX_ROWS = 100_000
MAX_NUMBERS = 2_000_000
MAX_BYTES = 50_000_000
MAX_LEVELS = 50


def need_modest(what: str, rows: int, columns: int) -> None:
    if max(rows, columns) > MAX_ROWS:
        raise LimitError(f"{what}: more than {MAX_ROWS:,} rows or columns; take a sample")
    if rows * columns > MAX_NUMBERS:
        raise LimitError(f"{what}: more than {MAX_NUMBERS:,} numbers; take a sample, or fewer columns")
