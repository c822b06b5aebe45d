"""A copy of the checkout on drive C. A link would not do, as Windows resolves it to its target."""

import os
import shutil
import subprocess
from pathlib import Path

from bootstrap.failures import SetupError


def copy_checkout(root: Path, target: Path) -> None:
    """Replace a folder with the checkout as it is now, less what git ignores."""
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    listing = subprocess.run(command, cwd=root, stdout=subprocess.PIPE)
    if listing.returncode:
        raise SetupError(f"The tests under Wine need a git checkout, and {root} is not one.")
    shutil.rmtree(target, ignore_errors=True)
    for name in os.fsdecode(listing.stdout).split("\0"):
        if (root / name).is_file():  # git still lists a file that has just been deleted
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(root / name, target / name)
