"""Threads, signals, forks and pickles."""

import multiprocessing
import os
import pickle
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import judou

ROOT = Path(__file__).parents[3]
needs_signals = pytest.mark.skipif(os.name == "nt", reason="Windows cannot send SIGINT to one process")


@pytest.fixture(autouse=True)
def hear_ctrl_c() -> None:
    """A shell starts a background job with SIGINT ignored."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


def test_a_pickle_holds_the_options_and_not_the_model(paragraphs: list[str]) -> None:
    punctuator = judou.Punctuator("fast", marks="breaks", words={"元中", "太元"}, threads=1)
    pickled = pickle.dumps(punctuator)
    assert len(pickled) < 1000
    assert pickle.loads(pickled).punctuate(paragraphs) == punctuator.punctuate(paragraphs)
    assert repr(pickle.loads(pickled)) == "Punctuator(model='fast', marks='breaks', words=[...], threads=1)"
    result = punctuator.annotate(paragraphs[0])
    assert pickle.loads(pickle.dumps(result)) == result


def test_a_pickle_finds_its_model_from_another_folder(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    shutil.copyfile(ROOT / "checkpoints/fast.safetensors", tmp_path / "mine")
    monkeypatch.chdir(tmp_path)
    pickled = pickle.dumps(judou.Punctuator("mine"))
    monkeypatch.chdir(ROOT)
    assert pickle.loads(pickled).punctuate("白日依山盡黃河入海流") == "白日依山盡，黃河入海流。"


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_children_work_after_the_parent_has(
    fast: judou.Punctuator, paragraphs: list[str], method: str
) -> None:
    batch = paragraphs * 20
    expected = fast.punctuate(batch)
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map_async(fast.punctuate, [batch] * 2).get(timeout=120) == [expected] * 2


def test_threads_share_a_punctuator(fast: judou.Punctuator, paragraphs: list[str]) -> None:
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(fast.punctuate, paragraphs * 10)) == fast.punctuate(paragraphs) * 10


@needs_signals
def test_other_threads_run_meanwhile_and_ctrl_c_ends_the_work(paragraphs: list[str]) -> None:
    # With one thread, the second call would wait for minutes if the first went on.
    punctuator = judou.Punctuator(threads=1)
    endless = "".join(paragraphs) * 100_000
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
        punctuator.punctuate(endless)
    second = ThreadPoolExecutor().submit(punctuator.punctuate, "白日依山盡黃河入海流")
    assert second.result(timeout=60) == "白日依山盡，黃河入海流。"


@needs_signals
def test_ctrl_c_ends_the_command(program: Path) -> None:
    arguments = [program, "tag", "--model=fast", "--lines=paragraph"]
    pipe = subprocess.PIPE
    with subprocess.Popen(arguments, stdin=pipe, stdout=pipe, stderr=pipe, text=True, bufsize=1) as process:
        process.stdin.write("白日依山盡黃河入海流\n")
        assert process.stdout.readline() == "白日依山盡，黃河入海流。\n"
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=60) in (-signal.SIGINT, 130)
        assert process.stderr.read() == ""


def test_importing_brings_in_no_other_package() -> None:
    script = "import sys; old = {*sys.modules}; import judou; print(*{*sys.modules} - old)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {name.split(".")[0] for name in modules} - sys.stdlib_module_names == {"judou"}
