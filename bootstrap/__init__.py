"""Set-up for play.py and run_tests.py. It needs only the standard library of Python 3.8."""
