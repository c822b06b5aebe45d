"""Plays seeded episodes, finds their faults, and shrinks a faulty one to a short script."""

import itertools
import json
import math
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from soak import checks
from soak.arenas import (
    NAMES,
    OBSTACLES,
    facing_holds,
    low_roof,
    over_an_edge,
    start_somewhere,
    wall_named,
)
from soak.checks import Depths, Fault
from soak.player import BACK, FORWARD, ON_FOOT, STILL, Player

from climber import InputError, Settings, Simulation
from climber.base.terms import LIMBS
from climber.body.model import build_model
from climber.sim.scripts.reader import parse_script
from climber.wall.parts.routes import Spawn

SECONDS = (6, 24)  # of an episode, before the player tries to get away
GETTING_DOWN = 12  # s, and one more for each metre of height
GETTING_AWAY = 0.6  # m
EXTREMES = {
    "body.height": (1.2, 2.2),
    "body.mass": (30, 150),
    "body.muscle": (0.3, 3),
    "body.fingers": (0.1, 3),
    "drive.budget": (0.1, 500),
    "motor.preset": ("human", "arcade"),
    "motor.sprint": (4, 20),
}


@dataclass
class Episode:
    sim: Simulation
    lines: list  # of the script that was played
    ticks: int  # before the getaway
    frames: list
    escaped: bool

    def __post_init__(self):
        body = self.sim.settings.body
        model = build_model(body.height, body.mass, body.build, body.span, body.muscle, body.model)
        self.depth, tick, segment = Depths(self.sim.wall, model).lasting(self.frames)
        found = [checks.residual_fault(self.frames), checks.overlong_state(self.frames)]
        if self.depth > checks.MOST_DEPTH:
            where = f"{model.segment_names[segment]} in {self.frames[tick].state}"
            found.append(Fault("depth", tick, f"{100 * self.depth:.1f} cm of the {where}"))
        if not self.escaped:
            last = self.frames[-1]
            found.append(Fault("stuck", last.tick, f"no way out of {last.state}"))
        self.faults = [fault for fault in found if fault]


class Session:
    """Steps a simulation by script lines, and keeps them."""

    def __init__(self, sim):
        self.sim, self.lines, self.frames = sim, [], [sim.reset()]

    def play(self, inputs):
        """Each input is None, a line without its time, or a list of such lines."""
        for given in inputs:
            tick, command = self.sim.frame.tick, None
            if given:
                lines = given if isinstance(given, list) else [given]
                lines = [{"t": round(tick / 60, 3), **line} for line in lines]
                command = parse_script(script_text(lines), self.sim.wall).commands.get(tick)
                self.lines += lines
            self.frames.append(self.sim.step(command))

    def finish(self, getaway=True):
        ticks = self.sim.frame.tick
        escaped = self._get_away() if getaway else True
        return Episode(self.sim, self.lines, ticks, self.frames, escaped)

    def _get_away(self):
        """Whether a player who lets go and pulls back comes to stand, and can then walk off."""
        if self._let_go_and_walk():
            return True
        # Pushing on, the player may have caught an edge that there is no room to climb over.
        return self.sim.frame.state in ("ledge", "muscle_up") and self._let_go_and_walk()

    def _let_go_and_walk(self):
        player = Player(self.sim, rng=None)
        for _ in range(round(GETTING_DOWN + self.sim.frame.com[2])):
            self.play([[{"limp": False, "move": BACK}, *({"release": limb} for limb in LIMBS)]])
            self.play(player.wait(1, lambda frame: frame.state in ON_FOOT))
            if self.sim.frame.state in ON_FOOT:
                break
        else:
            return False
        self.play([{"move": STILL}])
        start = self.sim.frame.com

        def away(frame):
            return math.dist(frame.com[:2], start[:2]) > GETTING_AWAY

        for jump, heading in itertools.product((False, True), range(-180, 180, 45)):
            self.play([{"look": [heading, 0], "move": FORWARD, "jump": jump}])
            self.play(player.wait(1.5, away))
            if away(self.sim.frame):
                return True
        return False


def script_text(lines):
    return "".join(json.dumps(line) + "\n" for line in lines)


def soak_episode(seed, settings=None, name=None):
    """Player-like input from a random start. The seed picks the wall, unless that is named."""
    rng = np.random.default_rng(seed)
    wall = wall_named(name or NAMES[seed % len(NAMES)])
    while not (sim := start_somewhere(wall, settings or Settings(), rng)):
        wall = wall_named(NAMES[rng.integers(len(NAMES))])
    session = Session(sim)
    ticks = round(60 * rng.uniform(*SECONDS))
    session.play(itertools.islice(Player(session.sim, rng).play(), ticks))
    return session.finish()


