"""From a model's name to the model."""

import functools
import os

from ._engine import Model

_BUILT_IN = ("best", "builtin", "fast")


def full_name(model: str | os.PathLike[str]) -> str:
    """A name that means the same in a process with another working directory."""
    if isinstance(model, str) and (model in _BUILT_IN or model.startswith("hf:")):
        return model
    return os.path.abspath(os.path.expanduser(model))


def load(name: str, lm: str | None) -> Model:
    """Built-in models are opened once. A file is read each time, because it may have been trained further."""
    return _load_built_in(name) if name in _BUILT_IN and lm is None else Model(name, lm)


@functools.cache
def _load_built_in(name: str) -> Model:
    return Model(name, None)
