"""The package's front door."""

import functools
import json
import os
from collections.abc import Callable, Iterable
from typing import Any, Literal, overload

from . import _models
from ._batch import Column, apply
from ._engine import Engine
from ._records import Annotated, Difference, Finding, Mark, RemovedMark


class Punctuator:
    """A model with the options of ``judou tag``. It can be pickled, and shared between threads.

    Every call but `compare` takes a string, a sequence of strings or a pandas column, and answers in
    the same shape. Many texts in one call share the cores, and each comes out as it would alone.
    Missing values (None, NaN, pandas.NA) stay as they are.

    >>> Punctuator(model="fast", marks="breaks").punctuate(["白日依山盡黃河入海流", None])
    ['白日依山盡。黃河入海流。', None]

    Args:
        model: "best", "fast", a model file, a training folder or "hf:OWNER/NAME[@REVISION]".
        marks: Which marks to write: all, stops without quotation and title marks, or 。 at every pause.
        existing: Marks in the text stay; or stay as pauses, to be marked afresh; or go.
        quotes: The glyphs of new quotation marks: those that suit the text, 「」 or “”.
        never: Marks that house style forbids, such as "！；".
        words: Names and terms that get no mark inside, or the `Path` of a UTF-8 file with one a line.
        lines: What line breaks mean.
        form: The markup of the texts, such as "xml", "markdown" or "json". By default they have none.
        field: The JSON key or CSV column that holds the text.
        lm: A language model that helps where the model is unsure. It is slower.
        threads: How many cores to use. By default, all.

    Raises:
        OSError: A model or the word list cannot be read or fetched.
        ValueError: An option has a wrong value, or a file is not a sound model.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] = "best",
        *,
        marks: Literal["full", "stops", "breaks"] = "full",
        existing: Literal["keep", "pauses", "drop"] = "keep",
        quotes: Literal["auto", "corner", "curly"] = "auto",
        never: str = "",
        words: Iterable[str] | os.PathLike[str] = (),
        lines: Literal["auto", "paragraph", "wrapped", "verse"] = "auto",
        form: str | None = None,
        field: str | None = None,
        lm: str | os.PathLike[str] | None = None,
        threads: int | None = None,
    ) -> None:
        if threads is not None and threads < 1:
            raise ValueError(f"threads must be 1 or more, not {threads}")
        settings = {
            "marks": marks,
            "existing": existing,
            "quotes": quotes,
            "never": never,
            "words": _read_words(words),
            "lines": lines,
            "form": form,
            "field": field,
        }
        model, lm = _models.full_name(model), None if lm is None else _models.full_name(lm)
        self._options: dict[str, Any] = {"model": model, **settings, "lm": lm, "threads": threads}
        self._engine = Engine(_models.load(model, lm), json.dumps(settings), threads)

    def __reduce__(self) -> tuple[Callable[[], "Punctuator"], tuple[()]]:
        return functools.partial(type(self), **self._options), ()

    def __repr__(self) -> str:
        defaults = Punctuator.__init__.__kwdefaults__ or {}
        chosen = {name: value for name, value in self._options.items() if value != defaults.get(name)}
        shown = (f"{name}={'[...]' if name == 'words' else repr(value)}" for name, value in chosen.items())
        return f"Punctuator({', '.join(shown)})"

    @overload
    def punctuate(self, texts: str) -> str: ...
    @overload
    def punctuate(self, texts: Column) -> Any: ...
    @overload
    def punctuate(self, texts: Iterable[str]) -> list[str]: ...
    @overload
    def punctuate(self, texts: Iterable[str | None]) -> list[str | None]: ...
    def punctuate(self, texts: object) -> object:
        """The text with marks. No other character changes.

        >>> Punctuator().punctuate("白日依山盡黃河入海流")
        '白日依山盡，黃河入海流。'
        """
        return apply(self._engine, self._engine.punctuate, texts)

    @overload
    def sentences(self, texts: str) -> list[str]: ...
    @overload
    def sentences(self, texts: Column) -> Any: ...
    @overload
    def sentences(self, texts: Iterable[str]) -> list[list[str]]: ...
    @overload
    def sentences(self, texts: Iterable[str | None]) -> list[list[str] | None]: ...
    def sentences(self, texts: object) -> object:
        """The text with marks, cut into sentences.

        >>> Punctuator().sentences("白日依山盡黃河入海流欲窮千里目更上一層樓")
        ['白日依山盡，黃河入海流。', '欲窮千里目，更上一層樓。']
        """
        return apply(self._engine, self._engine.sentences, texts)

    @overload
    def annotate(self, texts: str) -> Annotated: ...
    @overload
    def annotate(self, texts: Column) -> Any: ...
    @overload
    def annotate(self, texts: Iterable[str]) -> list[Annotated]: ...
    @overload
    def annotate(self, texts: Iterable[str | None]) -> list[Annotated | None]: ...
    def annotate(self, texts: object) -> object:
        """The text with marks, and the place and confidence of each new one.

        >>> comma = Punctuator().annotate("白日依山盡黃河入海流").marks[0]
        >>> comma.mark, comma.char, comma.confidence > 0.9
        ('，', 5, True)
        """

        def work(texts: list[str]) -> list[Annotated]:
            return [
                Annotated(text, list(map(Mark._make, marks)), list(map(RemovedMark._make, removed)))
                for text, marks, removed in self._engine.annotate(texts)
            ]

        return apply(self._engine, work, texts)

    @overload
    def check(self, texts: str, *, threshold: float | None = None) -> list[Finding]: ...
    @overload
    def check(self, texts: Column, *, threshold: float | None = None) -> Any: ...
    @overload
    def check(self, texts: Iterable[str], *, threshold: float | None = None) -> list[list[Finding]]: ...
    @overload
    def check(
        self, texts: Iterable[str | None], *, threshold: float | None = None
    ) -> list[list[Finding] | None]: ...
    def check(self, texts: object, *, threshold: float | None = None) -> object:
        """The likely faults of a punctuated text, surest first, as ``judou check`` lists them.

        `threshold` is the least confidence of a finding, from 0 to 1. A lower one finds more.

        >>> finding = Punctuator().check("白日依山盡，黃河入海流。欲窮千里，目更上一層樓。")[0]
        >>> finding.kind, finding.found, finding.suggested
        ('misplaced', '，目', '目，')
        """

        def work(texts: list[str]) -> list[list[Finding]]:
            return [list(map(Finding._make, findings)) for findings in self._engine.check(texts, threshold)]

        return apply(self._engine, work, texts)

    @overload
    def fix(self, texts: str, *, threshold: float | None = None) -> str: ...
    @overload
    def fix(self, texts: Column, *, threshold: float | None = None) -> Any: ...
    @overload
    def fix(self, texts: Iterable[str], *, threshold: float | None = None) -> list[str]: ...
    @overload
    def fix(self, texts: Iterable[str | None], *, threshold: float | None = None) -> list[str | None]: ...
    def fix(self, texts: object, *, threshold: float | None = None) -> object:
        """The text with the findings of `check` applied. Nothing but marks changes.

        >>> Punctuator().fix("白日依山盡，，黃河入海流。")
        '白日依山盡，黃河入海流。'
        """
        return apply(self._engine, lambda texts: self._engine.fix(texts, threshold), texts)

    def compare(self, text: str, other: str, *, threshold: float | None = None) -> list[Difference]:
        """Where another edition has different marks, and which the model prefers.

        Those where `other` is likeliest to be right come first. All are listed, unless `threshold` is set.

        >>> Punctuator().compare("欲窮千里，目更上一層樓。", "欲穷千里目，更上一层楼。")[0].prefers
        'other'
        """
        differences = self._engine.compare(text, other, threshold)
        return [Difference(Finding._make(finding), *rest) for finding, *rest in differences]


def _read_words(words: Iterable[str] | os.PathLike[str]) -> tuple[str, ...]:
    if isinstance(words, str):
        raise TypeError("words must be a list of words or a pathlib.Path, not one str")
    if isinstance(words, os.PathLike):
        with open(words, encoding="utf-8-sig") as file:
            words = file.read().splitlines()
    # In a fixed order, so that equal punctuators make equal pickles, which caches use as keys.
    return tuple(sorted(words))


@overload
def punctuate(texts: str) -> str: ...
@overload
def punctuate(texts: Column) -> Any: ...
@overload
def punctuate(texts: Iterable[str]) -> list[str]: ...
@overload
def punctuate(texts: Iterable[str | None]) -> list[str | None]: ...
def punctuate(texts: Any) -> object:
    """Punctuates a string, a sequence of strings or a pandas column, with the default options.

    >>> punctuate(["白日依山盡黃河入海流", None])
    ['白日依山盡，黃河入海流。', None]
    """
    return _default().punctuate(texts)


_default = functools.cache(Punctuator)
