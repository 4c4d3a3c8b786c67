"""The marks around a character as one byte, and the logits that predict them."""

from torch import Tensor
from torch.nn import functional

# A stop's class is its place here plus one; 0 is no stop.
STOPS = "，。、；：？！"
PERIOD, ENUMERATION, QUESTION = (STOPS.index(stop) + 1 for stop in "。、？")

# The bits of a label.
STOP = 0b111
CLOSING_SHIFT = 3
CLOSING = 0b11 << CLOSING_SHIFT
OPEN_QUOTE, OPEN_TITLE, CLOSE_TITLE = 32, 64, 128

# The logits of the stop's class, of the way in which quotations close, and of the three yes-or-no marks.
CHOICES = (8, 4, 3)
LOGITS = sum(CHOICES)


def ahead(x: Tensor, steps: int, fill: int = 0) -> Tensor:
    """What stands `steps` places later along the last axis, or earlier if that is negative."""
    return functional.pad(x, (-steps, steps), value=fill)
