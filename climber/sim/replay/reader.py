"""Reads a replay as far as it is whole. It runs no code, and opens no other file."""

import os
from dataclasses import dataclass
from pathlib import Path

from climber.base.errors import InputError, reason
from climber.base.files.reading import MEGABYTE
from climber.base.terms import TICKS_PER_SECOND
from climber.base.values import show, version
from climber.body.model_file import MAX_BYTES as MAX_URDF_BYTES
from climber.body.model_file import ModelFile
from climber.body.shipped_models import SHIPPED_MODELS
from climber.sim import first_release
from climber.sim.replay import size_limits
from climber.sim.replay.container import (
    FORMAT,
    MAX_BYTES,
    MAX_TAKES,
    MAX_TICKS,
    MAX_WALLS,
    CutError,
    Record,
    Unpacked,
    records,
)
from climber.sim.replay.poses import unpack_frames
from climber.sim.replay.size_limits import Budget, TooLargeError
from climber.sim.replay.stored_wall import WallReader
from climber.sim.replay.take import Block, Blocks, Ending, Poses, Take
from climber.sim.settings import KEYS, Settings, without_profile_figures
from climber.wall.model import Wall

MAX_SETTINGS = 1000  # values in a record
MAX_SETTINGS_BYTES = 64_000  # and of the header
MAX_BLOCK_VALUES = 50_000  # ten times what 15 ticks on a rope through every bolt have
MAX_BLOCK_BYTES = 4 * MEGABYTE  # three times what they take on the largest course

# Stored values that need not be set. A body's figure is always set, or another profile would.
_USUAL = {key: value for key, value in Settings().flat().items() if not key.startswith("body.")}


@dataclass(frozen=True, eq=False)
class Replay:
    """A recording, read back."""

    source: str
    takes: tuple[Take, ...]
    made_with: dict[str, str]
    """The versions of Climber, Python and the libraries, and the system."""

    warning: str
    """Where and why it ends early. It is empty if the file is whole."""


def load_replay(path: str | os.PathLike[str]) -> Replay:
    """Read a replay file. One that is cut off or damaged is read up to there, with a warning."""
    try:
        with Path(path).open("rb") as file:
            too_large = os.fstat(file.fileno()).st_size > MAX_BYTES
            data = b"" if too_large else file.read(2)
            if data == b"\x1f\x8b":  # or a device would be read for nothing
                data += file.read(MAX_BYTES)
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot read this replay: {reason(error)}") from None
    if too_large or len(data) > MAX_BYTES:
        raise InputError(f"{path}: too large; the limit for a replay is {MAX_BYTES // MEGABYTE} MB")
    return parse_replay(data, os.fspath(path))


def parse_replay(data: bytes, source: str = "replay") -> Replay:
    """Read the bytes of a replay. ``source`` names it in messages."""
    budget = Budget(len(data))
    stream = records(data, budget)
    try:
        first = next(stream)
        header = first.record if first.size <= MAX_SETTINGS_BYTES else {}
    except (InputError, StopIteration):
        header = {}
    if header.get("kind") != "climber replay":
        raise InputError(f"{source}: not a replay; 'climber run WALL --record F' writes one")
    try:
        version(FORMAT)(header.get("format"))
    except InputError as cause:
        raise InputError(f"{source}: format: {cause}") from None
    reading = _Reading(data, budget)
    fault = "cut off"
    try:
        for unpacked in stream:
            if unpacked.record.get("kind") == "end":
                fault = ""
                break
            reading.read(unpacked)
    except CutError:
        pass
    except TooLargeError as cause:
        raise InputError(f"{source}: too large: {cause}") from None
    except InputError as cause:
        fault = f"damaged ({cause})"
    takes = tuple(take for take in reading.takes if take.frames)
    if not takes:
        raise InputError(
            f"{source}: nothing to play: it is {fault or 'over'} before its first pose"
        )
    tick = len(takes[-1].frames) - 1
    place = f"tick {tick} ({tick / TICKS_PER_SECOND:.2f} s) of take {len(takes)}"
    warning = f"{source}: {fault} after {place}; it plays up to there" if fault else ""
    return Replay(source, takes, _texts(header.get("made_with")), warning)


