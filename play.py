"""Start the game, setting up first if need be: python play.py [WALL] [--set KEY=VALUE]"""

# Python 2 must be able to read this file, to get far enough to be told why it will not do.
try:
    import sys

    from bootstrap.ending import reporting_failure
    from bootstrap.environment import prepare
    from bootstrap.launch import launch
except KeyboardInterrupt:
    raise SystemExit(130)  # noqa: B904
except ImportError as error:
    if "bootstrap" not in str(error):
        raise
    # Windows unpacks only the file that is double-clicked in a ZIP file.
    sys.stderr.write("The rest of Climber is not beside play.py. Unpack it all, and start there.\n")
    if sys.platform == "win32" and sys.stdin.isatty():
        input("Press Enter to close this window.")
    sys.exit(1)

if __name__ == "__main__":
    with reporting_failure(with_window=True) as window:
        sys.exit(launch(prepare(window), sys.argv[1:], window))
