"""Checks the shipped scripts, and measures the runs that the levels' medals are set from.

With --write it makes them afresh: it keeps, repairs or solves each script, and rewrites
climber/levels/pars.json and the table in docs/levels.md.

Par is the greater of two runs. One is the shipped script. The other is a simple model of a player
with a mouse, who moves only the hands and the body, pauses before each move, and leaves the feet
to the assist.
"""

import argparse
import itertools
import re
import sys
from pathlib import Path

from climber import Command, Simulation, load_wall, run
from climber.base.files.reading import shipped
from climber.base.files.writing import write_atomically
from climber.base.terms import FEET, LIMBS, TICKS_PER_SECOND
from climber.levels import LEVELS, joules
from climber.levels.order import levels_with
from climber.levels.pars import Par, read_pars, write_pars
from climber.levels.remaking import NoScriptError, failing_heights, remake_script
from climber.sim.scripts.reader import parse_script

MANUAL = Path(__file__).parents[1] / "docs" / "levels.md"
PAUSE = 0.8  # s before each move
HIPS_IN = (0.0, 0.0, -0.12)  # before each reach, on a level that it does not top otherwise
PATIENCE = 1.7  # s for a hand to arrive, and twice that on a wall that moves
SECOND_TRIES = ((-0.1, 0.0), (0.1, -0.1), (-0.25, 0.1))  # shifts up and out, after a miss
PULL_UP = (0.0, 0.3, 0.0)  # before a dyno, so that the feet come up
# Where the model does not get up, par is at least this for each hand move and for each metre.
SECONDS_A_MOVE = 1.5
SECONDS_A_METRE = 7.0  # its pace on `cliff`, going from each ledge to the nearest


class MousePlayer:
    """Climbs by a list of hand moves, with the foot assist on."""

    def __init__(self, wall, hips_in=False):
        self.simulation = Simulation(wall)
        self.wall = wall
        self.hips_in = hips_in

    @property
    def frame(self):
        return self.simulation.frame

    def play(self, seconds, until=lambda frame: False, **orders):
        for tick in range(round(seconds * TICKS_PER_SECOND)):
            if self.frame.outcome != "unfinished" or (tick and until(self.frame)):
                return
            command = None if tick else Command(assist=True, **orders)
            self.simulation.step(command)

    def reach(self, hand, place):
        """After a miss, it puts the hand back and shifts over the higher foot."""
        for second_try in (*SECOND_TRIES, None):
            self.play(PAUSE)
            if not self.wall.moves:
                self.play(2.5, lambda frame: all(frame.aims[foot] is None for foot in FEET))
            if self.hips_in:
                self.play(0.5, shift=HIPS_IN)
            on_rock = self.frame.hold_kinds[hand] == "rock"
            was = tuple(self.frame.tips[hand].tolist()) if on_rock else self.frame.holds[hand]
            seconds = PATIENCE * (1 + self.wall.moves)
            self.play(seconds, lambda frame: frame.holds[hand], reach={LIMBS[hand]: place})
            if self.frame.holds[hand] or not was or not second_try:
                break
            self.play(0.6, reach={LIMBS[hand]: was})
            foot = max(FEET, key=lambda foot: self.frame.tips[foot, 2])
            aside = float((self.frame.tips[foot] - self.frame.com) @ self.frame.face[0])
            self.play(0.8, shift=(aside, *second_try))
        return bool(self.frame.holds[hand])

    def climb(self, moves):
        """The last frame, if it tops."""
        with self.simulation:
            for not_before, hand, place in moves:
                self.play(not_before - PAUSE - self.frame.t)
                if hand is None:
                    self.play(2 * PAUSE, shift=PULL_UP)
                    self.play(2.5, dyno=dict.fromkeys(LIMBS[:2], place))
                elif not self.reach(hand, place):
                    return None
            if self.wall.route.top_out:
                self.play(PAUSE)
                self.play(6, move=(0, 1))
            self.play(2)
        return self.frame if self.frame.outcome == "topped" else None


