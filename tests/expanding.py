"""Small replays that expand or take long, each made from the first records of a real one."""

import base64
import copy
import itertools
import json
import zlib

import numpy as np

from climber import Recorder, Simulation
from climber.sim.replay.container import pack, pack_array, records
from samples import ROOT

SIZE = 999_000  # bytes that each is filled up to
SPAWN = "[spawn]\nat = [0, -30, 0]\n"

_STORED = (ROOT / "tests" / "fixtures" / "replay-v1.replay").read_bytes()
HEADER, WALL, START, BLOCK = (each.record for each in itertools.islice(records(_STORED), 4))
_OPENING = b"".join(map(pack, (HEADER, WALL, START, BLOCK)))


def filled(members, size=SIZE):
    """A replay with one good tick, and then as many of some gzip members as fit."""
    data = bytearray(_OPENING)
    for member in members:
        if len(data) + len(member) > size:
            break
        data += member
    return bytes(data + pack({"kind": "end"}))


def record_up_to(size, path, wall, ticks):
    """Record takes of some ticks with no input, until the file has a size. Count the frames."""
    frames = 1
    with Simulation(wall) as simulation, Recorder(path) as recorder:
        recorder.start(simulation)
        while recorder._bytes < size:
            frames += 1
            if simulation.frame.tick == ticks:
                simulation.reset()
                recorder.start(simulation)
            else:
                simulation.step()
                recorder.add()
    return frames


def again(*members):
    return itertools.cycle(members)


def raw(line):
    return zlib.compress(line.encode(), wbits=31)


def wall(toml, name="Wall"):
    return pack({"kind": "wall", "name": name, "toml": toml})


def block(first=0, ticks=1, **columns):
    """Ticks that all have the real first one's pose, but for the given columns."""
    poses = copy.deepcopy(BLOCK["poses"]) | columns
    for name, column in poses.items():
        if isinstance(column, list):
            poses[name] = column * ticks
        else:
            shape = [ticks, *column["shape"][1:]]
            zeros = bytes(4 * int(np.prod(shape)))
            poses[name] = {"shape": shape, "data": base64.b64encode(zeros).decode()}
    poses["tick"] = list(range(first, first + ticks))
    poses["t"] = [tick / 60 for tick in poses["tick"]]
    return pack({"kind": "ticks", "commands": [{}] * ticks, "hashes": [""] * ticks, "poses": poses})


def blocks(ticks, **columns):
    return (block(first, ticks, **columns) for first in itertools.count(1, ticks))


def rock(faces, vertices=3):
    """One huge triangle, over and over."""
    corners = np.zeros((vertices, 3))
    corners[:3] = (-9, 0, 0), (9, 0, 0), (0, 0, 9)
    mesh = {
        "vertices": pack_array(corners, "<f8"),
        "faces": pack_array(np.tile((0, 1, 2), (faces, 1)), "<i4"),
    }
    return pack({"kind": "rock", "id": "r", "friction": 1, "drawn": mesh, "collision": mesh})


def walls(toml):
    """Each a little different."""
    return (wall(f"# {number}\n{toml}") for number in itertools.count())


def takes(*first):
    return itertools.chain(first, again(pack(START) + block()))


def settings(changes):
    for seed in itertools.count():
        yield pack({"kind": "settings", "settings": {"seed": seed} | changes})


def holds(count):
    tables = (f'[[holds]]\nid="{i}"\npanel="p"\nat=[0,1]\nkind="jug"\n' for i in range(count))
    return f'{SPAWN}[[panels]]\nid="p"\norigin=[0,0,0]\nsize=[3,3]\n{"".join(tables)}'


def _wide(letters):
    return raw('{"x":"\U0001f9d7' + "a" * letters + '"}')


def _listed(kind, item, count):
    return raw(f'{{"kind":"{kind}","x":[{",".join([item] * count)}]}}')


_EVERY_SETTING = {key: 1 for key in START["settings"] if key not in ("seed", "drive.law")}
_LONG_KEYS = "".join(f"k{number}{'.a' * 60} = 1\n" for number in range(800))
_GENERATED = "".join(
    f'[[meshes]]\nid = "{seed}"\ngenerate = {{ seed = {seed}, size = [20, 20, 20] }}\n'
    for seed in range(16)
)

# Each gives the members for ``filled``.
TOO_LARGE = {
    "ten million lists": lambda: again(_listed("rock", "[]", 10_000_000)),
    "many records of lists": lambda: again(_listed("note", "[]", 190_000)),
    "nested objects": lambda: again(_listed("note", '{"a":' * 200 + "0" + "}" * 200, 1900)),
    "long strings": lambda: again(pack({"kind": "note", "x": "a" * 11_000_000})),
    "a wide string": lambda: again(_wide(31_000_000)),
    "long blocks": lambda: blocks(400),
    "an endless block": lambda: blocks(3000),
    "many events": lambda: blocks(15, events=[[{"kind": "grab"}] * 1500]),
    "long events": lambda: blocks(1, events=[[{"kind": "\U0001f9d7" + "a" * 3_000_000}]]),
    "rocks of one face": lambda: again(*[rock(300_000)] * 16, wall(SPAWN)),
    "rocks of spare vertices": lambda: again(*[rock(50_000, 150_000)] * 16, wall(SPAWN)),
    "rocks, then nested objects": lambda: itertools.chain(
        [rock(300_000)] * 16, TOO_LARGE["nested objects"]()
    ),
    "rocks, then a wide string": lambda: [*[rock(300_000)] * 16, *[_wide(11_000_000)] * 2],
    "rocks, then a long string": lambda: [
        *[rock(300_000)] * 16,
        _wide(4_000_000),
        _wide(32_000_000),
    ],
    "walls of many holds": lambda: walls(holds(10_000)),
    "walls of empty lines": lambda: walls(SPAWN + "\n" * 1_000_000),
    "a wall of tables": lambda: walls("".join(f"[k{number}]\n" for number in range(200_000))),
    "a wall of long keys": lambda: walls(f"[A]\n[a.b]\n# \xa0\n{_LONG_KEYS}"),
    "a long name in every take": lambda: takes(wall(WALL["toml"], "\U0001f9d7" * 100_000)),
    "many settings": lambda: settings(_EVERY_SETTING),
    "unknown settings": lambda: settings({f"body.{number}": 1 for number in range(900)}),
    "a long setting": lambda: settings({"drive.law": "a" * 5_000_000}),
}
HARMLESS = {
    "empty records": lambda: again(pack({})),
    "many takes": takes,
    "takes with no ticks": lambda: again(pack({"kind": "restart", "settings": {}})),
    "deep lists": lambda: again(raw('{"x":' + "[" * 300_000)),
    "a huge integer": lambda: again(raw('{"x":' + "9" * 11_000_000 + "}")),
    "a huge shape": lambda: [
        raw(
            zlib.decompress(block(1), 31)
            .decode()
            .replace('"shape":[1,3]', f'"shape":{json.dumps([10**4000] * 8)}', 1)
        )
    ],
    "an endless key": lambda: [wall("a." * 20_000 + "a = 1")],
    "generated rock": lambda: takes(wall(WALL["toml"] + _GENERATED)),
    "overdrawn rock": lambda: [rock(100_000), wall(WALL["toml"]), pack(START), block(0, 15)],
}
