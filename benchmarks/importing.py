"""Measures the figures in docs/boards.md. Each takes about a minute on an idle machine.

python benchmarks/importing.py scaling
python benchmarks/importing.py starts EXPORT [PLACEMENTS]
"""

import json
import math
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))

import climber  # noqa: E402
from climber.boards.geometry.shipped_grips import shipped_grips  # noqa: E402
from climber.boards.importer import import_export  # noqa: E402
from climber.boards.selection import Selection  # noqa: E402

SIZES = (1, 5_000, 50_000)  # problems. The first is the cost of starting up.
NAMES = 500  # so few that file names collide all the time
PROFILES = ("intermediate_male", "elite_female", "elite_male")
STILL = 0.03  # m that the centre of mass may move in a second
TOUCH = 1.0  # N from below


def synthetic_records(count):
    """An export in the app's format."""
    chance = random.Random(0)
    holds = sorted(shipped_grips(), key=lambda hold: int(hold[1:]))
    for number in range(count):
        picked = [*chance.sample(holds[:20], 2), *chance.sample(holds[20:-7], 5), holds[-1]]
        moves = [
            {"problemId": number, "description": hold, "isStart": i < 2, "isEnd": i == 7}
            for i, hold in enumerate(picked)
        ]
        setup = {"description": "MoonBoard 2016", "holdsets": None, "apiId": 1}
        yield {"name": f"No {number % NAMES}", "grade": "7A", "holdsetup": setup, "moves": moves}


def scaling(folder):
    """The whole command's processor time and peak memory, less those of one problem. Unix only."""
    print("| problems | MB of export | seconds | peak MB | ms a problem | kB a problem |")
    print("|---|---|---|---|---|---|")
    for count in SIZES:
        export = folder / f"{count}.json"
        with export.open("w") as file:  # a record at a time: a child starts with our own peak
            for number, record in enumerate(synthetic_records(count)):
                file.write((",\n" if number else "[\n") + json.dumps(record, indent=1))
            file.write("\n]")
        out = folder / str(count)
        command = [sys.executable, "-m", "climber", "import", export, "--out", out]
        process = subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status or len(list(out.iterdir())) != count:
            sys.exit("the import failed")
        seconds = usage.ru_utime + usage.ru_stime
        kilobytes = usage.ru_maxrss / (1000 if sys.platform == "darwin" else 1 / 1.024)
        if count == SIZES[0]:
            idle = seconds, kilobytes
            continue
        print(
            f"| {count:,} | {export.stat().st_size / 1e6:.1f} | {seconds:.1f} "
            f"| {kilobytes / 1000:.0f} | {1000 * (seconds - idle[0]) / count:.2f} "
            f"| {(kilobytes - idle[1]) / count:.1f} |",
            flush=True,
        )


def starts(folder, export, placements=None):
    """Whether each distinct start loads, and is held still and off the ground for a second."""
    done = import_export(export, folder, Selection(), placements=placements)
    walls = [climber.load_wall(written.file) for written in done.walls]
    distinct = {(wall.panels, *wall.route.start.values()): wall for wall in walls}
    print(f"| of {len(distinct)} starts | load | are held |\n|---|---|---|")
    for profile in PROFILES:
        settings = climber.Settings().override({"body.profile": profile})
        counts = Counter()
        for wall in distinct.values():
            counts[outcome := _outcome(wall, settings)] += 1
            if outcome != "held":
                print(profile, outcome, *wall.route.start.values(), file=sys.stderr)
        print(
            f"| `{profile}` | {len(distinct) - counts['refused']} | {counts['held']} |", flush=True
        )


def _outcome(wall, settings):
    try:
        simulation = climber.Simulation(wall, settings)
    except climber.InputError:
        return "refused"
    with simulation:
        first, *_, last = frames = list(climber.run(simulation, seconds=1))
    still = last.holds == first.holds and math.dist(first.com, last.com) < STILL
    return "held" if still and all(f.contact_force[2] < TOUCH for f in frames) else "lost"


if __name__ == "__main__":
    name, *arguments = sys.argv[1:] or ["scaling"]
    with tempfile.TemporaryDirectory() as temporary:
        {"scaling": scaling, "starts": starts}[name](Path(temporary), *arguments)
