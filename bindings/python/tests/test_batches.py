"""Many texts in one call."""

import pandas
import pyarrow
import pytest

import judou

BARE, MARKED = "白日依山盡黃河入海流", "白日依山盡，黃河入海流。"


def test_each_text_comes_out_as_it_would_alone(fast: judou.Punctuator, paragraphs: list[str]) -> None:
    assert fast.punctuate(paragraphs * 30) == [fast.punctuate(text) for text in paragraphs] * 30


@pytest.mark.parametrize(
    "kind", [list, tuple, iter, pyarrow.array, lambda texts: pandas.Series(texts, dtype=object).to_numpy()]
)
def test_any_sequence_gives_a_list(fast: judou.Punctuator, kind: type) -> None:
    assert fast.punctuate(kind([BARE, None, ""])) == [MARKED, None, ""]
    assert fast.punctuate(kind([])) == []


def test_missing_values_stay(fast: judou.Punctuator) -> None:
    for missing in (None, float("nan"), pandas.NA):
        assert fast.punctuate(missing) is missing
        assert fast.annotate([BARE, missing])[1] is missing


@pytest.mark.parametrize("dtype", [object, "str", "string", "category"])
def test_a_column_keeps_its_index_and_name(fast: judou.Punctuator, dtype: object) -> None:
    column = pandas.Series([BARE, None, BARE], index=[7, 3, 3], name="body").astype(dtype)
    marked = fast.punctuate(column)
    assert (marked.name, list(marked.index)) == ("body", [7, 3, 3])
    assert list(marked.isna()) == list(column.isna())
    assert marked[7] == MARKED
    assert marked.dtype == (object if dtype == "category" else column.dtype)
    assert fast.sentences(column)[7] == [MARKED]
    assert fast.annotate(column)[7].text == MARKED


@pytest.mark.parametrize("texts", [BARE.encode(), {BARE}, {"text": BARE}, pandas.DataFrame({BARE: [1]}), 5])
def test_what_is_no_sequence_of_texts_is_refused(fast: judou.Punctuator, texts: object) -> None:
    with pytest.raises(TypeError, match=type(texts).__name__):
        fast.punctuate(texts)


@pytest.mark.parametrize(("item", "error"), [(5, TypeError), ("甲\0乙", ValueError), ("\ud800", ValueError)])
def test_a_bad_item_is_named(fast: judou.Punctuator, item: object, error: type[Exception]) -> None:
    with pytest.raises(error, match="^item 2"):
        fast.punctuate([BARE, None, item])
