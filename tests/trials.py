"""Whole experiments that the tests and the published figures both run."""

import numpy as np
from scenes import bar, climber, column, ladder, play, stance, wall_of

from climber import Command, Simulation, load_script, load_wall, run
from climber.base.terms import GRAVITY, LIMBS, TICK
from climber.wall.catalog import script_beside

LEFT_HAND, RIGHT_HAND, LEFT_FOOT, RIGHT_FOOT = LIMBS
ELBOWS = [3, 7]  # among a frame's joint angles
PULLED_UP = np.radians(120)
WEIGHT = 70 * GRAVITY  # of the default body


def scripted_climb(name, settings=None):
    wall = load_wall(name)
    script = load_script(script_beside(wall), wall)
    with Simulation(wall, settings or script.settings) as sim:
        return list(run(sim, script))


def climb_ladder(sim, order, last_rung):
    """One limb a second, each one rung up. A number in the order is a shift up the face."""
    rungs = {limb: int(hold[1:]) for limb, hold in zip(LIMBS, sim.frame.holds, strict=True)}
    frames = [sim.frame]
    while True:
        for move in order:
            if move not in rungs:
                frames += play(sim, 0.5, shift=(0, move, 0))
                continue
            rungs[move] = min(rungs[move] + 1, last_rung)
            hold = f"{move[0]}{rungs[move]}"
            frames += play(sim, 1, reach={move: hold})
            if sim.frame.outcome != "unfinished" or sim.frame.holds[LIMBS.index(move)] != hold:
                return frames


def aim_response(sim, hand, point):
    """Seconds for a hand to come within 3 cm for good, and metres that it then backs off."""
    frames = play(sim, 1, aim={LIMBS[hand]: tuple(point)})
    gaps = np.linalg.norm(column(frames, "tips")[:, hand] - point, axis=1)
    arrival = np.flatnonzero(np.append(1, gaps) > 0.03)[-1]
    late = gaps[min(arrival, len(gaps) - 1) :]
    return (arrival + 1) / 60, (late - np.minimum.accumulate(late)).max()


def reachable_aims(sim, count, seed=0):
    """Hands, and points on the face in their reach, no further across than the other shoulder."""
    rng, frame, panel = np.random.default_rng(seed), sim.frame, sim.wall.panels[0]
    while count:
        hand = count % 2
        right, up, _ = panel.axes @ (frame.keyjoints[hand] - panel.origin)
        outward = rng.uniform(-0.36, 0.6) * (1 if hand else -1)
        point = panel.point(right + outward, up + rng.uniform(-0.25, 0.6), 0.045)
        clear = np.linalg.norm(point - frame.tips[1 - hand]) > 0.15
        if clear and np.linalg.norm(point - frame.keyjoints[hand]) < 0.95 * frame.reach[hand]:
            count -= 1
            yield hand, point


def dead_hang(hold, most_seconds, **settings):
    """Seconds on two holds with straight arms, until a hand slips."""
    sim = climber(bar(hold=hold, overhang=5), **settings)
    while sim.frame.t < most_seconds and all(sim.frame.holds[:2]):
        sim.step()
    return sim.frame.t


def hands_share(frame):
    """Of the weight that the four limbs hold up."""
    return frame.hold_forces[:2, 2].sum() / frame.hold_forces[:, 2].sum()


def dyno_wall(top, kind="jug"):
    holds = {"l": (-0.2, 2.9), "r": (0.2, 2.9), "a": (-0.2, 1.75, "foot"), "b": (0.2, 1.75, "foot")}
    return wall_of(holds | {"top": (0.0, top, kind)}, "lrab", finish=["top"])


def static_reach():
    """The height that a hand gets to on the dyno's wall, leaning as far as the body can."""
    frames = play(climber(dyno_wall(5.5)), 2.5, aim={RIGHT_HAND: (0, -0.045, 5.5)})
    return column(frames, "tips")[:, 1, 2].max()


def dyno(top, hands=(LEFT_HAND, RIGHT_HAND), kind="jug", **settings):
    sim = climber(dyno_wall(top, kind), **settings)
    first = sim.step(Command(dyno=dict.fromkeys(hands, "top")))
    return [first, *play(sim, 4)]


def drop_off(name, seconds):
    """The frames from letting go, this far into a wall's script, to two seconds later."""
    wall = load_wall(name)
    with Simulation(wall) as sim:
        list(run(sim, load_script(script_beside(wall), wall), seconds))
        return play(sim, 2, release=LIMBS)


def _loaded(sim, weights):
    """The command that hangs this many body weights in all from the hands, as a belt does."""
    extra = (weights - 1) * sim.settings.body.mass * GRAVITY
    return Command(push=(0, 0, -extra * TICK))


