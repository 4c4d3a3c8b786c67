"""data/fetch.sh, against one local repository that stands in for every source."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

# The paths that each source should give, from among those of the repository.
WANTED = {
    "Classical-Modern": ["古文原文/食疗本草/卷下/葵/text.txt"],
    "wenyuange/art": ["书法/三十五举.txt"],
    "wenyuange/medicine": ["万氏秘传片玉心书.txt"],
    "wenyuange/poem": ["诗话/唐宋名贤诗话 .txt"],
    "poetry-source": ["source/词/金/ci.金.0000.base.json"],
    "cclue": ["data/punctuation/史藏.test.txt"],
}
UNWANTED = [
    "古文原文/食疗本草/卷下/菜?/text.txt",
    "data/punctuation/史?.test.txt",
    # Git refuses this name on every system, as it does the two above on Windows.
    "git~1/note",
    "古文原文/阅微草堂笔记/卷一/text.txt",
    # A reserved book, and a poor one.
    "书法/历代书论.txt",
    "书法/书林清话.txt",
    "source/词/明/ci.明.0000.base.json",
    "source/词/金/ci.金.0000.pinyin.json",
    "data/punctuation/史藏.dev.txt",
]


class Mirror:
    def __init__(self, data: Path, folder: Path) -> None:
        self.folder, self.raw, origin = folder, folder / "data/raw", folder / "origin"
        for path in [*sum(WANTED.values(), []), *UNWANTED]:
            (origin / path).parent.mkdir(parents=True, exist_ok=True)
            (origin / path).write_bytes(b"text\n")
        # With the setting for line ends that Git for Windows installs.
        settings = "[user]\nname = test\nemail = test@example.invalid\n[core]\nautocrlf = true\n"
        (folder / "gitconfig").write_text(settings + "[uploadpack]\nallowFilter = true\n")
        self.env = {
            "PATH": os.environ["PATH"],
            "GIT_CONFIG_GLOBAL": str(folder / "gitconfig"),
            "REMOTE": (folder / "github").as_uri(),
            "GUTENBERG": (folder / "gutenberg").as_uri(),
        }
        for step in ("init", "add .", "commit -m books", "rev-parse HEAD"):
            command = ["git", "-C", str(origin), "-c", "core.protectNTFS=false", *step.split()]
            printed = subprocess.run(command, env=self.env, capture_output=True, text=True, check=True).stdout

        script = (data / "fetch.sh").read_text("utf-8")
        shelves = [f"wenyuange/{name}" for name in re.findall(r"shelf (\w+) \w{40}", script)]
        for name in shelves + re.findall(r"checkout (\S+) \w{40}", script):
            (folder / "github" / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / "github" / name).symlink_to(origin)
        (folder / "data").mkdir()
        (folder / "data/fetch.sh").write_text(re.sub(r"\b[0-9a-f]{40}\b", printed.strip(), script), "utf-8")
        for table in ("books.tsv", "classical-modern.txt"):
            shutil.copy(data / table, folder / "data")

    def fetch(self, *sources: str) -> int:
        return subprocess.run(["sh", self.folder / "data/fetch.sh", *sources], env=self.env).returncode

    def files(self, source: str) -> list[str]:
        found = (path for path in (self.raw / source).rglob("*") if path.is_file())
        return sorted(path.relative_to(self.raw / source).as_posix() for path in found)


@pytest.fixture
def mirror(root: Path, tmp_path: Path) -> Mirror:
    return Mirror(root / "data", tmp_path)


def test_each_source_gives_its_books_and_no_others(mirror: Mirror) -> None:
    assert mirror.fetch("Classical-Modern", "wenyuange", "poetry-source", "cclue") == 0
    assert {source: mirror.files(source) for source in WANTED} == WANTED
    assert (mirror.raw / "cclue" / WANTED["cclue"][0]).read_bytes() == b"text\n"


def test_a_source_is_whole_or_absent_and_is_never_replaced(mirror: Mirror) -> None:
    for book in (25375, 27172, 23947, 26746, 23817, 27088):
        assert mirror.fetch("gutenberg") != 0 and not (mirror.raw / "gutenberg").exists()
        (mirror.folder / f"gutenberg/files/{book}").mkdir(parents=True)
        (mirror.folder / f"gutenberg/files/{book}/{book}-0.txt").write_text("text")
    assert mirror.fetch("gutenberg") == 0 and len(mirror.files("gutenberg")) == 6
    (mirror.raw / "gutenberg/25375-0.txt").write_text("mended")
    assert mirror.fetch("gutenberg") == 0
    assert (mirror.raw / "gutenberg/25375-0.txt").read_text() == "mended"

    shutil.rmtree(mirror.folder / "origin")
    assert mirror.fetch("cclue") != 0 and not (mirror.raw / "cclue").exists()
    assert mirror.fetch("typo") == 2