def extreme_settings(seed, settings=None):
    """Each of EXTREMES is at one end or the other, or else left as it is."""
    rng = np.random.default_rng([seed, 1])
    chosen = {key: ends[rng.integers(2)] for key, ends in EXTREMES.items() if rng.random() < 0.5}
    return (settings or Settings()).override(chosen)


def jump_and_grab_episode(seed, settings=None):
    """One run, jump and grab from the ground, on any wall that has a low hold."""
    rng = np.random.default_rng(seed)
    while True:
        wall = facing_holds(wall_named(NAMES[rng.integers(len(NAMES))]), rng)
        try:
            session = wall and Session(Simulation(wall, settings))
        except InputError:  # there is no room to stand there
            continue
        if session:
            session.play(Player(session.sim, rng).jump_and_grab())
            return session.finish(getaway=False)


def drop_episode(seed, settings=None):
    """The body falls limp onto whatever is under it, and then the player tries to get away."""
    rng = np.random.default_rng(seed)
    wall = wall_named(OBSTACLES[seed % len(OBSTACLES)])
    while True:
        with suppress(InputError):  # there is no room there
            session = Session(Simulation(over_an_edge(wall, rng), settings))
            break
    session.play([{"limp": True, "push": rng.normal(0, 25, 3).round().tolist()}, *[None] * 120])
    return session.finish()


def shoved_under(wall, rng, settings=None):
    """The limp body has been shoved along the ground under a low roof, perhaps until it wedges."""
    spawn = Spawn((0.0, -0.6, 0.0), int(rng.integers(-180, 180)))
    session = Session(Simulation(replace(wall, spawn=spawn), settings))
    session.play([{"limp": True, "push": rng.normal(0, 15, 3).round().tolist()}, *[None] * 120])
    depth = rng.uniform(1.5, 3.0)
    for _ in range(240):
        frame = session.sim.frame
        shove = frame.com[1] < depth and frame.com_velocity[1] < 1.5
        session.play([{"push": [0, 12, 0]} if shove else None])
    return session


def crawl_episode(seed, settings=None):
    """From under a low roof, the player crawls any way for a while, and then tries to get away."""
    rng = np.random.default_rng(seed)
    roof = low_roof(rng.choice([0.35, 0.45, 0.6]), rng.choice([0, -15]))
    session = shoved_under(roof, rng, settings)
    for heading in (180, *rng.integers(-180, 180, 2).tolist())[:: rng.choice([1, -1])]:
        session.play([{"limp": False, "look": [heading, 0], "move": FORWARD}, *[None] * 150])
    return session.finish()


def jam_episode(seed, settings=None):
    """A limp fall from the top of `pendant`, which has left a leg in the slot under its panel."""
    rng, wall = np.random.default_rng(seed), wall_named("pendant")
    start = {"left_hand": "top", "right_hand": "top", "left_foot": "h10", "right_foot": "h10"}
    sim = Simulation(replace(wall, route=replace(wall.route, start=start)), settings)
    while True:
        session = Session(sim)
        session.play([{"limp": True, "push": rng.normal(0, 3, 3).round(2).tolist()}])
        session.play([[{"release": limb} for limb in LIMBS], *[None] * 95])
        if sim.frame.com[2] > 1.2:
            return session.finish()


def replay(sim, lines, ticks, getaway=True):
    """Play script lines from the start."""
    by_tick = {}
    for line in lines:
        untimed = {key: value for key, value in line.items() if key != "t"}
        by_tick.setdefault(round(line["t"] * 60), []).append(untimed)
    session = Session(sim)
    session.play(by_tick.get(tick) for tick in range(ticks))
    return session.finish(getaway)


def shrink(lines, still_fails):
    """Drop runs of lines, from halves down to single ones, for as long as the fault stays."""
    size = max(1, len(lines) // 2)
    while True:
        before, end = len(lines), len(lines)
        while end > 0:
            start = max(0, end - size)
            if still_fails(shorter := lines[:start] + lines[end:]):
                lines = shorter
            end = start
        if size == 1 and len(lines) == before:
            return lines
        size = max(1, size // 2)


def shortest_script(episode, fault):
    """The fewest of an episode's lines that give a fault of that kind, and the ticks to play."""
    getaway = fault.tick > episode.ticks
    ticks = min(episode.ticks, fault.tick + 1)

    def still_fails(lines):
        faults = replay(episode.sim, lines, ticks, getaway).faults
        return any(each.kind == fault.kind for each in faults)

    played = [line for line in episode.lines if round(line["t"] * 60) < ticks]
    return shrink(played, still_fails), ticks
