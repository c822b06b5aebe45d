"""Measures every figure in docs/figures.md, and prints its tables. It takes a few minutes.

python benchmarks/figures.py [TABLE ...]
"""

import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))
sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))  # for the scenes that it shares

import audit
import trials
from courses import Course
from monkey import random_runs
from scenes import bar, climber, column, ladder, play, step_response, target, wall_of

from climber import Settings, Simulation, load_wall, run, shipped_walls
from climber.base.terms import LIMBS, TICK
from climber.body.model import build_model
from climber.levels import level_named
from climber.sim.scripts.reader import parse_script
from climber.solver import solve
from climber.wall.parts.motions import Sway
from climber.wall.wind import Wind

BUDGET = Settings().drive.budget
WALLS = [name for name in shipped_walls() if name != "mountain"]  # which is too long to keep
STRENGTH_TABLE = {  # the medians reported for V4, V6, V8 and V10: see docs/body.md
    "beginner": (1.20, 31, 1.35),
    "intermediate": (1.35, 35, 1.42),
    "advanced": (1.42, 50, 1.49),
    "elite": (1.60, 60, 1.63),
}


def against(ours, low, high):
    return f"{ours:.2f}", "yes" if low <= ours <= high else "**no**"


def median_against(values, low, high):
    ours, verdict = against(np.median(values), low, high)
    return f"{ours} ({values.min():.2f} to {values.max():.2f})", verdict


def dyno_loads(top):
    """The feet's lift over the hands' in the launch, and the body weights of the catch's peak."""
    frames = trials.dyno(top)
    lifts = column([f for f in frames if f.dyno == "launch"], "hold_forces")[:, :, 2].sum(axis=0)
    caught = column([f for f in frames if "top" in f.holds], "hold_forces").sum(axis=1)
    return lifts[2:].sum() / lifts[:2].sum(), np.linalg.norm(caught, axis=1).max() / trials.WEIGHT


def whole_moves():
    yield "quantity", "published", "ours", "within 20%, or the range"
    for angle, published in ((0, 0.43), (10, 0.62)):
        ours = trials.hands_share(climber(target(overhang=angle)).step())
        name = f"share of the weight on the hands at {angle}°"
        yield name, published, *against(ours, 0.8 * published, 1.2 * published)
    holds = {"r": (0.0, 2.9), "a": (-0.25, 1.5, "foot"), "b": (0.25, 1.5, "foot")}
    for arm, shift, published in (
        ("bent", (0, 0.5, -0.5), 0.10),
        ("straight", (0, -0.4, 0.2), 0.39),
    ):
        last = play(climber(wall_of(holds, (None, *"rab"))), 2, shift=shift)[-1]
        ours = np.linalg.norm(last.hold_forces[1]) / trials.WEIGHT
        name = f"load on one hand, arm {arm}, in body weights"
        yield name, published, *against(ours, 0.8 * published, 1.2 * published)
    reach = trials.static_reach()
    pushes, peaks = np.transpose([dyno_loads(reach + gain) for gain in np.linspace(0.05, 0.25, 9)])
    yield "dyno: feet's push over hands' pull", 1.8, *median_against(pushes, 1.44, 2.16)
    name = "dyno: peak load at the catch, in body weights"
    yield name, "1.1 to 1.6", *median_against(peaks, 1.1, 1.6)
    wall = load_wall("vertical")
    with Simulation(wall) as sim:
        solved = list(run(sim, parse_script(solve(wall).script, wall)))
    for who, frames in (("script", trials.scripted_climb("vertical")), ("solver", solved)):
        pace = 60 * (frames[-1].com[2] - frames[0].com[2]) / frames[-1].t
        yield f"the {who}'s m a minute on `vertical`", "10.2 ± 1.5", *against(pace, 8.7, 11.7)


