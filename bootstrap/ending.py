"""How a set-up ends when it fails or is cancelled: with one message, and no traceback."""

from __future__ import annotations

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from bootstrap.console import keep_open, say
from bootstrap.failures import SetupError, diagnose
from bootstrap.progress import ProgressWindow

INTERRUPTED = 130


@contextmanager
def reporting_failure(*, with_window: bool = False) -> Iterator[ProgressWindow]:
    """Give the window for the set-up's progress, and show a failure there and in the terminal."""
    window = ProgressWindow(with_window)
    # A step has its own process group, so it ends with the set-up only if that ends in order.
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    try:
        yield window
    except (SetupError, OSError) as error:
        message = str(error if isinstance(error, SetupError) else diagnose("Set-up", str(error)))
        say(message)
        window.show_failure(message)
        with suppress(KeyboardInterrupt):
            if not window.wait_until_closed():
                keep_open()
        sys.exit(1)
    except KeyboardInterrupt:
        say("Interrupted.")
        sys.exit(INTERRUPTED)
    finally:
        window.close()
