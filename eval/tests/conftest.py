import os
from pathlib import Path

import pytest

# The networks under test are tiny, and PyTorch's idle threads spin.
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture
def root() -> Path:
    return Path(__file__).resolve().parents[2]


@pytest.fixture
def judou(root: Path) -> Path:
    """The program under test: $JUDOU, or the release build."""
    return Path(os.environ.get("JUDOU", root / "target/release/judou")).resolve()
