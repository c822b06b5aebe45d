"""Writes up a tick as a Frame."""

from typing import Any

import numpy as np

from climber.base.terms import HANDS, TICK, TICKS_PER_SECOND, Array
from climber.body.grip import HOOKS, Grip
from climber.energy.joule import Account
from climber.movement.headings import axes
from climber.movement.moves.pull_on import best_hold
from climber.movement.state_machine import Machine
from climber.movement.states.climb import Climb
from climber.sim.belay import Belay
from climber.sim.frame import Frame, frame_of, read_only
from climber.sim.frame_numbers import Sources, summarise
from climber.sim.state import State
from climber.wall.placed import Placed

_NOWHERE = (None, None, None, None)


class Reporter:
    """Most of a frame is one copy of the summary, and what seldom changes is kept from the last."""

    def __init__(self, machine: Machine, belay: Belay | None) -> None:
        self._machine, self._belay, rig = machine, belay, machine.rig
        skeleton = rig.ragdoll.skeleton
        self._sources = sources = Sources(meter=rig.ragdoll.meter, stance=rig.stance)
        sources.segment_links = skeleton.segment_links
        sources.segment_offsets = skeleton.segment_offsets
        self._numbers = sources.summary.copier()
        self._kept: dict[str, Any] = {
            "scale": skeleton.scale,
            "segment_stretches": skeleton.segment_stretches,
            "reach": skeleton.reach,
            "sentries": read_only(np.zeros((0, 5))),
            "motor_force": read_only(np.zeros(3)),
            "planted": (False, False),
            "can_pull_on": False,
            "aims": _NOWHERE,
            "aimed_points": _NOWHERE,
        }
        self._grips: list[Grip | None] = [None] * 4  # that the sources have for the aims
        self._placed: Placed | None = None  # whose arrays are kept; a panel's move replaces it
        self._doings: list[object] = []  # from which the rest of what is kept was made

    def report(self, state: State, account: Account, drag: Array) -> Frame:
        machine, sources = self._machine, self._sources
        rig, move = machine.rig, machine.state
        ragdoll, limbs, stick = rig.ragdoll, rig.limbs, rig.memory.stick
        doings, placed = limbs.doings, ragdoll.structures.placed
        aimed = [aim and aim.site for aim in doings.aims]
        now: list[object] = [ragdoll.anchors, *ragdoll.anchors.sites, *doings.uses, *aimed]
        if now != self._doings:
            self._doings = now
            self._name_holds()
        if placed is not self._placed:
            self._placed = placed
            self._kept["panel_rotations"] = read_only(placed.rotations)
            self._kept["panel_shifts"] = read_only(placed.shifts)
        fields = self._kept.copy()
        if any(doings.aims):
            self._add_aims(fields)
        if state.air:
            sources.summary.wind[:], sources.summary.drag[:] = state.air.velocity, drag[:3]
        summarise(sources, account, stick.heading, stick.pitch)
        if rig.carried:
            self._add_on_foot(fields)
        sums = ragdoll.body.sums
        fields.update(
            self._numbers(),
            tick=state.tick,
            t=state.tick / TICKS_PER_SECOND,
            state=move.name,
            outcome=state.progress.outcome,
            events=tuple(limbs.events),
            dyno=doings.dyno and doings.dyno.phase,
            finish_progress=state.progress.finish_share(placed.wall.route),
            seen=state.watch.seen,
            can_mantle=isinstance(move, Climb) and move.edge_near,
            assisted=state.assist is not None,
            qp_failures=state.qp_failures,
            energy=state.ledger.statement(sums.item(6), sums.item(7)),
        )
        if placed.wall.sentries:
            posts = state.watch.posts(placed.wall.sentries, state.tick * TICK)
            fields["sentries"] = read_only(posts)
        fields["rope"] = self._belay.report(state.lead) if self._belay else None
        return frame_of(fields)

    def _name_holds(self) -> None:
        ragdoll, doings = self._machine.rig.ragdoll, self._machine.rig.limbs.doings
        sources, aimed = self._sources, [aim and aim.site for aim in doings.aims]
        sources.anchors, (sources.left, sources.right) = ragdoll.anchors, doings.forearms
        sources.aim_carriers[:] = [ragdoll.structures.carrier(p) if p else -1 for p in aimed]
        self._kept.update(
            holds=tuple(ragdoll.anchors.holds),
            hold_kinds=tuple(p.kind if p else None for p in ragdoll.anchors.sites),
            hooks=tuple(use if use in HOOKS else None for use in doings.uses),
            aimed_holds=tuple(p.id if p else None for p in aimed),
        )

    def _add_aims(self, fields: dict[str, Any]) -> None:
        rig, sources = self._machine.rig, self._sources
        aims: list[Array | None] = [None] * 4
        points: list[Array | None] = [None] * 4
        for limb, aim in enumerate(rig.limbs.doings.aims):
            if aim is None or aim.idle:
                continue
            sources.aim_points[limb] = aims[limb] = read_only(aim.point.copy())
            if aim.site and aim.grip:
                point = rig.ragdoll.structures.placed.point_of(aim.site)
                points[limb] = read_only(point.copy())
                if aim.grip is not self._grips[limb]:
                    self._grips[limb] = aim.grip
                    sources.aim_directions[limb], sources.aim_limits[limb] = aim.grip[:2]
        fields["aims"], fields["aimed_points"] = tuple(aims), tuple(points)

    def _add_on_foot(self, fields: dict[str, Any]) -> None:
        """The face is that of a wall straight ahead."""
        rig, summary = self._machine.rig, self._sources.summary
        right, forward, up = axes(rig.puppet.heading)
        summary.face[:] = right, up, -forward
        summary.targets[:] = summary.keyjoints
        fields["motor_force"] = read_only(rig.carriage.force)
        fields["planted"] = rig.puppet.planted
        fields["can_pull_on"] = any(best_hold(rig, hand) for hand in HANDS)
