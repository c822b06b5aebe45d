"""How hard the engine corrects errors of position.

It undoes an overlap, or a gap in a joint, by giving the body a velocity whose energy comes from
nowhere. Its gains are the shares of an error that one step undoes. They are lowered here whenever
that velocity would be large.
"""

CONTACT_GAIN = 0.08  # the engine's own, for an overlap
JOINT_GAIN = 0.2  # and for a pin's gap, or a hinge's way past its stop
SHORTEST_STEP = 1 / 960  # s. A shorter one undoes less, so that the velocity is no greater.
FASTEST_PARTING = 0.3  # m/s at which the deepest overlap is undone
PARTING_POWER = 300.0  # W that this may take, where contacts press hard, as on a wedged limb
PARTING_RAMP = 3.0  # m/s² at which that speed comes back, so that a wedge is felt in time
FASTEST_REJOINING = 0.15  # m/s at which the widest joint gap is closed
SMALL_GAP = 0.0025  # m. A smaller one holds under 15 J at the force that tears a pin.
LOCKING_FORCE = 1e4  # N of any contacts, as when friction locks a leg that is on its stops
WEDGING_FORCE = 2000.0  # N of contacts that cancel each other, from which a limb is wedged


class ErrorCorrection:
    def __init__(self) -> None:
        self.parting = True  # whether overlaps are undone, or only kept from going deeper
        self.joint_gap = 0.0  # m: the widest, of a pin or a stop
        self.forget_contacts()

    def forget_contacts(self) -> None:
        self.overlap = 0.0  # m: the ragdoll's deepest in the last step
        self.pressing = 0.0  # N of all its contacts in that step
        self._wedged = False  # between solids, until they have eased off
        self._parting_speed = FASTEST_PARTING

    def expect_overlap(self, depth: float) -> None:
        """The ragdoll has been placed this many metres inside something, to be eased out."""
        self.overlap = depth
        self._parting_speed = 0.0

    def look_for_wedge(self, opposed: float) -> None:
        """Note a wedged limb, given the newtons of the last step's contacts that cancelled."""
        self._wedged |= opposed > WEDGING_FORCE or self.pressing > LOCKING_FORCE

    def next_gains(self, seconds: float) -> tuple[float, float]:
        """The gains for the contacts and for the joints, in a coming step of this length."""
        share = 1.0 if seconds >= SHORTEST_STEP else seconds / SHORTEST_STEP
        contacts = CONTACT_GAIN * share * self.parting
        joints = JOINT_GAIN * share
        fastest = min(FASTEST_PARTING, PARTING_POWER / max(self.pressing, 1.0))
        self._parting_speed = min(fastest, self._parting_speed + PARTING_RAMP * seconds)
        if self.overlap:
            contacts = min(contacts, self._parting_speed * seconds / self.overlap)
        self._wedged &= self._parting_speed < FASTEST_REJOINING
        if self._wedged and self.joint_gap:  # to force a jammed foot off its stop takes any power
            joints = min(joints, self._parting_speed * seconds / self.joint_gap)
        elif self.joint_gap > SMALL_GAP:
            joints = min(joints, FASTEST_REJOINING * seconds / self.joint_gap)
        return contacts, joints
