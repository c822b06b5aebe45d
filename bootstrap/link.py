"""``python link.py FOLDER EXTRA...`` writes what pip needs to install this checkout in place.

That is ``requirements.txt``, and a wheel with the ``climber`` command and a ``.pth`` file.
``pip install -e`` would write the checkout's whole path in UTF-8, which Python 3.11 reads in the
locale's encoding, and then cannot start. This path is relative, so it is ASCII and can be moved.
"""

from __future__ import annotations

import os
import re
import sys
import sysconfig
import zipfile
from pathlib import Path

from bootstrap.places import ROOT
from bootstrap.satisfied import read_project, requirements


def write_wheel(folder: Path) -> None:
    """Write the wheel for the environment of the running Python."""
    source = (ROOT / "climber" / "base" / "version.py").read_text(encoding="utf-8")
    version = re.findall(r'__version__ = "(.+)"', source)[0]
    site_packages = Path(sysconfig.get_path("purelib")).resolve()
    commands = "".join(f"{name} = {call}\n" for name, call in read_project()["scripts"].items())
    info = f"climber-{version}.dist-info"
    files = {
        "climber.pth": f"{os.path.relpath(ROOT, site_packages)}\n",
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: climber\nVersion: {version}\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": f"[console_scripts]\n{commands}",
    }
    record = f"{info}/RECORD"
    files[record] = "".join(f"{name},,\n" for name in (*files, record))
    with zipfile.ZipFile(folder / f"climber-{version}-py3-none-any.whl", "w") as wheel:
        for name, text in files.items():
            wheel.writestr(name, text)


if __name__ == "__main__":
    write_wheel(Path(sys.argv[1]))
    Path(sys.argv[1], "requirements.txt").write_text("\n".join(requirements(sys.argv[2:])), "ascii")