def technique():
    yield "quantity", "figure"
    for name, twist in (("square", 0), ("with the hip turned in 60°", 60)):
        bend, torque = trials.holding_elbow(twist)
        yield (
            f"holding elbow after a reach of 0.6 m at 30°, {name}",
            f"{bend:.0f}°, {torque:.0f} N·m",
        )
    yield "highest reach above the holding hand there", f"{trials.highest_reach():.2f} m"
    yield "two-arm lock-off on jugs", f"{trials.lock_off():.0f} s"
    square, turning = (trials.shoulders_used(square)[0] for square in (True, False))
    name = "shoulders' reserve used on a 30° ladder, square on bent arms and turning"
    yield name, f"{square:.2f} and {turning:.2f}"
    for overhang in (0, 15, 30):
        seconds, peaks, starts = trials.hand_moves(overhang, count=20)
        yield (
            f"hand moves of 0.4 to 0.8 m from a square start at {overhang}°",
            f"{durations(seconds)}; peak {peaks.max():.1f} m/s; "
            f"{1e3 * starts.min():.0f} mm or more in 3 ticks",
        )
    climbs = {name: trials.scripted_climb(name) for name in WALLS}
    seconds = [
        len(move) * TICK
        for frames in climbs.values()
        for metres, move in audit.hand_moves(frames)
        if 0.4 <= metres <= 0.8 and all(f.state == "climb" and not f.dyno for f in move)
    ]
    yield "static hand moves of that length in the shipped scripts", durations(np.array(seconds))
    for name, frames in climbs.items():
        if any(map(audit.is_steep, frames)):
            turned = audit.long_reach_twists(frames) > 35
            yield (
                f"`{name}`: time on a straight arm, and long reaches turned past 35°",
                f"{audit.straight_arm_share(frames):.0%}, and {turned.sum()} of {len(turned)}",
            )


def durations(seconds):
    """Of some hand moves, where one that failed takes for ever."""
    done = seconds[np.isfinite(seconds)]
    on_time = ((done >= 0.3) & (done <= 0.6 + TICK / 2)).sum()
    text = f"{on_time} of {len(seconds)} take 0.3 to 0.6 s; median {np.median(done):.2f} s"
    return text + (f"; {len(seconds) - len(done)} fail" if len(done) < len(seconds) else "")


def strength():
    yield "profile", "10 s hang, body weights", "hang with no load, s", "pull-up, body weights"
    for level, (hang, seconds, pull) in STRENGTH_TABLE.items():
        for profile in (f"{level}_male", f"{level}_female"):
            yield (
                f"`{profile}`",
                f"{trials.weighted_hang(body__profile=profile):.2f} ({hang:.2f})",
                f"{trials.dead_hang(('edge',), 120, body__profile=profile):.0f} ({seconds})",
                f"{trials.weighted_pull_up(body__profile=profile):.2f} ({pull:.2f})",
            )


def drive():
    yield "0.15 m step up", "arrives, s", "overshoot, mm", "movement after, mm"
    cases = [(f"`joule`, {angle}°", ladder(angle), {}) for angle in (0, 20, 40)]
    cases += [("`joule`, a twentieth of the budget", ladder(), {"drive__budget": BUDGET / 20})]
    cases += [(f"`joule`, on {kind}s", target((kind,)), {}) for kind in ("edge", "crimp")]
    cases += [
        (f"`{law}`", ladder(), {"drive__law": law}) for law in ("elastic", "core", "reset", "force")
    ]
    for name, wall, settings in cases:
        arrival, overshoot, jitter = step_response(climber(wall, **settings))
        yield (
            name,
            f"{arrival:.2f}".replace("inf", "never"),
            f"{1e3 * overshoot:.1f}",
            f"{1e3 * jitter:.1f}",
        )


def grip():
    yield "quantity", "figure"
    for start in ("a hold", "hanging down"):
        sim, arrivals = climber(ladder(hands=7, feet=3)), []
        for hand, point in list(trials.reachable_aims(sim, 40)):
            sim.reset()
            if start != "a hold":
                play(sim, 1, release=(LIMBS[hand],))
            arrivals.append(trials.aim_response(sim, hand, point)[0])
        figures = f"median {np.median(arrivals):.2f} s, worst {max(arrivals):.2f} s"
        yield f"a hand to within 3 cm of 40 aims, from {start}", figures
    for coupling in (0, 1):
        sim = climber(ladder(), drive__coupling=coupling)
        drop = sim.frame.keyjoints[1, 2] - play(sim, 2, release=(LIMBS[1],))[-1].keyjoints[1, 2]
        yield f"drop of a freed shoulder at coupling {coupling}", f"{round(1e3 * drop)} mm"
    sim = climber(ladder(30), drive__coupling=0, drive__left_shoulder__budget=0.05)
    left, right = np.linalg.norm(play(sim, 2)[-1].hold_forces[:2], axis=1)
    yield "hand loads at 30°, the left shoulder on 0.05 J", f"{left:.0f} N and {right:.0f} N"
    shares = (trials.hands_share(climber(target(overhang=a)).step()) for a in range(-30, 46, 15))
    yield (
        "hands' share of the weight, every 15° from −30° to 45°",
        ", ".join(f"{s:.0%}" for s in shares),
    )
    loads = (
        play(climber(target()), 2, shift=(0, 0, out))[-1].hold_forces[0] for out in (-0.15, 0, 0.15)
    )
    yield (
        "load on a hand with the hips in, as at the start, and out",
        ", ".join(f"{np.linalg.norm(f):.0f} N" for f in loads),
    )
    for kind in ("crimp", "edge", "jug"):
        yield f"dead hang on two {kind}s", f"{trials.dead_hang((kind,), 600):.0f} s"
    hangs = (
        trials.dead_hang(("edge", 0, 0.025), 200, body__profile=f"{level}_male")
        for level in ("beginner", "intermediate", "advanced", "elite")
    )
    yield (
        "the same on 25 mm, beginner to elite (published: 23, 42, 59 s)",
        ", ".join(f"{t:.0f} s" for t in hangs),
    )
    frames = play(climber(bar(("l", None))), 15, push=(60, 60, 0))
    moving = np.linalg.norm(column(frames, "com_velocity"), axis=1) > 0.05
    yield (
        "a one-handed swing from 1.2 m/s dies to 0.05 m/s in",
        f"{frames[np.flatnonzero(moving)[-1]].t:.1f} s",
    )


