"""``python conda_forge.py FOLDER PLATFORM SPEC...`` makes an environment with py-rattler.

The platform is a name such as ``win-64``, or empty for that of the running Python.
"""

from __future__ import annotations

import asyncio
import os
import sys

from rattler import Platform, VirtualPackage, install, solve


async def create(folder: str, platform: str, specs: list[str]) -> None:
    """Solve with conda-forge, and install."""
    subdir = Platform(platform) if platform else Platform.current()
    print("Reading conda-forge's list of packages")
    records = await solve(
        ["conda-forge"],
        specs,
        platforms=[subdir, Platform("noarch")],
        virtual_packages=VirtualPackage.detect(),
    )
    megabytes = sum(record.size or 0 for record in records) / 1e6
    print(f"Downloading and unpacking {len(records)} packages ({megabytes:.0f} MB)")
    await install(records, folder, platform=subdir, show_progress=False)


if __name__ == "__main__":
    try:
        asyncio.run(create(sys.argv[1], sys.argv[2], sys.argv[3:]))
    except Exception as error:  # py-rattler's errors share no narrower base
        print(f"conda-forge: {error}", file=sys.stderr, flush=True)
        os._exit(1)
    os._exit(0)  # py-rattler's threads can crash an orderly exit, turning success into failure
