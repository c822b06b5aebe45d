"""Builds the Frame of a tick."""

import math
from typing import Any

import numpy as np

from climber.base.terms import HANDS, TICK, TICKS_PER_SECOND, Array
from climber.body.grip import HOOKS, Grip
from climber.energy.joule import Account
from climber.movement.headings import axes
from climber.movement.moves.pull_on import best_hold
from climber.movement.states.climb import Climb
from climber.physics.world import World
from climber.sim.assembly import Climber
from climber.sim.belay import Belay, NoBelay
from climber.sim.frame import Frame, frame_of, read_only
from climber.sim.frame_numbers import FrameSources, gather_numbers
from climber.sim.state import RunState
from climber.wall.placed import Placed

_NOWHERE = (None, None, None, None)


class FrameBuilder:
    """Most of a frame is one copy of ``FrameNumbers``. What seldom changes is reused."""

    def __init__(self, world: World, climber: Climber, belay: Belay | NoBelay) -> None:
        self._panels = world.moving_panels
        self._climber = climber
        self._belay = belay
        model = climber.model
        ragdoll = climber.ragdoll
        self._sources = sources = FrameSources(
            meter=ragdoll.meter,
            anchors=ragdoll.anchors,
            target=climber.target,
            reserves=ragdoll.reserves,
        )
        self._numbers = sources.numbers.copier()
        self._kept: dict[str, Any] = {
            "scale": model.scale,
            "build": climber.build,
            "missing": model.missing,
            "joint_names": model.joint_names,
            "segment_stretches": read_only(model.segment_stretches),
            "reach": read_only(model.reach),
            "sentries": read_only(np.zeros((0, 5))),
            "motor_force": read_only(np.zeros(3)),
            "planted": (False, False),
            "can_pull_on": False,
            "aims": _NOWHERE,
            "aimed_points": _NOWHERE,
        }
        self._grips: list[Grip | None] = [None] * 4  # that the sources have for the aims
        self._placed: Placed | None = None  # whose arrays are kept; a panel's move replaces it
        self._limb_keys: list[object] = []  # from which the rest of what is kept was made

    def build(self, state: RunState, account: Account, drag: Array) -> Frame:
        climber = self._climber
        sources = self._sources
        context = climber.context
        ragdoll = climber.ragdoll
        target = climber.target
        move = climber.machine.state
        limb_state = climber.limbs.state
        dyno = limb_state.dyno
        stick = context.memory.stick
        placed = self._panels.placed
        aimed = [aim and aim.site for aim in limb_state.aims]
        now: list[object] = [
            limb_state.forearms[0],
            *ragdoll.anchors.sites,
            *limb_state.uses,
            *aimed,
        ]
        if now != self._limb_keys:
            self._limb_keys = now
            self._name_holds()
        if placed is not self._placed:
            self._placed = placed
            self._kept["panel_rotations"] = read_only(placed.rotations)
            self._kept["panel_shifts"] = read_only(placed.shifts)
        fields = self._kept.copy()
        if any(limb_state.aims):
            self._add_aims(fields)
        if state.air:
            sources.numbers.wind[:] = state.air.velocity
            sources.numbers.drag[:] = drag[:3]
        gather_numbers(sources, account, stick.heading, stick.pitch)
        if context.carried:
            self._add_on_foot(fields)
        for limb, site in enumerate(ragdoll.anchors.sites if placed.wall.volumes else ()):
            if site and site.face_axes is not None:  # the anchors have the axes of its panel
                sources.numbers.hold_axes[limb] = placed.now(site).surface_axes
        sums = ragdoll.body.sums
        fields.update(
            self._numbers(),
            tick=state.tick,
            t=state.tick / TICKS_PER_SECOND,
            state=move.name,
            outcome=state.progress.outcome,
            events=tuple(climber.events),
            dyno=dyno and dyno.phase,
            dyno_charge=dyno.charge if dyno and dyno.is_charging else None,
            awaits_catch=bool(dyno and dyno.awaits_catch),
            chalking=(limb_state.chalking[0] > 0, limb_state.chalking[1] > 0),
            chalk_dips=limb_state.chalk_dips,
            finish_progress=state.progress.finish_share(placed.wall.route),
            seen=state.alarms.seen,
            can_mantle=isinstance(move, Climb) and move.edge_near,
            assisted=state.assist is not None,
            twist=round(math.degrees(target.twist), 9) if target.twist_is_set else None,
            qp_failures=state.qp_failures,
            energy=state.ledger.statement(sums.item(6), sums.item(7)),
        )
        if placed.wall.sentries:
            posts = state.alarms.posts(placed.wall.sentries, state.tick * TICK)
            fields["sentries"] = read_only(posts)
        fields["rope"] = self._belay.report(state.belay)
        return frame_of(fields)

    def _name_holds(self) -> None:
        ragdoll = self._climber.ragdoll
        limb_state = self._climber.limbs.state
        sources = self._sources
        aimed = [aim and aim.site for aim in limb_state.aims]
        sources.left, sources.right = limb_state.forearms
        sources.aim_carriers[:] = [self._panels.carrier(p) if p else -1 for p in aimed]
        self._kept.update(
            holds=tuple(ragdoll.anchors.holds),
            hold_kinds=tuple(p.kind if p else None for p in ragdoll.anchors.sites),
            hooks=tuple(use if use in HOOKS else None for use in limb_state.uses),
            aimed_holds=tuple(p.id if p else None for p in aimed),
        )

    def _add_aims(self, fields: dict[str, Any]) -> None:
        context = self._climber.context
        sources = self._sources
        aims: list[Array | None] = [None] * 4
        points: list[Array | None] = [None] * 4
        for limb, aim in enumerate(context.limbs.state.aims):
            if aim is None or aim.idle:
                continue
            sources.aim_points[limb] = aims[limb] = read_only(aim.point.copy())
            if aim.site and aim.grip:
                point = self._panels.placed.point_of(aim.site)
                points[limb] = read_only(point.copy())
                if aim.grip is not self._grips[limb]:
                    self._grips[limb] = aim.grip
                    sources.aim_directions[limb], sources.aim_limits[limb] = aim.grip[:2]
                    sources.aim_best[limb] = aim.grip.best
        fields["aims"], fields["aimed_points"] = tuple(aims), tuple(points)

    def _add_on_foot(self, fields: dict[str, Any]) -> None:
        """Add the fields for a body on foot, whose ``face`` is that of a wall straight ahead."""
        context = self._climber.context
        numbers = self._sources.numbers
        right, forward, up = axes(context.animator.heading)
        numbers.face[:] = right, up, -forward
        numbers.hip_twist = 0.0
        numbers.targets[:] = numbers.keyjoints
        fields["motor_force"] = read_only(context.motor.force)
        fields["planted"] = context.animator.planted
        fields["can_pull_on"] = any(best_hold(context, hand) is not None for hand in HANDS)