def world():
    yield "quantity", "figure"
    reach = trials.static_reach()
    for budget in (BUDGET, BUDGET / 2):
        gains = np.arange(0.6, -0.3, -0.05)
        best = next(
            g for g in gains if "top" in trials.dyno(reach + g, drive__budget=budget)[-1].holds
        )
        yield f"furthest dyno past static reach on {budget:g} J", f"{best:.2f} m"
    for name, settings in (
        ("the default", {}),
        ("0.2 J", {"drive__budget": 0.2}),
        ("`reset`", {"drive__law": "reset"}),
    ):
        last = play(climber(target(wind=Wind((25, 0, 0))), **settings), 3)[-1]
        yield (
            f"25 m/s side wind on {name}: drag, and push aside",
            f"{last.drag[0]:.0f} N, {1e3 * last.com[0]:.0f} mm",
        )
    sim = climber(target(motion=Sway((0.3, 0, 0), 4)))
    places = np.array([f.keyjoints - f.panel_shifts[0] for f in [sim.frame, *play(sim, 8)]])
    drift = np.linalg.norm(places - places[0], axis=2).max()
    yield "furthest from its place on a panel swaying 0.3 m every 4 s", f"{1e3 * drift:.0f} mm"
    past, clear = [], []
    for seed, overhang in enumerate((0, 30, -15, 15)):
        sim = climber(ladder(overhang, hands=10, feet=6, rungs=18))
        for frames in random_runs(sim, seed, seconds=150):
            past.append(audit.degrees_past_range(frames, build_model(1.75, 70)))
            clear.append(audit.least_clearance(frames, sim.wall.panels[0]))
    yield "10 minutes of random input: furthest past a joint's range", f"{max(0, *past):.1f}°"
    yield "the same: nearest that a joint or a tip came to the face", f"{1e3 * min(clear):.0f} mm"


def accounts():
    yield "wall", "tops in, s", "residual", "ghost force", "work / budget", "work / spent"
    for name in WALLS:
        settings = level_named(name).settings
        frames = trials.scripted_climb(name, settings)
        yield (
            f"`{name}`",
            f"{frames[-1].t:.0f}" if frames[-1].outcome == "topped" else frames[-1].outcome,
            f"{audit.residual_share(frames):.1%}",
            f"{audit.ghost_force(frames, settings.body.mass):.1%}",
            f"{audit.work_over_budget(frames):.2f}",
            f"{audit.work_over_spending(frames):.2f}",
        )


def landings():
    """Standing again is the centre of mass back within 3 cm of its height."""
    yield "drop of the feet, m", "speed, m/s", "crouch, m", "standing again after, s"
    for drop in (0.6, 1, 1.5, 2, 3):
        course = Course(at=(0, 0, drop))
        speed = -column(course.play(1, "ground"), "com_velocity")[:, 2].min()
        heights = column(course.play(2.5), "com")[:, 2]
        sunk = heights[-1] - heights
        seconds = TICK * np.flatnonzero(sunk > 0.03).max(initial=0)
        yield drop, f"{speed:.1f}", f"{sunk.max():.2f}", f"{seconds:.2f}"


TABLES = {
    table.__name__.replace("_", "-"): table
    for table in (whole_moves, technique, strength, drive, grip, world, accounts, landings)
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(TABLES):
        sys.exit(f"no table {min(unknown)!r}; choose from {', '.join(TABLES)}")
    for name in sys.argv[1:] or TABLES:
        heading, *rows = TABLES[name]()
        print(f"\n{name}\n\n| {' | '.join(heading)} |\n{'|---' * len(heading)}|")
        print("\n".join(f"| {' | '.join(map(str, row))} |" for row in rows), flush=True)
