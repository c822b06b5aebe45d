"""Plays for hours as a player would, and checks every tick: python benchmarks/long_soak.py [PART]

With --out, each fault is shrunk to a short script, and written there beside its wall.
"""

import argparse
import itertools
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from soak import checks
from soak.episodes import (
    crawl_episode,
    drop_episode,
    extreme_settings,
    jam_episode,
    jump_and_grab_episode,
    script_text,
    shortest_script,
    soak_episode,
)

from climber import Settings
from climber.wall.format.writer import wall_text

TICKS_PER_HOUR = 60 * 3600
BATCH = 40  # episodes between two looks at how much has been played
PARTS = {  # how each makes an episode from a seed and settings; how many it plays, or hours
    "grabs": (jump_and_grab_episode, 2000, 0),
    "drops": (drop_episode, 400, 0),
    "crawls": (crawl_episode, 120, 0),
    "jams": (jam_episode, 80, 0),
    "soak": (soak_episode, 0, 5),
    "extreme": (lambda seed, settings: soak_episode(seed, extreme_settings(seed, settings)), 0, 1),
}


def play(part, model, out, seed):
    episode = PARTS[part][0](seed, Settings().override({"body.model": model}))
    with episode.sim:
        for fault in episode.faults:
            print(f"{part} {seed}, {episode.sim.wall.name}, tick {fault.tick}:", fault.kind, end="")
            print(f", {fault.detail}", flush=True)
            if out:
                save(episode, fault, out / f"{part}-{seed}-{fault.kind}")
    residual, allowed = checks.residuals(episode.frames)
    counts = Counter(fault.kind for fault in episode.faults)
    counts.update(episodes=1, faulty=bool(episode.faults), ticks=len(episode.frames) - 1)
    counts.update(qp_failures=episode.frames[-1].qp_failures)
    worst = (
        np.abs(residual).max(initial=0),
        np.abs(residual / allowed).max(initial=0),
        episode.depth,
    )
    return counts, Counter(checks.state_changes(episode.frames)), worst


def save(episode, fault, stem):
    lines, _ = shortest_script(episode, fault)
    usual, used = Settings().flat(), episode.sim.settings.flat()
    settings = {key: value for key, value in used.items() if value != usual[key]}
    stem.parent.mkdir(parents=True, exist_ok=True)
    stem.with_suffix(".toml").write_text(wall_text(episode.sim.wall), encoding="utf-8")
    text = script_text([{"format": 1, "settings": settings}, *lines])
    stem.with_suffix(".jsonl").write_text(text, encoding="utf-8")
    print(f"  {len(lines)} lines in {stem}.jsonl", flush=True)


def measure(part, options, pool):
    _, episodes, hours = PARTS[part]
    counts, changes, worst, seeds = Counter(), Counter(), np.zeros(3), itertools.count(options.seed)
    while (
        counts["episodes"] < episodes * options.share
        or counts["ticks"] < hours * options.share * TICKS_PER_HOUR
    ):
        batch = itertools.islice(seeds, BATCH)
        for each in pool.map(partial(play, part, options.model, options.out), batch):
            counts, changes, worst = counts + each[0], changes + each[1], np.maximum(worst, each[2])
    print(f"\n{part}: {counts['episodes']} episodes, {counts['ticks'] / TICKS_PER_HOUR:.2f} hours")
    print("  faulty episodes:", counts["faulty"])
    print("  faults:", {kind: counts[kind] for kind in ("residual", "depth", "stuck")})
    print(f"  largest residual of a tick: {worst[0]:.1f} J; at most {worst[1]:.2f} of its limit")
    print(f"  deepest for over {checks.DEEP_TICKS} ticks: {100 * worst[2]:.1f} cm")
    print("  ticks with a failed quadratic program:", counts["qp_failures"])
    print(f"  {changes.total()} changes of state:", dict(changes.most_common()), flush=True)
    return counts["faulty"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    parser.add_argument("--model", default="human", help="the body: human, rigid or a URDF")
    parser.add_argument("--seed", type=int, default=0, help="of the first episode")
    parser.add_argument("--share", type=float, default=1.0, help="of each part's usual length")
    parser.add_argument("--jobs", type=int, help="processes; by default one for each core")
    parser.add_argument("--out", type=Path, help="a folder for the shrunk faults")
    options = parser.parse_args()
    with ProcessPoolExecutor(options.jobs) as pool:
        faulty = [measure(part, options, pool) for part in options.parts or PARTS]
    sys.exit(int(any(faulty)))
