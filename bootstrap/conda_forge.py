"""``python conda_forge.py FOLDER SPEC...`` makes a conda-forge environment with py-rattler."""

from __future__ import annotations

import asyncio
import os
import sys

from rattler import VirtualPackage, install, solve


async def create(folder: str, specs: list[str]) -> None:
    """Solve for this machine, and install."""
    records = await solve(["conda-forge"], specs, virtual_packages=VirtualPackage.detect())
    await install(records, folder)


if __name__ == "__main__":
    try:
        asyncio.run(create(sys.argv[1], sys.argv[2:]))
    except Exception as error:  # py-rattler's errors share no narrower base
        print(f"conda-forge: {error}", file=sys.stderr, flush=True)
        os._exit(1)
    os._exit(0)  # py-rattler's threads can crash an orderly exit, turning success into failure
