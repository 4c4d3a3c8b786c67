"""One text, many texts or a pandas column in; the same shape out."""

import sys
from collections.abc import Callable, Iterable, Mapping, Set
from typing import Any, Protocol

from ._engine import Engine


class Column(Protocol):
    """A pandas Series, for type checkers that may not have pandas."""

    @property
    def iloc(self) -> object: ...


def apply(engine: Engine, work: Callable[[list[str]], list[Any]], texts: object) -> object:
    """Calls `work` once, on every text. Missing values stay where they are."""
    if isinstance(texts, str):
        return work([texts])[0]
    if _is_missing(texts):
        return texts
    results = _items(texts)
    places = [place for place, item in enumerate(results) if not _is_missing(item)]
    strings = [_string(place, results[place]) for place in places]
    try:
        answers = work(strings)
    except UnicodeEncodeError as error:
        raise ValueError(f"item {places[strings.index(error.object)]}: {error}") from None
    except ValueError as error:
        culprit = engine.first_unreadable(strings)
        if culprit is None:
            raise
        raise ValueError(f"item {places[culprit]}: {error}") from None
    for place, answer in zip(places, answers, strict=True):
        results[place] = answer

    # Whoever passes a column has imported pandas, so judou need not.
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(texts, pandas.Series):
        are_strings = all(isinstance(answer, str) for answer in answers)
        dtype = texts.dtype if are_strings and isinstance(texts.dtype, pandas.StringDtype) else object
        return pandas.Series(results, index=texts.index, name=texts.name, dtype=dtype)
    return results


def _items(texts: object) -> list[object]:
    # These can be iterated, but would give keys, column names, numbers, or no fixed order.
    is_misleading = isinstance(texts, Mapping | Set | bytes | bytearray) or hasattr(type(texts), "columns")
    if is_misleading or not isinstance(texts, Iterable):
        raise TypeError(f"expected a str, or a sequence or column of str, not {type(texts).__name__}")
    # An Arrow array iterates over wrappers.
    return list(texts.to_pylist() if hasattr(texts, "to_pylist") else texts)


def _string(place: int, item: object) -> str:
    if not isinstance(item, str):
        raise TypeError(f"item {place} is of type {type(item).__name__}, not str")
    return item


def _is_missing(item: object) -> bool:
    if item is None or (isinstance(item, float) and item != item):
        return True
    pandas = sys.modules.get("pandas")
    return bool(pandas and (item is pandas.NA or item is pandas.NaT))
