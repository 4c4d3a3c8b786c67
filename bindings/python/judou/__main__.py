"""The ``judou`` command, which is also ``python -m judou``."""

import os
import signal
import sys

from . import _engine


def main() -> int:
    # As in src/main.rs: candle's own thread pool would spin against training's workers.
    os.environ.setdefault("CANDLE_NUM_THREADS", "1")
    # Python's handler only sets a flag, which nothing would look at until the command had ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _engine.run(["judou", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
