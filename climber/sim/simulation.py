"""One climber on one wall, a tick at a time."""

import copy
import math
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from climber.body.anchors import Anchors
from climber.body.dynamics import totals
from climber.body.ragdoll import Ragdoll
from climber.body.skeleton import FREEDOMS, build_skeleton
from climber.control.aims import GRAB_RADIUS, Aims
from climber.control.controller import NO_SPENDING, Controller, Spending, Tuning
from climber.control.motion import AIMED, ANCHORED, HANGING
from climber.control.stance import Stance
from climber.control.start import starting_stance
from climber.energy.laws import LAWS
from climber.energy.ledger import DRIVE, Ledger
from climber.errors import InputError
from climber.sim.checks import check_command
from climber.sim.command import Command
from climber.sim.frame import Event, Frame
from climber.sim.progress import Progress
from climber.sim.settings import BodySettings, DriveSettings, Settings
from climber.terms import KEYJOINTS, LIMBS, TICK, TICKS_PER_SECOND, Array
from climber.wall.model import Wall
from climber.wall.solids import boxes

__all__ = ["GRAB_RADIUS", "Simulation", "Snapshot"]

SETTLING_TICKS = 45  # spent on the start holds before the first tick, at the default drive
KEY_SPEED = 0.9  # m/s: for the `force` law, a shift holds its key down for as long as this takes

_NOTHING = Command()
_NONE = np.zeros(3)


@dataclass
class _State:
    """All that changes from tick to tick, outside the ragdoll."""

    stance: Stance
    ledger: Ledger
    random: np.random.Generator
    aims: Aims = field(default_factory=Aims)
    progress: Progress = field(default_factory=Progress)
    key: Array = field(default_factory=_NONE.copy)  # m of shift whose key is still down
    limp: bool = False
    tick: int = 0


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A moment to go back to. It holds nothing of the engine's, so it can be kept or pickled."""

    frame: Frame
    _wall: Wall
    _body: BodySettings
    _pose: Array
    _velocity: Array
    _anchors: Anchors
    _state: _State