def _most(passes, low=0.8, high=2.4):
    """The most body weights that pass a test, to 0.015."""
    while high - low > 0.03:
        middle = (low + high) / 2
        low, high = (middle, high) if passes(middle) else (low, middle)
    return (low + high) / 2


def weighted_hang(**settings):
    """The most body weights in all with which two hands hang from 20 mm for 10 s."""
    sim = climber(bar(hold=("edge",), overhang=5), **settings)

    def passes(weights):
        sim.reset()
        return all(all(sim.step(_loaded(sim, weights)).holds[:2]) for _ in range(600))

    return _most(passes)


def weighted_pull_up(**settings):
    """The most body weights in all with which both elbows bend to 120° on jugs within 4 s."""
    sim = climber(bar(overhang=5), **settings)

    def passes(weights):
        sim.reset()
        sim.step(Command(shift=(0, 0.7, 0)))
        frames = (sim.step(_loaded(sim, weights)) for _ in range(240))
        return any(f.joint_angles[ELBOWS].min() > PULLED_UP for f in frames)

    return _most(passes)


def holding_elbow(twist):
    """Its degrees and N·m after a reach of 0.6 m on a 30° wall, with the hips at a twist."""
    sim = climber(wall := stance())
    play(sim, 1, twist=twist)
    last = play(sim, 1.2, aim={RIGHT_HAND: tuple(wall.holds["top"].grip_point)})[-1]
    assert np.linalg.norm(last.tips[1] - wall.holds["top"].grip_point) < 0.02
    return np.degrees(last.joint_angles[ELBOWS[0]]), abs(last.joint_torques[ELBOWS[0]])


def highest_reach():
    """The metres up the 30° wall that a hand gets above the other, with that and both feet on."""
    sim = climber(wall := stance())
    frames = play(sim, 1.5, aim={RIGHT_HAND: tuple(wall.panels[0].point(0.3, 4.0, 0.045))})
    on = [f for f in frames if f.holds == ("l", None, "a", "b")]
    return max((f.tips[1] - f.tips[0]) @ f.face[1] for f in on)


def lock_off(most_seconds=120):
    """Seconds on two jugs with the elbows at a right angle, until the shoulders sink 5 cm."""
    sim = climber(bar(overhang=5))
    height = play(sim, 1, shift=(0, 0.22, 0))[-1].keyjoints[:2, 2].mean()
    while sim.frame.t < most_seconds and sim.frame.keyjoints[:2, 2].mean() > height - 0.05:
        sim.step()
    return sim.frame.t


def shoulders_used(square):
    """The reserve that both shoulders lose on a 30° ladder, and the frames of that climb.

    Square, the climber pulls up after each reach. Otherwise a hip turns in before each.
    """
    sim = climber(ladder(30, hands=7, feet=3, half_width=0.2))
    frames = []
    for rung in range(8, 13):
        hand, side, way = (RIGHT_HAND, "r", 1) if rung % 2 else (LEFT_HAND, "l", -1)
        frames += play(
            sim, 0.6, twist=0 if square else 45 * way, shift=(0, 0.3 * square * (rung == 8), 0)
        )
        frames += play(sim, 1, reach={hand: f"{side}{rung + 1}"})
        frames += play(sim, 0.6, twist=0 if square else "free", shift=(0, 0.3 * square, 0))
        for foot in (LEFT_FOOT, RIGHT_FOOT):
            frames += play(sim, 0.7, reach={foot: f"{foot[0]}{rung - 4}"})
    drains = -np.diff(column(frames, "keyjoint_reserves")[:, :2], axis=0)
    return drains.clip(0).sum(), frames


def hand_moves(overhang, count=12):
    """For seeded moves of 0.4 to 0.8 m from a ladder: the seconds to the grab, the peak speed, and
    the metres covered in three ticks."""
    rng, moves = np.random.default_rng(0), []
    for _ in range(count):
        length, angle = rng.uniform(0.4, 0.8), rng.uniform(-0.5, 2.0)
        goal = 0.25 + length * np.sin(angle), 2.8 + length * np.cos(angle)
        holds = {
            "l": (-0.25, 2.8),
            "r": (0.25, 2.8),
            "a": (-0.25, 1.5, "foot"),
            "b": (0.25, 1.5, "foot"),
        }
        sim = climber(wall_of(holds | {"x": goal}, "lrab", overhang))
        frames = [sim.frame, *play(sim, 1, reach={RIGHT_HAND: "x"})]
        tips = column(frames, "tips")[:, 1]
        grabbed = next((frame.t for frame in frames if frame.holds[1] == "x"), np.inf)
        peak = np.linalg.norm(np.diff(tips, axis=0), axis=1).max() / TICK
        moves.append((grabbed, peak, np.linalg.norm(tips[3] - tips[0])))
    return np.array(moves).T
