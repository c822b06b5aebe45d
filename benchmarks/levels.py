"""Measures the runs that the levels' medals are set from. Give levels' names, or none for all.

One is the shipped script. The other is a simple model of a player with a mouse, who moves only the
hands and the body, pauses before each move, and leaves the feet to the assist.
"""

import itertools
import sys

from climber import Command, Simulation, load_script, run
from climber.base.terms import FEET, LIMBS, TICKS_PER_SECOND
from climber.levels import LEVELS, joules

PAUSE = 0.8  # s before each move
HIPS_IN = (0.0, 0.0, -0.12)  # before each reach, on a level that it does not top otherwise
PATIENCE = 1.7  # s for a hand to arrive, and twice that on a wall that moves
SECOND_TRIES = ((-0.1, 0.0), (0.1, -0.1), (-0.25, 0.1))  # shifts up and out, after a miss
PULL_UP = (0.0, 0.3, 0.0)  # before a dyno, so that the feet come up
PACE = 1.5  # s for each hand move of a script, where the model does not get up


class Player:
    def __init__(self, wall, hips_in=False):
        self.simulation, self.wall = Simulation(wall), wall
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
    """Its times count only on a wall that moves."""
    for tick, command in sorted(script.commands.items()):
        when = tick / TICKS_PER_SECOND * wall.moves
        yield from ((when, h, command.reach[LIMBS[h]]) for h in (0, 1) if LIMBS[h] in command.reach)
        if command.dyno:
            yield when, None, next(iter(command.dyno.values()))


def moves_of_file(wall):
    """Every handhold in the order that it is listed, with each hand in turn."""
    started = wall.route.start.values()
    holds = [hold.id for hold in wall.holds.values() if hold.is_handhold and hold.id not in started]
    return zip(itertools.repeat(0.0), itertools.cycle((0, 1)), [*holds, *wall.route.finish[:1]])


def main(names):
    print(f"{'level':12}{'script':>16}{'mouse':>16}{'for the medals':>18}")
    for level in (each for each in LEVELS if not names or each.name in names):
        wall = level.wall()
        script = load_script(level.script(), wall)
        with Simulation(wall) as simulation:
            *_, scripted = run(simulation, script)
        plans = [list(moves_of_file(wall)), list(moves_of_script(script, wall))]
        plans = [] if wall.spawn else [plan for plan in plans[wall.moves :] if plan]
        tries = (Player(wall, hips).climb(plan) for hips in (False, True) for plan in plans)
        moused = next(filter(None, tries), None)
        runs = [frame for frame in (scripted, moused) if frame]
        paced = PACE * len(plans[-1]) if plans and not moused else 0.0
        par = max(paced, *(frame.t for frame in runs)), max(map(joules, runs))
        cells = [f"{frame.t:.1f} s {joules(frame):.0f} J" for frame in runs] + ["-"]
        note = "" if scripted.outcome == "topped" else "  the script does not top it"
        print(f"{level.name:12}{cells[0]:>16}{cells[1]:>16}{par[0]:9.0f} s {par[1]:.0f} J{note}")


if __name__ == "__main__":
    main(sys.argv[1:])
