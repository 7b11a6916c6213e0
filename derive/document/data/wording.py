"""What the page says of how the data were prepared."""

from collections.abc import Sequence

from derive.document.items import Phrase

HOW_TO_DROP = "fill it in, or give doc.data missing='drop' to leave out every such row"


def dropped(lost: int, rows: int) -> str:
    if lost == 1:
        sentence = "Of the {0} rows of data, {1} has a missing value and is left out, which leaves {2}."
    else:
        sentence = "Of the {0} rows of data, {1} have missing values and are left out, which leaves {2}."
    return Phrase(sentence, *(f"{count:,}" for count in (rows, lost, rows - lost)))


def coded(heading: str, indicated: Sequence[str], base: str | None) -> str:
    if len(indicated) == 1:
        sentence = "The variable {0} enters as an indicator of {1}; {2}."
    else:
        sentence = "The variable {0} enters as indicators of {1}, in this order; {2}."
    ending = Phrase("there is no base level") if base is None else Phrase("the base level is {0}", _quoted(base))
    return Phrase(sentence, _quoted(heading), tuple(map(_quoted, indicated)), ending)


def _quoted(words: str) -> Phrase:
    return Phrase("“{0}”", words)
