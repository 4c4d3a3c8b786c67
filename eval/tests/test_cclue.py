"""CCLUE's rules, on a paragraph in its format."""

from pathlib import Path

import pytest

import score_cclue

TAGGED = """-DOCSTART- -SEG- -PUNC- -QUOTE- -BOOK-

子 O O O O
曰 B B-: O O
過 O O B O
而 O O I O
不 O O I O
改 B B-, I O
是 O O I O
謂 O O I O
過 O O I O
矣 B B-. I O

"""


@pytest.fixture
def gold(tmp_path: Path) -> list[score_cclue.Paragraph]:
    (tmp_path / "儒藏.test.txt").write_text(TAGGED, "utf-8")
    return list(score_cclue.paragraphs(tmp_path))


def test_the_tags_are_written_as_marks(gold: list[score_cclue.Paragraph]) -> None:
    assert [paragraph.written() for paragraph in gold] == ["子曰：“過而不改，是謂過矣。”"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("《子》曰：「過而不改，是謂過矣。」", (100, 100, 100)),
        ("子曰，「過而不改」，是謂過矣。", (100, 66.67, 0)),
        ("子曰過而不改是謂過矣。", (50, 50, 0)),
        ("「子曰：『過而不改，是謂過矣。』」", (100, 100, 100)),
    ],
)
def test_scores(gold: list[score_cclue.Paragraph], line: str, expected: tuple[float, ...]) -> None:
    scores = score_cclue.score(gold, [line])
    assert (scores["seg"], scores["punc"], scores["quote"]) == expected


def test_a_changed_character_is_refused(gold: list[score_cclue.Paragraph]) -> None:
    with pytest.raises(ValueError, match="characters differ"):
        score_cclue.score(gold, ["子曰：过而不改，是谓过矣。"])
