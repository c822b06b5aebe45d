"""Set-up for play.py and run_tests.py. It needs only the standard library of Python 3.9."""

import sys

if sys.hexversion < 0x03090000:  # before a syntax error in another module can say it worse
    sys.stderr.write(
        "This needs Python 3.9 or newer to set itself up. Try python3, or install one.\n"
    )
    if sys.hexversion >= 0x03070000:
        from bootstrap.console import keep_open

        keep_open()
    sys.exit(1)