def moves_of_script(script, wall):
    """A script's hand moves, each with its time on a wall that moves, and otherwise with 0."""
    untimed = ((0, command) for command in script.all_commands())
    for tick, command in sorted(script.commands.items()) if wall.moves else untimed:
        when = tick / TICKS_PER_SECOND
        yield from ((when, h, command.reach[LIMBS[h]]) for h in (0, 1) if LIMBS[h] in command.reach)
        if command.dyno:
            yield when, None, next(iter(command.dyno.values()))


def moves_of_file(wall):
    """Every handhold in the order that it is listed, with each hand in turn."""
    started = wall.route.start.values()
    holds = [hold.id for hold in wall.holds.values() if hold.is_handhold and hold.id not in started]
    return zip(itertools.repeat(0.0), itertools.cycle((0, 1)), [*holds, *wall.route.finish[:1]])


def measure_par(wall, text):
    """The last frames of the script's run and of the mouse's, if that tops, and the par."""
    script = parse_script(text, wall)
    with Simulation(wall) as simulation:
        start, *_, scripted = run(simulation, script)
    plans = [list(moves_of_file(wall)), list(moves_of_script(script, wall))]
    plans = [] if wall.spawn else [plan for plan in plans[wall.moves :] if plan]
    tries = (MousePlayer(wall, hips).climb(plan) for hips in (False, True) for plan in plans)
    moused = next(filter(None, tries), None)
    runs = [frame for frame in (scripted, moused) if frame]
    seconds = max(frame.t for frame in runs)
    if plans and not moused:
        metres = scripted.com[2] - start.com[2]
        seconds = max(seconds, SECONDS_A_MOVE * len(plans[-1]), SECONDS_A_METRE * metres)
    return runs, Par(round(seconds), round(round(max(map(joules, runs)), -1)))


def with_table(manual, levels):
    """The manual's text, with its table of levels written afresh."""
    rows = "".join(
        f"| `{level.name}` | {level.kind} | {level.grade} | {level.idea} "
        f"| {level.seconds.gold:.0f} | {level.joules.gold / 1000:g} |\n"
        for level in levels
    )
    return re.sub(r"(^\| `.*\n)+", lambda _: rows, manual, count=1, flags=re.MULTILINE)


def check(name, write):
    """Check or remake one wall's script and par. It returns whether the script is good."""
    path = shipped("walls") / f"{name}.jsonl"
    wall = load_wall(path.with_suffix(".toml"))
    text = path.read_text("utf-8") if path.exists() else ""
    if write:
        try:
            text = remake_script(wall, text, lambda news: print(f"  {name}: {news}", flush=True))
        except NoScriptError as error:
            print(f"{name:16}no script: {error}")
            return False
        write_atomically(path, text.encode())
    elif heights := failing_heights(wall, text):
        print(f"{name:16}the script does not top at {', '.join(map(str, heights))} m")
        return False
    if name not in (level.name for level in LEVELS):
        print(f"{name:16}{'tops':>16}")
        return True
    runs, par = measure_par(wall, text)
    cells = [f"{frame.t:.1f} s {joules(frame):.0f} J" for frame in runs] + ["-"]
    print(f"{name:16}{cells[0]:>16}{cells[1]:>16}{par.seconds:9} s {par.joules} J", flush=True)
    if write:
        pars = read_pars() | {name: par}
        write_pars(pars)
        write_atomically(MANUAL, with_table(MANUAL.read_text("utf-8"), levels_with(pars)).encode())
    return True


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
    print(f"{'level':16}{'script':>16}{'mouse':>16}{'par':>16}")
    failed = [name for name in options.names or known if not check(name, options.write)]
    return f"No good script for: {', '.join(failed)}" if failed else 0


if __name__ == "__main__":
    sys.exit(main())
