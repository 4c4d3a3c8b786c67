"""Other people's readers see the same structure in a file before and after `judou tag`."""

import io
import random
import subprocess
import zipfile
from collections.abc import Callable
from pathlib import Path
from xml.etree import ElementTree

import docx
import html5lib
import mwparserfromhell
import pytest
from markdown_it import MarkdownIt

from harness import bare

TEXT = (
    "宋人有耕田者田中有株兔走觸株折頸而死因釋其耒而守株冀復得兔兔不可復得而身為宋國笑"
    "有僧過山寺見老人讀周易問曰先生何所得老人笑曰得睡耳僧大笑而去"
)
PARAGRAPHS = 60


def paragraphs(wrappers: list[str]) -> list[str]:
    """The text many times, cut at random, with each second part in the place of some wrapper's §."""
    draw = random.Random(0)

    def paragraph() -> str:
        cuts = [0, *sorted(draw.sample(range(1, len(TEXT)), 12)), len(TEXT)]
        parts = (TEXT[start:end] for start, end in zip(cuts, cuts[1:], strict=False))
        return "".join(
            draw.choice(wrappers).replace("§", part) if number % 2 else part
            for number, part in enumerate(parts)
        )

    return [paragraph() for _ in range(PARAGRAPHS)]


@pytest.fixture
def tag(judou: Path, tmp_path: Path) -> Callable[[str, bytes], bytes]:
    def run(name: str, content: bytes) -> bytes:
        (tmp_path / name).write_bytes(content)
        subprocess.run([judou, "tag", name, "--model", "fast", "--out", "out"], cwd=tmp_path, check=True)
        return (tmp_path / "out" / name).read_bytes()

    return run


def assert_only_marks_differ(before: list[tuple], after: list[tuple]) -> None:
    """Each node is its structure, and then its text."""
    assert [(*node[:-1], bare(node[-1])) for node in after] == before
    assert sum(node[-1].count("，") for node in after) > 3 * PARAGRAPHS


def nodes(root: ElementTree.Element) -> list[tuple]:
    return [
        (node.tag, node.attrib, len(node), f"{node.text or ''}|{node.tail or ''}") for node in root.iter()
    ]


def test_an_html5_parser(tag: Callable[[str, bytes], bytes]) -> None:
    wrappers = [
        "<b>§</b>",
        "<a href='§'>§</a>",
        "<ruby>§<rt>ren</rt></ruby>",
        "§<sup><a href='#n'>1</a></sup>",
        "<span title='§'>§</span>",
        "§<!--§-->",
        "§<br>",
    ]
    page = f"<!DOCTYPE html><title>{TEXT}</title><h1>守株待兔</h1><p>" + "<p>".join(paragraphs(wrappers))
    before, after = (html5lib.parse(text) for text in (page, tag("a.html", page.encode()).decode()))
    assert_only_marks_differ(nodes(before), nodes(after))
    assert after.findtext(".//{*}title") == TEXT


def test_a_commonmark_renderer(tag: Callable[[str, bytes], bytes]) -> None:
    wrappers = [
        "**§**",
        "*§*",
        "[§](§)",
        "[§][a]",
        "`§`",
        "§<https://a.example/§>",
        "<u>§</u>",
        "§\n",
        "§[a]",
    ]
    source = "# 守株待兔\n\n" + "\n\n".join(paragraphs(wrappers)) + "\n\n[a]: https://a.example\n"
    before, after = (
        html5lib.parse(MarkdownIt().render(text)) for text in (source, tag("a.md", source.encode()).decode())
    )
    assert_only_marks_differ(nodes(before), nodes(after))


def test_mwparserfromhell(tag: Callable[[str, bytes], bytes]) -> None:
    wrappers = [
        "[[§]]",
        "[[w:§|§]]",
        "{{專|§}}",
        "§{{*|萇音長也}}",
        "'''§'''",
        "§<ref>見論語也</ref>",
        "{{另|§|也}}",
    ]
    source = "== 守株待兔 ==\n" + "\n\n".join(paragraphs(wrappers)) + "\n[[Category:先秦寓言故事]]\n"

    def read(text: str) -> list[tuple]:
        code = mwparserfromhell.parse(text)
        targets = [str(link.title) for link in code.filter_wikilinks()]
        names = [str(template.name) for template in code.filter_templates()]
        kinds = [type(node) for node in code.filter() if not isinstance(node, mwparserfromhell.nodes.Text)]
        return [(targets, names, kinds, text)]

    assert_only_marks_differ(read(source), read(tag("a.txt", source.encode()).decode()))


def test_python_docx(tag: Callable[[str, bytes], bytes]) -> None:
    document = docx.Document()
    document.add_heading("守株待兔", 1)
    document.sections[0].header.paragraphs[0].text = TEXT
    for text in paragraphs(["|§|"]):
        paragraph = document.add_paragraph()
        for number, part in enumerate(text.split("|")):
            paragraph.add_run(part).bold = number % 2 == 1
        document.add_comment(paragraph.runs[1], TEXT)
    document.add_table(1, 2).cell(0, 1).text = TEXT
    document.save(file := io.BytesIO())
    files = [file, io.BytesIO(tag("a.docx", file.getvalue()))]

    before, after = (docx.Document(file) for file in files)
    assert_only_marks_differ(nodes(before.element), nodes(after.element))
    assert after.paragraphs[0].text == "守株待兔" and "，" in after.tables[0].cell(0, 1).text
    old, new = (zipfile.ZipFile(file) for file in files)
    assert old.namelist() == new.namelist()
    assert [name for name in old.namelist() if old.read(name) != new.read(name)] == ["word/document.xml"]
