"""Which notebook cell is running, so that running it again replaces what it added."""

import sys
from collections.abc import Hashable


def running_cell() -> tuple[Hashable, int]:
    """The cell's identity and the number of this run; the same always, outside a notebook."""
    module = sys.modules.get("IPython")
    shell = module.get_ipython() if module else None
    result = shell.displayhook.exec_result if shell else None
    if result is None:
        return None, 0
    # A front end that sends no cell id leaves only the text to know a cell by.
    return result.info.cell_id or result.info.raw_cell, result.execution_count
