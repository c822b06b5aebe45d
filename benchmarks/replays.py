"""The time and the memory that replays of under 1 MB take to open or refuse.

The first is an ordinary climb, which the rest are compared with. Then come the densest that the
recorder writes, and files made to expand. Each is listed by ``climber replay --json``, and then
read and pictured as the game's Friends shelf does it.
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

import expanding

from climber import load_wall
from climber.wall.format.reader import parse_wall

SHELF = """
import sys
from pathlib import Path
import pyglet
pyglet.options.shadow_window = False
from climber.app.entries import friends
from climber.app.menus.previews import facts_of, picture_of
(entry,) = friends(Path(sys.argv[1]))
facts = facts_of(entry)
if facts.pictured and not facts.fault:
    picture_of(entry, facts.wall, None)
"""
# A child's peak memory starts at its parent's, so a small process stands between.
MEASURE = """
import os, subprocess, sys
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
megabytes = usage.ru_maxrss / 1e6 * (1 if sys.platform == "darwin" else 1024)
print(os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, megabytes)
"""
BLOCKS = "".join(
    f"[[blocks]]\ncentre = [{i % 30 * 2}, {i // 30 * 2}, 0.5]\nsize = [1, 1, 1]\n"
    for i in range(1000)
)
PANELS = "".join(
    f'[[panels]]\nid = "{i}"\norigin = [{3 * i}, 100, 0]\nsize = [2, 3]\n' for i in range(200)
)
# The wall, and the ticks in each take.
REAL = {
    "a hang on `ladder`": (lambda: load_wall("ladder"), 600),
    "standing still": (lambda: parse_wall(expanding.SPAWN), 100_000),
    "restarts": (lambda: parse_wall(expanding.SPAWN), 0),
    "1,200 panels and blocks": (lambda: parse_wall(expanding.SPAWN + BLOCKS + PANELS), 100_000),
    "10,000 holds": (lambda: parse_wall(expanding.holds(10_000)), 100_000),
}


def measure(*arguments: str) -> tuple[int, float, float]:
    """The exit status, the seconds of processor time and the peak megabytes."""
    command = [sys.executable, "-c", MEASURE, sys.executable, *arguments]
    status, seconds, megabytes = subprocess.check_output(command, text=True).split()
    return int(status), float(seconds), float(megabytes)


def main() -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    made = expanding.TOO_LARGE | expanding.HARMLESS
    print("| replay | kB | result | s | over the first | MB | shelf, s | shelf, MB |")
    print("|---|---|---|---|---|---|---|---|")
    usual = 0.0
    for name in (*REAL, *made):
        with TemporaryDirectory() as folder:
            path = Path(folder, "one.replay")
            if name in REAL:
                make_wall, ticks = REAL[name]
                expanding.record_up_to(expanding.SIZE - 20_000, path, make_wall(), ticks)
            else:
                path.write_bytes(expanding.filled(made[name]()))
            status, seconds, megabytes = measure("-m", "climber", "replay", str(path), "--json")
            shelf_status, shelf_seconds, shelf_megabytes = measure("-c", SHELF, folder)
            result = (
                "crashed" if shelf_status else {0: "opened", 2: "refused"}.get(status, "crashed")
            )
            usual = usual or seconds
            print(
                f"| {name} | {path.stat().st_size / 1000:.0f} | {result} | {seconds:.1f} "
                f"| {seconds / usual:.1f} | {megabytes:.0f} | {shelf_seconds:.1f} "
                f"| {shelf_megabytes:.0f} |",
                flush=True,
            )


main()