class Simulation:
    """The climber starts settled on the route's start holds."""

    def __init__(self, wall: Wall, settings: Settings | None = None) -> None:
        self.wall = wall
        self._settings = settings = settings or Settings()
        skeleton, solids = build_skeleton(settings.body.height, settings.body.mass), boxes(wall)
        stance, anchors = starting_stance(wall, skeleton, solids)
        self._ragdoll = Ragdoll(skeleton, solids)
        self._controller = Controller(self._ragdoll, solids)
        self._tuning = _tuning(settings.drive)
        self._ragdoll.place(stance.body.pose, np.zeros(FREEDOMS), anchors)
        usual = _tuning(DriveSettings())
        for _ in range(SETTLING_TICKS if anchors.held.any() else 0):
            stance.follow(self._ragdoll.body)
            self._controller.climb(stance, usual, _NONE, _NONE)
            anchors.weigh(self._ragdoll.readings.impulses[:4] / TICK)
        self._ragdoll.readings.work[:] = 0
        _, _, kinetic, potential = totals(skeleton.bones, self._ragdoll.body)
        self._state = _State(
            stance, Ledger(kinetic + potential), np.random.default_rng(settings.seed)
        )
        self._frame = self._describe(NO_SPENDING, [])
        self._start = self.snapshot()
        self.reset()  # so that a fresh world and a reset one have the same past

    @property
    def frame(self) -> Frame:
        """The latest frame."""
        return self._frame

    @property
    def settings(self) -> Settings:
        """May be replaced between ticks, all but the body's size."""
        return self._settings

    @settings.setter
    def settings(self, settings: Settings) -> None:
        if settings.body != self._settings.body:
            raise InputError("body: a different body needs a new Simulation")
        self._settings, self._tuning = settings, _tuning(settings.drive)

    @property
    def random(self) -> np.random.Generator:
        """Seeded by the settings, and rewound by ``restore``. The physics draws nothing from it."""
        return self._state.random

    def step(self, command: Command | None = None) -> Frame:
        """Advance one tick."""
        self._check_open()
        state, ragdoll, events = self._state, self._ragdoll, list[Event]()
        push = _NONE
        if command is not None and command is not _NOTHING:
            check_command(command, self.wall)
            self._obey(command, events)
            push = np.array(command.push, dtype=float)
        if state.limp:
            spending = self._controller.go_limp(push)
        else:
            self._update_stance()
            spending = self._controller.climb(state.stance, self._tuning, self._key(), push)
        state.tick += 1
        state.ledger.book(
            ragdoll.readings.work, float(spending.cancel.sum() + spending.pursue.sum())
        )
        self._slip_and_grab(events)
        if state.progress.judge(self.wall.route, ragdoll):
            events.append(Event(state.progress.outcome))
            if state.progress.outcome == "fell":
                self._obey(Command(release=LIMBS, limp=True), events)
        self._frame = self._describe(spending, events)
        return self._frame

    def snapshot(self) -> Snapshot:
        """The body, anchors, targets, aims, ledger and random state. Settings are not in it."""
        body = self._ragdoll.body
        parts = copy.deepcopy((body.pose, body.velocity, self._ragdoll.anchors, self._state))
        return Snapshot(self._frame, self.wall, self._settings.body, *parts)

    def restore(self, snapshot: Snapshot) -> Frame:
        """Go back to a snapshot of any simulation with the same wall and body."""
        self._check_open()
        if snapshot._wall != self.wall or snapshot._body != self._settings.body:
            raise InputError("this snapshot is of a different wall or body")
        anchors, self._state = copy.deepcopy((snapshot._anchors, snapshot._state))
        self._ragdoll.place(snapshot._pose, snapshot._velocity, anchors)
        self._frame = snapshot.frame
        return self._frame

    def reset(self) -> Frame:
        """Go back to the start."""
        return self.restore(self._start)

    def close(self) -> None:
        """Free the engine. Closing twice is harmless."""
        self._ragdoll.world.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _check_open(self) -> None:
        if self._ragdoll.world.closed:
            raise RuntimeError("this simulation is closed")

    def _obey(self, command: Command, events: list[Event]) -> None:
        state, ragdoll, aims = self._state, self._ragdoll, self._state.aims
        if command.limp is not None and command.limp != state.limp:
            state.limp = bool(command.limp)
            state.stance.adopt(ragdoll.body.pose)
            for limb in range(4):
                aims.clear(limb)
        for name in command.release:
            self._let_go(LIMBS.index(name), "release", events)
        if state.limp:
            return
        for name, point in command.aim.items():
            self._let_go(limb := LIMBS.index(name), "release", events)
            aims.point_at(limb, np.array(point, dtype=float), self.wall)
        for name, hold in command.reach.items():
            limb = LIMBS.index(name)
            if hold not in (ragdoll.anchors.holds[limb], aims.closing[limb] and aims.holds[limb]):
                self._let_go(limb, "release", events)
                aims.reach_for(limb, self.wall.holds[hold], ragdoll)
        for name in command.grab:
            if (near := aims.holds[limb := LIMBS.index(name)]) is None:
                aims.clear(limb)
            else:
                aims.reach_for(limb, self.wall.holds[near], ragdoll)
        if any(command.shift) and ragdoll.anchors.held.any():
            self._tell_stance()
            state.stance.shift(shift := np.array(command.shift, dtype=float))
            state.key = shift @ state.stance.face

    def _let_go(self, limb: int, why: str, events: list[Event]) -> None:
        self._state.aims.clear(limb)
        if (hold := self._ragdoll.anchors.holds[limb]) is not None:
            self._ragdoll.let_go(limb)
            events.append(Event(why, LIMBS[limb], hold))

    def _slip_and_grab(self, events: list[Event]) -> None:
        ragdoll, aims = self._ragdoll, self._state.aims
        ragdoll.anchors.weigh(ragdoll.readings.impulses[:4] / TICK)
        for limb in range(4):
            if ragdoll.anchors.loads[limb] > 1:
                self._let_go(limb, "slip", events)
            elif aims.arrived(limb, ragdoll.body.tips[limb]) and (hold := aims.holds[limb]):
                ragdoll.grab(limb, self.wall.holds[hold])
                aims.clear(limb)
                self._state.stance.face_holds(ragdoll.anchors)
                events.append(Event("grab", LIMBS[limb], hold))

    def _tell_stance(self) -> None:
        anchors, body = self._ragdoll.anchors, self._ragdoll.body
        for limb, aim in enumerate(self._state.aims.points):
            mode = ANCHORED if anchors.held[limb] else HANGING if aim is None else AIMED
            goal = anchors.points[limb] if aim is None else aim
            self._state.stance.set_limb(limb, mode, goal, body.pose)

    def _update_stance(self) -> None:
        self._tell_stance()
        self._state.stance.follow(self._ragdoll.body)

    def _key(self) -> Array:
        """The direction of the key that is down in this tick."""
        left = self._state.key
        if (length := math.hypot(*left)) < 1e-9:
            return _NONE
        self._state.key = left * max(0.0, 1 - KEY_SPEED * TICK / length)
        return left / length

    def _describe(self, spending: Spending, events: list[Event]) -> Frame:
        state, ragdoll, body = self._state, self._ragdoll, self._ragdoll.body
        skeleton, anchors = ragdoll.skeleton, ragdoll.anchors
        com, com_velocity, kinetic, potential = totals(skeleton.bones, body)
        rotations = body.rotations[skeleton.segment_links]
        offsets = (rotations @ skeleton.segment_offsets[:, :, None])[:, :, 0]
        forces = ragdoll.readings.impulses / TICK
        return Frame(
            tick=state.tick,
            t=state.tick / TICKS_PER_SECOND,
            state="climb" if any(anchors.holds) and not state.limp else "ragdoll",
            outcome=state.progress.outcome,
            events=tuple(events),
            scale=skeleton.scale,
            segment_positions=body.origins[skeleton.segment_links] + offsets,
            segment_rotations=rotations,
            joint_angles=body.pose[7:].copy(),
            com=np.array(com),
            com_velocity=np.array(com_velocity),
            heading=math.degrees(math.atan2(rotations[0, 1, 0], rotations[0, 0, 0])),
            face=state.stance.face.copy(),
            keyjoints=body.keyjoints.copy(),
            targets=state.stance.targets.copy(),
            budget=spending.budget.copy(),
            cancel=spending.cancel.copy(),
            pursue=spending.pursue.copy(),
            work=ragdoll.readings.work[DRIVE : DRIVE + 4].copy(),
            tips=body.tips.copy(),
            reach=skeleton.reach.copy(),
            holds=tuple(anchors.holds),
            aims=tuple(None if aim is None else aim.copy() for aim in state.aims.points),
            aimed_holds=tuple(state.aims.holds),
            hold_forces=forces[:4],
            loads=anchors.loads.copy(),
            contact_force=forces[4],
            finish_progress=state.progress.finish_share(self.wall.route),
            energy=state.ledger.statement(kinetic, potential),
        )


def _tuning(drive: DriveSettings) -> Tuning:
    own = [getattr(drive, keyjoint) for keyjoint in KEYJOINTS]
    budgets = [drive.budget if k.budget is None else k.budget for k in own]
    shares = [drive.cancel_share if k.cancel_share is None else k.cancel_share for k in own]
    return Tuning(
        LAWS[drive.law], np.array(budgets, float), np.array(shares, float), drive.coupling
    )
