"""Checks the shipped scripts and what each level asks, and measures the runs behind its medals.

With --write it makes them afresh: it keeps, repairs or solves each script, and rewrites
climber/levels/pars.json and the table in docs/levels.md.

Par is the greater of two runs: the shipped script's, and the model player's first top.
"""

import argparse
import re
import sys
from collections import deque
from pathlib import Path

from climber import Simulation, load_wall, run
from climber.base.files.reading import shipped
from climber.base.files.writing import write_atomically
from climber.levels import LEVELS, joules, level_named
from climber.levels.order import levels_with
from climber.levels.pars import Par, read_pars, write_pars
from climber.levels.playtest import checks
from climber.levels.remaking import NoScriptError, failing_heights, remake_script
from climber.sim.scripts.reader import load_script

MANUAL = Path(__file__).parents[1] / "docs" / "levels.md"


def playtest(level):
    """Print how a level's script and the model player do. Return its par, and its faults.

    A level whose script does not top has no par.
    """
    wall = level.wall()
    with Simulation(wall, level.settings) as simulation:
        frames = run(simulation, load_script(level.script(), wall), check_settings=False)
        (scripted,) = deque(frames, maxlen=1)
    is_topped = scripted.outcome == "topped"
    tries = [] if wall.mountain else checks.model_tries(level)
    runs = [scripted, *(each.frame for each in tries if not each.failure)]
    par = Par(round(max(frame.t for frame in runs)), round(round(max(map(joules, runs)), -1)))
    cells = [f"{frame.t:.1f} s {joules(frame):.0f} J" for frame in runs] + ["-"]
    print(f"{level.name:16}{cells[0]:>18}{cells[1]:>18}{len(tries):7}", flush=True)
    failure = tries[-1].failure if tries else ""
    tireless = level.settings.override({"fatigue.enabled": False})
    faults = {
        "its own climber does not top by the script": not is_topped,
        f"the model player never tops: {failure}": failure,
        "the bot does not top": checks.goes_by_clicking(level) and not checks.bot_tops(level),
        "the bot tops": checks.needs_technique(level) and checks.bot_tops(level),
        "it names no technique": checks.needs_technique(level) and not level.technique,
        "it goes without its technique": level.technique and checks.tops_without_technique(level),
        "it is not fatigue that asks for its rest": level.technique == "rest"
        and not checks.tops_without_technique(level, tireless),
    }
    found = [fault for fault, is_so in faults.items() if is_so]
    return (par if is_topped else None), found


def with_table(manual, levels):
    """The manual's text, with its table of levels written afresh."""
    rows = "".join(
        f"| `{level.name}` | {level.title} | {level.kind} | {level.grade} | {level.profile} "
        f"| {level.idea} | {level.seconds.gold:.0f} | {level.joules.gold / 1000:g} |\n"
        for level in levels
    )
    return re.sub(r"(^\| `.*\n)+", lambda _: rows, manual, count=1, flags=re.MULTILINE)


def check(name, write):
    """Check or remake one wall's script and par. It returns whether all is well."""
    path = shipped("walls") / f"{name}.jsonl"
    wall = load_wall(path.with_suffix(".toml"))
    text = path.read_text("utf-8") if path.exists() else ""
    level = level_named(name)
    if write and not wall.mountain:  # benchmarks/mountain.py makes its scripts
        try:
            text = remake_script(
                wall, text, lambda news: print(f"  {name}: {news}"), level and level.settings
            )
        except NoScriptError as error:
            print(f"{name:16}no script: {error}")
            return False
        write_atomically(path, text.encode())
    elif not wall.mountain and (heights := failing_heights(wall, text)):
        print(f"{name:16}the script does not top at {', '.join(map(str, heights))} m")
        return False
    if level is None:
        print(f"{name:16}{'tops':>18}")
        return True
    par, faults = playtest(level)
    for fault in faults:
        print(f"  {name}: {fault}", flush=True)
    if write and par:
        pars = read_pars() | {name: par}
        write_pars(pars)
        write_atomically(MANUAL, with_table(MANUAL.read_text("utf-8"), levels_with(pars)).encode())
    return not faults


def main():
    lessons = sorted((shipped("walls") / "lessons").glob("*.toml"))
    known = [level.name for level in LEVELS] + [f"lessons/{path.stem}" for path in lessons]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("names", nargs="*", help="such as ladder or lessons/feet (default: all)")
    parser.add_argument("--write", action="store_true", help="make scripts and marks afresh")
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in known]:
        parser.error(f"no such level or lesson: {', '.join(unknown)}")
    print(f"{'level':16}{'script':>18}{'model player':>18}{'tries':>7}")
    failed = [name for name in options.names or known if not check(name, options.write)]
    return f"These have faults: {', '.join(failed)}" if failed else 0


if __name__ == "__main__":
    sys.exit(main())
