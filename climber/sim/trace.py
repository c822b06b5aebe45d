"""Traces: one CSV row for each frame."""

import csv
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from climber.base.files.writing import open_atomically
from climber.base.terms import KEYJOINTS, LIMBS, Array
from climber.sim.frame import Frame

FORMAT = 1

_FORMULA_STARTS = ("=", "+", "-", "@")


def trace_row(frame: Frame) -> dict[str, float | str]:
    """A frame as the trace's columns, in their order."""
    row: dict[str, float | str] = {"t": float(frame.t), "state": frame.state}
    row |= _axes("com_", frame.com) | _axes("com_v", frame.com_velocity)
    row["heading"] = float(frame.heading)
    for i, keyjoint in enumerate(KEYJOINTS):
        row |= _axes(f"{keyjoint}_", frame.keyjoints[i])
        row |= _axes(f"{keyjoint}_target_", frame.targets[i])
        row[f"{keyjoint}_budget"] = float(frame.budget[i])
        row[f"{keyjoint}_cancel"] = float(frame.cancel[i])
        row[f"{keyjoint}_pursue"] = float(frame.pursue[i])
        row[f"{keyjoint}_work"] = float(frame.work[i])
    for i, limb in enumerate(LIMBS):
        row[f"{limb}_hold"] = _as_text(frame.holds[i] or "")
        row |= _axes(f"{limb}_", frame.tips[i]) | _axes(f"{limb}_f", frame.hold_forces[i])
        row[f"{limb}_load"] = float(frame.loads[i])
        row[f"{limb}_capacity"] = float(frame.capacities[i])
    for i, hand in enumerate(LIMBS[:2]):
        row[f"{hand}_reserve"] = float(frame.reserves[i])
        row[f"{hand}_chalk"] = float(frame.chalk[i])
    row |= _axes("wind_v", frame.wind) | _axes("drag_f", frame.drag)
    row |= _axes("contact_f", frame.contact_force) | _axes("motor_f", frame.motor_force)
    rope = frame.rope
    row |= _axes("rope_f", np.array(rope.force) if rope else np.zeros(3))
    row["rope_slack"], row["clips"] = (rope.slack, len(rope.clipped)) if rope else (0.0, 0)
    row["look_heading"], row["look_pitch"] = frame.look.tolist()
    for foot, planted in zip(LIMBS[2:], frame.planted, strict=True):
        row[f"{foot}_planted"] = int(planted)
    row["alarm"], row["seen"] = float(frame.sentries[:, 4].max(initial=0.0)), int(frame.seen)
    row |= {name: float(joules) for name, joules in frame.energy._asdict().items()}
    row["qp_failures"] = frame.qp_failures
    row["hip_twist"] = frame.hip_twist
    for keyjoint, reserve in zip(KEYJOINTS, frame.keyjoint_reserves.tolist(), strict=True):
        row[f"{keyjoint}_reserve"] = reserve
    row["trunk_reserve"] = frame.trunk_reserve
    joints = np.column_stack(
        [np.degrees(frame.joint_angles), frame.joint_torques, frame.joint_powers]
    )
    for joint, numbers in zip(frame.joint_names, joints.tolist(), strict=True):
        row[f"{joint}_angle"], row[f"{joint}_torque"], row[f"{joint}_power"] = numbers
    for hand, power in zip(LIMBS, frame.hand_powers.tolist(), strict=False):
        row[f"{hand}_power"] = (
            float(row.get(f"{hand}_power", 0.0)) + power
        )  # a hinge may be so named
    return row | {"tick": frame.tick, "outcome": frame.outcome, "format": FORMAT}


@contextmanager
def open_trace(path: Path) -> Iterator[Callable[[Frame], None]]:
    """Give a function that adds a frame. The file appears when the block ends without error."""
    with open_atomically(path) as file, io.TextIOWrapper(file, "utf-8", newline="") as text:
        # Quotes mark an id such as 007 as text, for the readers that heed them.
        rows = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
        has_header = False

        def add(frame: Frame) -> None:
            nonlocal has_header
            row = trace_row(frame)
            if not has_header:
                csv.writer(text, lineterminator="\n").writerow(map(_as_text, row))
                has_header = True
            rows.writerow(row.values())

        yield add


def _axes(prefix: str, vector: Array) -> dict[str, float]:
    return {prefix + axis: value for axis, value in zip("xyz", vector.tolist(), strict=True)}


def _as_text(name: str) -> str:
    """A spreadsheet would work out a name such as =a1, quoted or not; an apostrophe stops it."""
    return f"'{name}" if name.startswith(_FORMULA_STARTS) else name
