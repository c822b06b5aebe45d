"""The climber's body in a world: its state, its anchors, the forces put on it and their work."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from climber.base.terms import HANDS, Array
from climber.body.anchors import Anchors, move_with_panels
from climber.body.dynamics import BodyState, forward_kinematics, totals
from climber.body.grip import Grip
from climber.body.model import BodyModel
from climber.body.reserves import Reserves
from climber.body.work_meter import Actuation, WorkMeter, measure
from climber.energy.ledger import EXTERNAL
from climber.physics.articulation import Pin
from climber.physics.world import World
from climber.wall.contact_site import ContactSite


class RagdollState(NamedTuple):
    """All that changes in a ragdoll, as copies."""

    body: bytes
    anchors: bytes
    sites: tuple[ContactSite | None, ...]
    tick_totals: bytes
    reserves: bytes


class Ragdoll:
    """In each physics step: ``apply``, then the world's ``step``, then ``measure``."""

    def __init__(self, model: BodyModel, world: World, reserves: Reserves) -> None:
        self.model = model
        self.reserves = reserves
        self.body = BodyState(model.sizes)
        self.anchors = Anchors()
        self._engine = world.climber
        self._panels = world.moving_panels
        self.meter = WorkMeter(
            model=model, body=self.body, result=self._engine.result, moving_panels=self._panels
        )
        self.tick_totals = self.meter.tick_totals
        self.carriers = self.meter.carriers  # of each anchor; -1 for a free limb
        self.carriers[:] = -1

    @property
    def touching(self) -> bool:
        """Whether anything but its holds pushed on the body in the last tick."""
        return bool(self.tick_totals.impulses[4].any())

    def place(self, pose: Array, velocity: Array) -> None:
        """Start the engine from a state, pinned at the anchors. Never for moving the body."""
        self.body.pose[:] = pose
        self.body.velocity[:] = velocity
        forward_kinematics(self.model, self.body)
        self._panels.load_near(pose, velocity)
        self._engine.place(pose, velocity)
        self._pin()

    def save(self) -> RagdollState:
        anchors = self.anchors
        sites = tuple(anchors.sites)
        return RagdollState(
            self.body.copy_numbers(),
            anchors.copy_numbers(),
            sites,
            self.tick_totals.copy_numbers(),
            self.reserves.copy_numbers(),
        )

    def restore(self, state: RagdollState) -> None:
        self.body.set_numbers(state.body)
        self.anchors.set_numbers(state.anchors)
        self.anchors.sites[:] = state.sites
        self.tick_totals.set_numbers(state.tick_totals)
        self.reserves.set_numbers(state.reserves)
        self.place(self.body.pose, self.body.velocity)

    def set_foot_tip(self, foot: int, heel: bool) -> None:
        """Make a free foot's tip its heel, or its toe again."""
        self.body.on_heel[foot] = heel
        forward_kinematics(self.model, self.body)

    def grab(self, limb: int, site: ContactSite, grip: Grip) -> None:
        """Anchor a limb just where its tip is. Pinning it across a gap would fling the body."""
        rotation, shift = self._panels.transform(self._panels.carrier(site))
        at_tip = replace(site, point=(self.body.tips[limb] - shift) @ rotation)
        self.anchors.attach(limb, at_tip, grip, self.model.own_weight)
        self._pin()
        self.follow_panels()

    def let_go(self, limb: int) -> None:
        self.anchors.detach(limb)
        self._pin()

    def follow_panels(self) -> None:
        """Bring the anchors on moving panels to where those are now."""
        move_with_panels(self.anchors, self.meter)

    def apply(self, actuation: Actuation, wrists: bool, outside: bool) -> None:
        """Give the engine one step's forces. The flags say whether those parts are in use."""
        engine = self._engine
        if wrists:
            for hand in HANDS:
                engine.apply_couple(self.model.tip_links.item(hand), actuation.wrists[hand])
        if outside:
            engine.apply_force(actuation.outside[:3], self.body.origins[0])
            engine.apply_couple(0, actuation.outside[3:6])
        engine.apply_torques(actuation.torques)

    def wrist_reactions(self, actuation: Actuation) -> Array:
        """The wrists' couples on each carrier."""
        reactions = np.zeros((len(self._panels.twists), 3))
        for hand in HANDS:
            reactions[self.carriers[hand]] -= actuation.wrists[hand]
        return reactions

    def measure(self, actuation: Actuation, seconds: float) -> None:
        """Read the step's result, add its work to ``tick_totals``, and update ``body``."""
        self._engine.read()
        measure(self.meter, actuation, seconds)

    def overwrite_velocity(self, velocity: Array) -> None:
        """What the `reset` law does, and nothing else may. The energy is booked as external."""
        before = totals(self.model, self.body).kinetic
        self.body.velocity[:] = velocity
        self._engine.overwrite_velocity(self.body.pose, velocity)
        self.tick_totals.work[EXTERNAL] += totals(self.model, self.body).kinetic - before

    def _pin(self) -> None:
        pins = []
        for limb, site in enumerate(self.anchors.sites):
            self.carriers[limb] = carrier = self._panels.carrier(site) if site else -1
            if site:
                tip = (self.model.heels if self.body.on_heel[limb] else self.model.tips)[limb]
                link = self.model.tip_links.item(limb)
                pins.append(Pin(link, tip - self.model.centres[link], carrier, site.point))
        self._engine.pin(pins)