class _Reading:
    """Takes in the records in order. Kinds that a later version added are passed over."""

    def __init__(self, data: bytes, budget: Budget) -> None:
        self.takes: list[Take] = []
        self._blocks = Blocks(data)
        self._budget = budget
        self._wall_reader = WallReader(budget)
        self._wall: Wall | None = None
        self._settings = Settings()
        self._urdf = ""  # of the latest body that is not a shipped one
        self._known: dict[str, tuple[Settings, str]] = {}
        self._ticks = self._walls = 0

    def read(self, unpacked: Unpacked) -> None:
        match unpacked.record.get("kind"):
            case "rock":
                self._wall_reader.add_rock(unpacked.record)
            case "wall":
                self._walls += 1
                _limit(self._walls, MAX_WALLS, "walls")
                self._wall = self._wall_reader.wall(unpacked.record)
                self._budget.spend("walls", len(self._wall.name), 4 * len(self._wall.name))
            case "start" | "restart" as kind if self._wall:
                self._start_take(self._wall, kind == "restart")
                self._read_settings(unpacked)
            case "body":
                _limit_size(unpacked, 8 * MAX_URDF_BYTES, MAX_SETTINGS)
                self._urdf = str(unpacked.record.get("urdf"))
                self._budget.spend("bodies", len(self._urdf), 4 * len(self._urdf))
            case "settings":
                self._read_settings(unpacked)
            case "ticks":
                self._read_ticks(unpacked)

    @property
    def _take(self) -> Take:
        if not self.takes:
            raise InputError("the wall or the start is missing")
        return self.takes[-1]

    def _start_take(self, wall: Wall, is_restart: bool) -> None:
        _limit(len(self.takes) + 1, MAX_TAKES, "takes")
        self._budget.spend("takes", size_limits.TAKE_WORK, size_limits.NAME_BYTES * len(wall.name))
        again = is_restart and bool(self.takes) and self._take.filed_wall is wall
        self.takes.append(Take(wall, Poses(self._blocks, wall), _is_restart=again))

    def _read_settings(self, unpacked: Unpacked) -> None:
        _limit_size(unpacked, MAX_SETTINGS_BYTES, MAX_SETTINGS)
        stored = unpacked.record.get("settings")
        if not isinstance(stored, dict):
            raise InputError("the settings are missing")
        self._budget.spend("settings", unpacked.values * size_limits.SETTING_WORK)
        if first_release.is_from_first_release(stored):
            self._take.is_from_first_release = True
            stored = _first_releases_settings(stored)
        else:
            stored = _users_settings(stored, unpacked.record.get("given"))
        if isinstance(model := stored.get("body.model"), str) and model not in SHIPPED_MODELS:
            stored["body.model"] = ModelFile(model, self._urdf)  # so that no file is opened
            self._budget.spend("bodies", len(self._urdf) // 16)
        changes = {k: v for k, v in stored.items() if k not in _USUAL or _USUAL[k] != v}
        if (key := repr(changes)) not in self._known:
            work = len(changes) * size_limits.NEW_SETTING_WORK
            if not changes.keys() <= set(KEYS):
                work += size_limits.UNKNOWN_SETTING_WORK
            self._budget.spend("settings", work, size_limits.SETTINGS_BYTES + 4 * len(key))
            self._known[key] = _known_settings(changes)
        self._settings, obstacle = self._known[key]
        self._take._obstacle = self._take._obstacle or obstacle

    def _read_ticks(self, unpacked: Unpacked) -> None:
        _limit_size(unpacked, MAX_BLOCK_BYTES, MAX_BLOCK_VALUES)
        take = self._take
        record = unpacked.record
        commands = record.get("commands")
        hashes = record.get("hashes")
        if not (isinstance(commands, list) and isinstance(hashes, list)):
            raise InputError("the commands or the hashes are missing")
        if not 0 < len(commands) == len(hashes):
            raise InputError(f"there are {len(commands)} commands and {len(hashes)} hashes")
        self._ticks += len(hashes)
        _limit(self._ticks - len(self.takes), MAX_TICKS, "ticks")
        work = len(hashes) * size_limits.TICK_WORK + unpacked.values * size_limits.POSE_VALUE_WORK
        self._budget.spend("ticks", size_limits.BLOCK_WORK + work)
        frames = unpack_frames(record.get("poses"), len(hashes), take.filed_wall, panels=False)
        poses = take.frames
        for tick, frame in enumerate(frames, poses.length):
            if frame.tick != tick or abs(frame.t - tick / TICKS_PER_SECOND) > 1e-6:
                raise InputError(f"tick {show(frame.tick)} stands where {tick} should")
        events = [(frame.tick, event) for frame in frames for event in frame.events]
        letters = sum(len(word) for _, event in events for word in event)
        memory = len(events) * size_limits.EVENT_BYTES + 4 * letters
        self._budget.spend("events", len(events) * size_limits.EVENT_WORK, memory)
        poses.blocks.append(Block(poses.length, unpacked.start, self._settings))
        poses.length += len(frames)
        take.events += events
        last = frames[-1]
        take.ending = Ending(last.outcome, last.seen, last.tick, last.t, last.energy)


def _users_settings(stored: Record, given: object) -> Record:
    """Without the figures that the profile filled in. Not every replay lists the ``given`` ones."""
    if "body.profile" not in stored:
        return stored
    return without_profile_figures(stored, given if isinstance(given, list) else ())


def _first_releases_settings(stored: Record) -> Record:
    """Add that release's body, and drop the profile figures that are the same today."""
    filled = (
        stored.keys() - without_profile_figures(stored, (), first_release.FIRST_PROFILES).keys()
    )
    unchanged = filled - _users_settings(stored, ()).keys()
    kept = {key: value for key, value in stored.items() if key not in unchanged}
    return kept | {"body.model": first_release.MODEL}


def _known_settings(changes: Record) -> tuple[Settings, str]:
    """As many of the settings as this version can take, and why it cannot take the first other."""
    settings = Settings()
    obstacle = ""
    for key, value in changes.items():
        if key in KEYS or not obstacle:
            try:
                settings = settings.override({key: value})
            except InputError as cause:
                obstacle = obstacle or str(cause)
    return settings, obstacle


def _limit_size(unpacked: Unpacked, size: int, values: int) -> None:
    if unpacked.size > size or unpacked.values > values:
        raise TooLargeError(
            f"a record of {unpacked.record['kind']} is over the limit of "
            f"{size:,} bytes or {values:,} values"
        )


def _limit(count: int, most: int, what: str) -> None:
    if count > most:
        raise InputError(f"the limit is {most:,} {what}")


def _texts(stored: object) -> dict[str, str]:
    pairs = stored.items() if isinstance(stored, dict) else ()
    return {
        key: text for key, text in pairs if isinstance(text, str) and (key + text).isprintable()
    }
