"""The entry point. It takes over Ctrl-C before it imports anything slow."""

import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress

BAD_INPUT = 2
SIGNALLED = 128  # plus the signal's number, as a shell reports it
PIPE_CLOSED = SIGNALLED + 13


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and turn every expected failure into an exit status."""
    for number in (signal.SIGINT, signal.SIGTERM):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _stop)
    if sys.platform == "win32":  # Ctrl-Break
        signal.signal(signal.SIGBREAK, lambda _, frame: _stop(signal.SIGINT, frame))
    else:  # play.py holds Ctrl-C back while Python starts
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])

    from climber.base.errors import InputError, reason
    from climber.cli.streams import StdoutClosedError, guarded_streams

    with guarded_streams():
        from climber.cli.dispatch import dispatch

        try:
            try:
                dispatch(sys.argv[1:] if arguments is None else arguments)
            except SystemExit:  # --help has printed, or a command has a status of its own
                sys.stdout.flush()
                raise
            sys.stdout.flush()
        except InputError as error:
            print(f"climber: {error}", file=sys.stderr)
            return BAD_INPUT
        except (BrokenPipeError, StdoutClosedError):
            return PIPE_CLOSED
        except OSError as error:  # such as a disk too full for the engine's temporary files
            place = error.filename or "cannot write or read a file"
            print(f"climber: {place}: {reason(error)}", file=sys.stderr)
            return BAD_INPUT
    return 0


def _stop(number: int, _: object) -> None:
    # Not by an exception: one raised while a compiled kernel hands back its result can crash the
    # process, and one raised in a callback from the compiler or the window is lost.
    # A module that is not imported yet, or only in part, has written nothing.
    if discard_drafts := getattr(
        sys.modules.get("climber.base.files.writing"), "discard_drafts", None
    ):
        discard_drafts()
    cut_short = getattr(sys.modules.get("climber.base.files.incremental"), "unfinished", ())
    kept = "".join(f"; the replay so far is in {path}" for path in cut_short)
    # Not sys.stderr, which may be in mid-write; nor os.write, which garbles a Windows console.
    with suppress(OSError), open(2, "wb", buffering=0, closefd=False) as stderr:
        clear = "\n" * stderr.isatty()  # of a progress bar
        stderr.write(os.fsencode(f"{clear}climber: interrupted{kept}\n"))
    os._exit(SIGNALLED + number)
