"""What the page says of how the data were prepared."""

from collections.abc import Sequence

HOW_TO_DROP = "fill it in, or give doc.data missing='drop' to leave out every such row"


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def dropped(lost: int, rows: int) -> str:
    subject = "1 has a missing value and is" if lost == 1 else f"{lost:,} have missing values and are"
    return f"Of the {rows:,} rows of data, {subject} left out, which leaves {rows - lost:,}."


def coded(heading: str, indicated: Sequence[str], base: str | None) -> str:
    levels = listed([f"“{level}”" for level in indicated])
    columns = f"an indicator of {levels}" if len(indicated) == 1 else f"indicators of {levels}, in this order"
    ending = "there is no base level" if base is None else f"the base level is “{base}”"
    return f"The variable “{heading}” enters as {columns}; {ending}."
