"""Frames as columns, to be shown without simulating, and the hash that checks a simulation."""

import dataclasses
import hashlib
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from climber.base.errors import InputError, located
from climber.base.terms import LIMBS, SEGMENTS, STATES, Array
from climber.base.values import show
from climber.body.urdf import MOST_SHAPES
from climber.sim.frame import Frame, frame_of, read_only
from climber.sim.replay.container import Record, pack_array, packed_shape, unpack_array
from climber.sim.replay.json_values import field_checks, plain
from climber.wall.model import Wall
from climber.wall.parts.holds import HOLD_KINDS

PRECISION = "<f4"  # of a stored pose: under a micrometre on a wall
LARGEST = 1e9  # of any number in a stored array
MAX_ROW = 1000  # numbers for a tick, in a column whose shape is not fixed
OUTCOMES = ("unfinished", "topped", "fell")

# These are part of the format: a hash must not change because Frame has grown.
HASHED_ARRAYS = (
    *("segment_positions", "segment_rotations", "joint_angles", "com_velocity", "targets"),
    *("cancel", "pursue", "hold_forces", "reserves", "chalk", "wind", "look"),
    *("panel_rotations", "panel_shifts"),
)
HASHED_ENERGIES = ("kinetic", "potential", "muscle_work", "external_work", "dissipated", "spent")

_FIELDS = dataclasses.fields(Frame)
_ONCE = ("joint_names", "missing")  # these are the body's, so a block stores each once
_PANELS = ("panel_rotations", "panel_shifts")
_BY_LIMB = ("holds", "hold_kinds", "hooks", "aims", "aimed_holds", "aimed_points")
_SHAPES: dict[tuple[int, ...], tuple[str, ...]] = {
    (2,): ("reserves", "chalk", "look", "hand_powers"),
    (3,): ("com", "com_velocity", "contact_force", "wind", "drag", "motor_force"),
    (4,): (
        *("budget", "cancel", "pursue", "work", "reach"),
        *("aimed_capacities", "loads", "capacities", "slipping", "keyjoint_reserves"),
    ),
    (3, 3): ("face",),
    (4, 3): ("keyjoints", "targets", "tips", "hold_forces"),
    (4, 3, 3): ("hold_axes",),
}


def state_hash(frame: Frame) -> str:
    """A hash of every bit of the body's state, the forces on it and the energy account."""
    digest = hashlib.blake2b(repr((frame.state, frame.outcome)).encode(), digest_size=8)
    digest.update("\n".join(hold or "" for hold in frame.holds).encode())
    energies = [getattr(frame.energy, name) for name in HASHED_ENERGIES]
    for numbers in (energies, *(getattr(frame, name) for name in HASHED_ARRAYS)):
        digest.update(np.asarray(numbers, "<f8").tobytes())
    return digest.hexdigest()


def pack_frames(frames: Sequence[Frame]) -> Record:
    """Every field that Frame has, as a column."""
    columns = {field.name: [getattr(frame, field.name) for frame in frames] for field in _FIELDS}
    return {
        name: pack_array(np.array(column), PRECISION)
        if isinstance(column[0], np.ndarray)
        else [plain(value) for value in (column[:1] if name in _ONCE else column)]
        for name, column in columns.items()
    }


def unpack_frames(columns: object, count: int, wall: Wall, panels: bool = True) -> list[Frame]:
    """Frames from columns. Unknown columns are passed over, and missing ones take defaults.

    Without ``panels`` their columns, by far the largest on a long course, are only checked.
    """
    if not isinstance(columns, dict):
        raise InputError("the poses are missing")
    shapes = {name: shape for shape, names in _SHAPES.items() for name in names} | {
        "panel_rotations": (len(wall.panels), 3, 3),
        "panel_shifts": (len(wall.panels), 3),
        "sentries": (len(wall.sentries), 5),
    }
    if "segment_stretches" in columns:
        with located("segment_stretches"):
            shapes |= _segment_shapes(columns["segment_stretches"])
    values = {}
    for field in _FIELDS:
        if (name := field.name) in columns:
            try:
                values[name] = _column(name, columns[name], count, shapes.get(name), panels)
            except InputError as cause:
                raise InputError(f"{name}: {cause}") from None
        elif field.default_factory is not dataclasses.MISSING:
            values[name] = [read_only(field.default_factory())] * count
        elif field.default is dataclasses.MISSING:
            raise InputError(f"the poses lack {name!r}")
        else:
            values[name] = [field.default] * count
    rows = zip(*values.values(), strict=True)
    frames = [frame_of(dict(zip(values, row, strict=True))) for row in rows]
    bolts = {bolt.id for bolt in wall.bolts}
    for frame in frames:
        _check_words(frame, wall, bolts)
    return frames


def _segment_shapes(stretches: object) -> dict[str, tuple[int, ...]]:
    """The shapes of the segments' columns, which depend on the body."""
    found = packed_shape(stretches, PRECISION)
    if len(found) != 2 or not len(SEGMENTS) <= (count := found[1]) <= len(SEGMENTS) + MOST_SHAPES:
        raise InputError(f"an array of shape {found} does not fit")
    return {
        "segment_stretches": (count,),
        "segment_positions": (count, 3),
        "segment_rotations": (count, 3, 3),
    }


def _column(
    name: str, stored: object, count: int, shape: tuple[int, ...] | None, panels: bool
) -> Any:
    if name in _ONCE and count > 1:
        return _column(name, stored, 1, shape, panels) * count
    if Frame.__annotations__[name] != Array:
        if not isinstance(stored, list) or len(stored) != count:
            raise InputError(f"must be a list of {count} values")
        return list(map(field_checks(Frame)[name], stored))
    found = packed_shape(stored, PRECISION)
    fits = math.prod(found[1:]) <= MAX_ROW if shape is None else found[1:] == shape
    if found[0] != count or not fits:
        raise InputError(f"an array of shape {found} does not fit")
    if name in _PANELS and not panels:
        return read_only(np.empty((count, 0)))
    array = unpack_array(stored, PRECISION)
    if name in _PANELS:  # not seen when the file was opened, so too late to refuse
        array = np.nan_to_num(array)
    elif np.isnan(array).any():
        raise InputError("a number is not finite")
    return read_only(array.astype(float).clip(-LARGEST, LARGEST))  # once for all of its rows


def _check_words(frame: Frame, wall: Wall, bolts: set[str]) -> None:
    if frame.state not in STATES or frame.outcome not in OUTCOMES:
        raise InputError(f"unknown state {show(frame.state)} or outcome {show(frame.outcome)}")
    if any(len(getattr(frame, name)) != len(LIMBS) for name in _BY_LIMB):
        raise InputError(f"a pose does not have {len(LIMBS)} limbs")
    for hold, kind in zip(frame.holds, frame.hold_kinds, strict=True):
        if kind in HOLD_KINDS and hold not in wall.holds:
            raise InputError(f"the wall has no hold {show(hold)}")
    if frame.rope:
        named = {*frame.rope.clipped, frame.rope.in_reach, frame.rope.belay} - {None}
        if not bolts or not named <= bolts | {piece.id for piece in frame.rope.pieces}:
            raise InputError("the rope is on a bolt that the wall lacks")
        if frame.rope.clipping not in (None, *LIMBS[:2]):
            raise InputError("a clip is by an unknown hand")
    if not set(frame.missing) <= set(LIMBS):
        raise InputError("an unknown limb is missing")
    if any(event.limb not in ("", *LIMBS) for event in frame.events):
        raise InputError("an event is of an unknown limb")
