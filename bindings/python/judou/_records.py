"""What the calls return. bindings/python/src/records.rs fills the fields in this order."""

from typing import Literal, NamedTuple

# A notebook shades a mark whose confidence is below one of these, as `--format html` does.
_SHADES = [(0.5, "#f5820080"), (0.8, "#f5b70040")]


class Mark(NamedTuple):
    """One new mark.

    It goes before `given[char]` in the text that was given, and is `text[output_char]` in the
    punctuated one. `line` counts from 1. `confidence` is the model's probability for this mark.
    `runner_up` is its next choice, where None is no mark.
    """

    mark: str
    char: int
    output_char: int
    line: int
    confidence: float
    runner_up: str | None
    runner_up_confidence: float


class RemovedMark(NamedTuple):
    """A mark that went, under `existing="pauses"` or `"drop"`. It began at `given[char]`."""

    mark: str
    char: int
    line: int


class Annotated(NamedTuple):
    """A punctuated text and its changes. A notebook shows it with the doubtful marks shaded."""

    text: str
    marks: list[Mark]
    removed: list[RemovedMark]

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        from html import escape  # Only notebooks need it, and it is slow to import.

        parts, written = [], 0
        for new in self.marks:
            shade = next((shade for limit, shade in _SHADES if new.confidence < limit), "none")
            title = f"{new.confidence:.0%}; {new.runner_up or 'no mark'} {new.runner_up_confidence:.0%}"
            parts.append(escape(self.text[written : new.output_char]))
            parts.append(f'<span style="color:#d2402a;background:{shade}" title="{title}">{new.mark}</span>')
            written = new.output_char + 1
        parts.append(escape(self.text[written:]))
        # Notebooks set what stands between dollar signs as mathematics, except in a <pre>.
        style = "white-space:pre-wrap;font:1.25em/2 serif"
        return f'<pre lang="lzh" style="{style}">\n{"".join(parts)}</pre>'


class Finding(NamedTuple):
    """A likely fault: the text reads `before`, `found`, `after`, and `suggested` should replace `found`.

    `found` begins at `given[char]`. `line` and `column` count from 1. `confidence` is the probability
    that this is a fault.
    """

    kind: str
    char: int
    line: int
    column: int
    confidence: float
    before: str
    found: str
    suggested: str
    after: str


class Difference(NamedTuple):
    """A place where two editions have the same words and different marks.

    `finding` suggests the other edition's marks, and its confidence is that those are the right ones.
    """

    finding: Finding
    prefers: Literal["this", "other"]
    other_line: int
    other_column: int
