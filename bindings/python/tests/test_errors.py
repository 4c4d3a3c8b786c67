"""Mistakes raise Python's own exceptions, and the command exits as the native one does."""

from pathlib import Path

import pytest
from conftest import Command

import judou


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"marks": "some"}, ValueError, "marks: .*`stops`"),
        ({"never": "甲"}, ValueError, "not a mark"),
        ({"threads": 0}, ValueError, "threads"),
        ({"words": "孔子"}, TypeError, "list of words"),
        ({"words": Path("absent.txt")}, FileNotFoundError, "absent.txt"),
        ({"model": "fsat"}, FileNotFoundError, "fsat"),
        ({"model": Path(__file__)}, ValueError, "not a judou model"),
    ],
)
def test_a_wrong_option_is_named(options: dict, error: type[Exception], words: str) -> None:
    with pytest.raises(error, match=words):
        judou.Punctuator(**options)


def test_wrong_arguments_are_value_errors(fast: judou.Punctuator) -> None:
    with pytest.raises(ValueError, match="^the threshold"):
        fast.check(["白日依山盡。"], threshold=2)
    with pytest.raises(ValueError, match="line 1"):
        judou.Punctuator("fast", form="json").punctuate("{")


def test_the_command_has_the_packages_version_and_the_usual_statuses(command: Command) -> None:
    assert command("--version").stdout == f"judou {judou.__version__}\n"
    assert command("check", "--model=fast", given="白日依山盡，，黃河入海流。").returncode == 1
    failure = command("tag", "absent.txt")
    assert failure.returncode == 2
    assert "absent.txt" in failure.stderr and "Traceback" not in failure.stderr
