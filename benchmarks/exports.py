"""Exports some climbs, and reads each file back with programs that are not ours.

pip install opensim && npm install gltf-validator
python benchmarks/exports.py FOLDER [WALL ...]
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import opensim

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from motion_readers import Gltf, bvh_tips, mot_tips

from climber.base.files.reading import shipped
from climber.sim.replay.reader import load_replay

VALIDATE = """
const data = new Uint8Array(require("fs").readFileSync(process.argv[1]));
require("gltf-validator").validateBytes(data).then(r => console.log(JSON.stringify(r.issues)));
"""
WALLS = ("ladder", "heel", "machine", "crag", "gaps")
MOST_GAP = 0.005  # m


def climber(*arguments):
    command = [sys.executable, "-m", "climber", *map(str, arguments), "--force"]
    subprocess.run(command, check=True, capture_output=True)


def check(name, folder):
    replay, glb, bvh, mot = (folder / f"{name}.{kind}" for kind in ("replay", "glb", "bvh", "mot"))
    climber("run", name, "--script", shipped("walls") / f"{name}.jsonl", "--record", replay)
    for path in (glb, bvh, mot):
        climber("replay", replay, "--out", path)
    take = load_replay(replay).takes[0]
    frames = take.frames[:]
    table = opensim.TimeSeriesTable(str(mot))
    model = take.settings().body.make_model()
    posed = mot_tips(lambda name: table.getDependentColumn(name).to_numpy(), model, frames, folder)
    tips = np.array([frame.tips for frame in frames])
    read = {"glb": Gltf(glb).tips(), "bvh": bvh_tips(bvh, frames), "mot": posed}
    gaps = {kind: np.linalg.norm(each - tips, axis=2).max() for kind, each in read.items()}
    issues = json.loads(subprocess.check_output(["node", "-e", VALIDATE, glb]))
    figures = ", ".join(f"{kind} {1000 * gap:.3f} mm" for kind, gap in gaps.items())
    print(f"{name}: {figures}; {issues['numErrors']} errors and {issues['numWarnings']} warnings")
    for message in [each for each in issues["messages"] if each["severity"] < 2][:5]:
        print(f"    {message['code']}: {message['message']}")
    return max(gaps.values()) < MOST_GAP and not issues["numErrors"]


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("walls", nargs="*", default=WALLS)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    results = [check(name, options.folder) for name in options.walls]
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
