"""``python bullet_extension.py OUT`` writes what PyBullet's ``setup.py`` would compile, as JSON.

It runs under Wine in PyBullet's source folder, so ``setup.py`` makes its choices for Windows.
"""

import json
import runpy
import sys
from pathlib import Path
from unittest import mock

FIELDS = ("sources", "include_dirs", "extra_compile_args", "libraries")

if __name__ == "__main__":
    __import__("setuptools")  # it provides distutils
    with mock.patch("distutils.core.setup") as setup, mock.patch("builtins.print"):
        runpy.run_path("setup.py")
    extension = setup.call_args.kwargs["ext_modules"][0]
    description = {field: getattr(extension, field) for field in FIELDS}
    Path(sys.argv[1]).write_text(json.dumps(description), encoding="utf-8")
