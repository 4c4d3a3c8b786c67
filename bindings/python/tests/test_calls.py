"""The calls give what the command line gives."""

import doctest
import json
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest
from conftest import Command

import judou

ROOT = Path(__file__).parents[3]
# A byte-order mark, an emoji and a rare character make bytes, UTF-16 and code points disagree.
AWKWARD = "\ufeff😀𠮷曰白日依山盡黃河入海流\r\n欲窮千里目。更上一層樓"


def test_the_examples_in_the_docstrings_and_the_manual_hold() -> None:
    results = [doctest.testmod(module) for module in (judou, judou._punctuator)]
    manual = re.sub("(?m)^```", "\n", (ROOT / "docs/python.md").read_text("utf-8"))
    results.append(doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(manual, {}, "", "", 0)))
    assert all(result.attempted and not result.failed for result in results)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"model": "fast", "marks": "stops"},
        {"model": "fast", "never": "！？", "quotes": "curly"},
        {"model": "fast", "existing": "pauses"},
        {"model": "fast", "lines": "wrapped"},
        {"model": "fast", "lm": str(ROOT / "checkpoints/lm.safetensors")},
    ],
)
def test_options_mean_what_the_flags_do(command: Command, paragraphs: list[str], options: dict) -> None:
    text = "\n".join([*paragraphs, "白日依山盡。黃河入海流。\n"])
    flags = [f"--{name}={value}" for name, value in options.items()]
    assert judou.Punctuator(**options).punctuate(text) == command("tag", *flags, given=text).stdout != text


def test_markup_is_read_only_when_it_is_named(fast: judou.Punctuator) -> None:
    record = '{"title":"欲窮千里目更上一層樓","body":"白日依山盡黃河入海流"}'
    marked = judou.Punctuator("fast", field="body").punctuate(record)
    assert json.loads(marked) == {"title": "欲窮千里目更上一層樓", "body": "白日依山盡，黃河入海流。"}
    assert "盡，" in fast.punctuate('["登樓"]白日依山盡黃河入海流')


def test_words_come_from_a_list_or_a_file(tmp_path: Path) -> None:
    (tmp_path / "names.txt").write_text("尽黄\r\n王之渙\r\n", "utf-8-sig", newline="")
    for words in (["尽黄"], tmp_path / "names.txt"):
        assert "盡黃" in judou.Punctuator("fast", words=words).punctuate("白日依山盡黃河入海流")


def test_sentences_are_those_of_the_command(command: Command, paragraphs: list[str]) -> None:
    expected = command("tag", "--model=fast", "--format=sentences", "--text", paragraphs[1]).stdout
    assert judou.Punctuator("fast").sentences(paragraphs[1]) == expected.split()


@pytest.mark.parametrize("existing", ["keep", "drop"])
def test_offsets_are_string_indices(existing: str) -> None:
    result = judou.Punctuator("fast", existing=existing).annotate(AWKWARD)
    rebuilt = [*AWKWARD, ""]
    for old in result.removed:
        assert rebuilt[old.char] == old.mark
        rebuilt[old.char] = ""
    for new in reversed(result.marks):
        assert result.text[new.output_char] == new.mark
        rebuilt[new.char] = new.mark + rebuilt[new.char]
    assert "".join(rebuilt) == result.text
    assert (bool(result.removed), result.marks[-1].line) == (existing == "drop", 2)


def test_marks_hold_the_fields_of_jsonl(command: Command, fast: judou.Punctuator) -> None:
    text = "客問曰山中何所有"
    listed = json.loads(command("tag", "--model=fast", "--format=jsonl", given=text).stdout)["marks"]
    marks = [mark._asdict() for mark in fast.annotate(text).marks]
    assert marks
    for mark, record in zip(marks, listed, strict=True):
        assert {**mark, "byte": record["byte"]} == {**record, "output_char": mark["output_char"]}


def test_findings_hold_the_fields_of_jsonl(command: Command, fast: judou.Punctuator) -> None:
    text = "😀\n白日依山盡，，黃河入海流。欲窮千里，目更上一層樓。"
    listed = command("check", "--model=fast", "--format=jsonl", given=text).stdout.splitlines()
    findings = fast.check(text)
    assert len(findings) == 2
    for finding, line in zip(findings, listed, strict=True):
        assert finding._asdict().items() <= json.loads(line).items()
        assert text.startswith(finding.found, finding.char)
    assert [finding.kind for finding in fast.check(text, threshold=1)][0] == "doubled"
    assert fast.fix([text, None]) == ["😀\n白日依山盡，黃河入海流。欲窮千里目，更上一層樓。", None]


def test_two_editions_are_compared(fast: judou.Punctuator) -> None:
    [difference] = fast.compare("欲窮千里目，更上一層樓。", "\n欲穷千里，目更上一层楼。")
    assert (difference.prefers, difference.finding.found, difference.other_line) == ("this", "目，", 2)


def test_a_notebook_shows_text_as_text_and_shades_doubts() -> None:
    class Page(HTMLParser):
        text, tags = "", []

        def handle_data(self, data: str) -> None:
            self.text += data

        def handle_starttag(self, tag: str, attributes: list) -> None:
            self.tags.append((tag, dict(attributes)))

    marks = [judou.Mark("，", 4, 4, 1, 0.99, None, 0.01), judou.Mark("。", 13, 14, 1, 0.4, "！", 0.3)]
    result, page = judou.Annotated("<b>甲，乙&amp;</b。>", marks, []), Page()
    page.feed(result._repr_html_())
    assert page.text == "\n" + result.text
    [_, (_, sure), (_, doubtful)] = page.tags
    assert sure["style"] != doubtful["style"]
    assert doubtful["title"] == "40%; ！ 30%"
