"""Test the Windows build under Wine, on Debian: python run_wine_tests.py [PYTEST ARGUMENTS]"""

import os
import sys

from bootstrap.console import say
from bootstrap.ending import reporting_failure
from bootstrap.failures import SetupError
from bootstrap.places import ROOT
from run_tests import MAX_WORKERS, ONE_THREAD, TICK
from wine import prefix
from wine.checkout import copy_checkout
from wine.setting_up import install_wine, set_up


def main() -> int:
    """Set up, test, and return pytest's exit status."""
    install_wine()
    with prefix.claimed():
        set_up()
        copy_checkout(ROOT, prefix.CHECKOUT)
        variables = ONE_THREAD | {"PYTHONPATH": prefix.windows_path(prefix.CHECKOUT)}

        say("Compiling once, so that the tests find it done ...")
        if prefix.run_python(["-c", TICK], prefix.CHECKOUT, variables):
            raise SetupError("Compiling under Wine failed; its own messages are above.")

        say("Running the tests under Wine ...")
        workers = min(os.cpu_count() or 1, MAX_WORKERS)
        sharing = ["-n", str(workers), "--dist=loadfile", "--no-loadscope-reorder"]
        pytest = ["-m", "pytest", "-p", "wine.selection", *sharing]
        return prefix.run_python([*pytest, *sys.argv[1:]], prefix.CHECKOUT, variables)


if __name__ == "__main__":
    with reporting_failure():
        sys.exit(main())
