"""Restores the punctuation of Classical Chinese verse and prose, offline.

>>> import judou
>>> judou.punctuate("床前明月光疑是地上霜")
'床前明月光，疑是地上霜。'

`Punctuator` has the options, and the calls that give confidences, sentences and likely faults.
"""

from ._engine import VERSION
from ._punctuator import Punctuator, punctuate
from ._records import Annotated, Difference, Finding, Mark, RemovedMark

__all__ = ["Annotated", "Difference", "Finding", "Mark", "Punctuator", "RemovedMark", "punctuate"]
__version__ = VERSION
