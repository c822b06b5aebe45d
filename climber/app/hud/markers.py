"""Marks that stick to things in the scene: the active limb, its reach, its hold, and forces."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from climber.app.hud.grip_preview import GripPreview, GripRating, placement_name, ruled_out
from climber.app.hud.mark_pen import MarkPen
from climber.app.hud.messages import LIMB_NAMES
from climber.app.hud.next_holds import FURTHEST_JUMP
from climber.app.input.cursor import HOLD_RADIUS, HoldPicker, Pick
from climber.app.ui.drawing import WORRYING, arrow, strain_colour
from climber.app.ui.layout import Box
from climber.base.terms import FEET, HANDS, LIMBS, Array
from climber.base.vectors import length
from climber.control.limbs.dyno import FLY
from climber.render.camera.view import NEAR, View
from climber.render.characters.figure import BAG_MOUTH
from climber.render.gl.sketch import SMALL, Sketch
from climber.render.materials.palette import (
    BAD,
    GOOD,
    INK,
    JOULES,
    LIMB_COLOURS,
    MUTED,
    WARNING,
    WHITE,
)
from climber.sim.budget_use import BudgetUse
from climber.sim.frame import Frame

LEAN = 0.35  # m past a limb's reach that leaning usually makes up
TRY_SECONDS = 0.8  # s, in which a limb gets to most holds that it can get to
STOPPED = 0.04  # m/s, below which a lean is over
NEAR_ENOUGH = 0.05  # m from a tip to a hold that it can take
ARROW_SCALE = 1 / 900  # m for each newton
RATED_WITHIN = 1.0  # m past a limb's reach, within which a place under the cursor is rated
PUFF_SECONDS = 0.8  # of the cloud from the chalk bag
PUFF = ((-0.9, 0.5, 1.0), (0.1, 1.0, 1.3), (0.8, 0.4, 0.9), (-0.3, 0.1, 1.1))  # way and size
PUFF_RADIUS = 0.06  # m
PULSE_SECONDS = 0.35  # of the ring that marks a new grab
THROB = 12.0  # radians a second, of the ring on a keyjoint that is out of joules
CLOSING_RING = 4.0  # radii of a hold's ring, for each metre that a dyno has yet to go
MARK_LIFT = 0.045  # m toward the eye: a hold's marks clear the wall, and the climber hides them
FINISH_ARROW_INSET = (90, 30)  # units from the sides, and from the top and bottom
GHOST_TAG = (0.0, 0.0, 0.3)  # m from a ghost's neck
GHOST_APART = 0.4  # m from the climber, beyond which a ghost is labelled
MOST_MARKED = 24  # holds marked for each limb, nearest first


class Markers:
    """Draws the marks for one frame. The view's size is in the sketch's units.

    Labels keep clear of each other, and of the ``covered`` parts of the screen.
    """

    def __init__(
        self,
        sketch: Sketch,
        view: View,
        picker: HoldPicker,
        grip_preview: GripPreview,
        frame: Frame,
        covered: Sequence[Box] = (),
    ) -> None:
        self.sketch = sketch
        self.view = view
        self.picker = picker
        self.grip_preview = grip_preview
        self.frame = frame
        self.pen = MarkPen(sketch, view, picker, covered)
        ahead = (name for name in picker.placed.wall.route.finish if name not in frame.holds)
        self.pen.keep_clear(picker.middles[picker.indices[name]] for name in ahead)

    def reachable(self, limbs: Sequence[int], *, active: bool) -> None:
        """Mark the holds that each limb may take and can reach: a dot, hollow if it must lean."""
        frame = self.frame
        picker = self.picker
        limbs = frame.present(limbs)
        if not limbs:
            return
        offsets = picker.grip_points - frame.keyjoints[limbs, None]
        excesses = np.sqrt(np.einsum("lhk,lhk->lh", offsets, offsets)) - frame.reach[limbs, None]
        excesses[~np.array([picker.allowed.of(limb, frame.marked_holds) for limb in limbs])] = (
            np.inf
        )
        near = np.flatnonzero(excesses.min(0) < LEAN)
        places = self.view.project(picker.middles[near]).tolist()
        for limb, each in zip(limbs, excesses[:, near].tolist(), strict=True):
            colour = LIMB_COLOURS[limb]
            for excess, (x, y, depth) in sorted(zip(each, places, strict=True))[:MOST_MARKED]:
                if excess >= LEAN or depth < NEAR + MARK_LIFT:
                    continue
                radius = self.pen.radius(depth)
                z = self.view.clip_depth(depth - MARK_LIFT)
                sure = excess <= 0
                if active:
                    self.sketch.circle(x, y, radius, colour, 0.95 if sure else 0.5, 2, z)
                else:
                    x += radius if limb % 2 else -radius
                    self.sketch.circle(x, y, 5, INK, 0.55, 5.5 if sure else 3.5, z)
                    self.sketch.circle(x, y, 4, colour, 1.0, 4.5 if sure else 1.5, z)

    def hover(self, pick: Pick, limb: int, use: str, dyno_key: str, *, named: bool) -> None:
        """Ring what is under the cursor while no limb is aimed, and rate it for a limb.

        A place that a limb is on has that limb's present capacity, as the Grip panel does.
        """
        if (holder := self._holder(pick, limb)) is not None:
            x, y, radius = self.pen.ring(pick, WHITE, 2)
            what = placement_name(pick, holder, self.frame.hooks[holder] or "")
            label = f"{LIMB_NAMES[holder].capitalize()} on {what}"
            holding = self.grip_preview.rating(float(self.frame.capacities[holder]))
            # Beside the hold, as the cursor rests here while the player looks for the next one up.
            half = self.sketch.text_width(f"{label} - {holding.text}", SMALL) / 2
            x += (radius + 20 + half) * (1 if holder % 2 else -1)
            self.pen.tag(label, x, y - 11, LIMB_COLOURS[holder], holding)
            return
        excess = self._excess(limb, pick.point)
        near = excess < RATED_WITHIN
        usable = pick.surface == "rock" or (pick.surface and (limb in FEET or use))
        if pick.hold or (usable and near):
            x, y, radius = self.pen.ring(pick, WHITE, 2)
            rating = self._predicted_rating(pick, limb, use) if near else None
            whose = f"{LIMB_NAMES[limb].capitalize()}: " if named else ""
            colour = LIMB_COLOURS[limb] if named else WHITE
            self.pen.tag(whose + placement_name(pick, limb, use), x, y + radius + 6, colour, rating)
            is_far = near and excess > LEAN and limb in HANDS and self.frame.state == "climb"
            if is_far and not use and rating and rating.colour != BAD:
                self.pen.tag(f"{dyno_key} for a dyno", x, y - radius - 28, WARNING)

    def aims(self, uses: Mapping[int, str], cursor: Pick, trying: Sequence[float]) -> None:
        """Join each moving limb to where it is going, given how long each has been trying.

        ``uses`` has the limbs that the mouse is aiming.
        """
        for limb, aim in enumerate(self.frame.aims):
            if aim is None:
                continue
            colour = LIMB_COLOURS[limb]
            use = uses.get(limb, "")
            pick, rating = self._goal(limb, aim)
            # The simulation offers a hand no bare wall, and learns of a new hold a tick late.
            ahead = cursor.hold not in (None, pick.hold) or (use == "palm" and cursor.surface)
            if limb in uses and ahead:
                pick = cursor
                rating = self._predicted_rating(cursor, limb, use)
            tip = self.pen.at(self.frame.tips[limb])
            self.sketch.line(tip, self.pen.at(pick.point), 2.5, colour, 0.85)
            self.sketch.circle(*tip, 5, colour, 0.9)
            x, y, radius = self.pen.ring(pick, colour, 4 if rating else 2)
            far = rating and self._out_of_reach(limb, pick.point, trying[limb])
            if limb in uses or (far and not self.frame.dyno):
                label = f"{LIMB_NAMES[limb].capitalize()}: {placement_name(pick, limb, use)}"
                y += radius + 8 + 24 * (limb % 2) * (len(uses) > 1)
                self.pen.tag(
                    label, x, y, colour, GripRating("out of reach", MUTED) if far else rating
                )

    def suggest(self, limb: int, pick: Pick, text: str, seconds: float) -> None:
        """Draw a pulsing ring where a hint or a lesson wants a limb."""
        x, y, radius = self.pen.ring(pick, LIMB_COLOURS[limb], 3)
        beat = seconds % 1.0
        self.sketch.circle(x, y, radius + 4 + 16 * beat, LIMB_COLOURS[limb], 1 - beat, 3)
        side = (radius + 20 + self.sketch.text_width(text, SMALL) / 2) * (1 if limb % 2 else -1)
        if text:
            self.pen.tag(text, x + side, y - 11, LIMB_COLOURS[limb])

    def ghost(self, name: str, ghost: Frame) -> None:
        """Label a ghost with its name, once it is apart from the climber."""
        x, y, depth = self.view.pixel(ghost.segment_positions[1] + GHOST_TAG)
        if (
            depth > NEAR
            and y < self.view.height
            and length(ghost.com - self.frame.com) > GHOST_APART
        ):
            self.pen.tag(name, x, y, MUTED)

    def initials(self) -> None:
        """Put L or R beside each limb, for a player who cannot tell their colours apart."""
        for limb, tip in enumerate(self.frame.tips):
            x, y = self.pen.at(tip)
            x += 26 if limb % 2 else -26
            self.sketch.circle(x, y, 10, INK, 0.85)
            self.sketch.text("LR"[limb % 2], x, y - 5, SMALL, WHITE, 0.5)

    def dyno(self, goal: Pick, key: str) -> None:
        """Mark what the climber is jumping for, with the charge and then the moment to catch."""
        frame = self.frame
        is_time = frame.awaits_catch and frame.dyno == FLY
        colour = GOOD if is_time else WARNING
        x, y, radius = self.pen.ring(goal, colour, 7 if is_time else 4)
        text = "Dyno"
        if (charge := frame.dyno_charge) is not None:
            self.pen.progress(x, y - radius - 22, charge, GOOD if charge >= 1 else WARNING)
            text = f"Let go of {key} to jump" if charge >= 1 else "Sinking"
        elif frame.awaits_catch:
            text = f"{key} to catch: NOW" if is_time else "Wait for green"
            gap = max(min(self._excess(hand, goal.point) for hand in HANDS), 0.0)
            self.sketch.circle(x, y, radius * (1 + gap * CLOSING_RING), colour, 0.9, 3)
        self.pen.tag(text, x, y + radius + 8, colour)

    def clip(self) -> None:
        """Show how far a clip by hand has got, beside that hand's shoulder."""
        if (rope := self.frame.rope) and rope.clipping:
            hand = LIMBS.index(rope.clipping)
            x, y = self.pen.at(self.frame.keyjoints[hand])
            box = self.pen.tag("Clipping", x + (100 if hand else -100), y + 20, LIMB_COLOURS[hand])
            self.pen.progress(box.middle[0], box.y - 16, rope.clip_progress, LIMB_COLOURS[hand])

    def grips(self, since_grabs: Sequence[float]) -> None:
        """Mark each limb that holds on: a pulse for a new grab, a high load, or a slip."""
        frame = self.frame
        for limb, name in enumerate(frame.holds):
            load = float(frame.loads[limb])
            slipping = float(frame.slipping[limb])
            age = since_grabs[limb] / PULSE_SECONDS
            if (
                name is None
                or frame.hold_kinds[limb] == "ground"
                or (age >= 1 and load < WORRYING and not slipping)
            ):
                continue
            x, y = self.pen.at(frame.tips[limb])
            outward = 1 if limb % 2 else -1
            if age < 1:
                self.sketch.circle(x, y, 14 + 26 * math.sqrt(age), LIMB_COLOURS[limb], 1 - age, 4)
            if slipping:  # the ring closes on the limb as the warning runs out
                self.sketch.circle(x, y, 45 - 30 * slipping, INK, 0.45, 7)
                self.sketch.circle(x, y, 44 - 30 * slipping, BAD, 1.0, 5)
                self.pen.tag("SLIPPING", x + 88 * outward, y - 11, BAD)
            elif load >= WORRYING:
                self.pen.small_bar(x + 48 * outward, y, load, strain_colour(load))

    def joules(self, use: BudgetUse, seconds: float) -> None:
        """Beside each shoulder or hip that is near the end of its budget, a bar that drains."""
        for limb, share in enumerate(use.shares.tolist()):
            if share < WORRYING or self.frame.holds[limb] is None:
                continue
            x, y = self.pen.at(self.frame.keyjoints[limb])
            outward = 1 if limb % 2 else -1
            if use.run_out[limb]:
                self.sketch.circle(x, y, 17 + 3 * math.sin(THROB * seconds), BAD, 0.9, 4)
                self.pen.tag("Out of joules", x + 84 * outward, y - 11, BAD)
            else:
                self.pen.small_bar(x + 52 * outward, y, (1 - share) / (1 - WORRYING), JOULES)

    def chalk(self, since_dips: Sequence[float]) -> None:
        """Raise a puff from the bag as a hand comes out of it."""
        frame = self.frame
        age = min(since_dips) / PUFF_SECONDS
        if age >= 1:
            return
        bag = frame.segment_positions[0] + frame.segment_rotations[0] @ BAG_MOUTH * frame.scale
        x, y, depth = self.view.pixel(bag)
        size = self.pen.radius(depth) * PUFF_RADIUS / HOLD_RADIUS * (0.4 + math.sqrt(age))
        for right, up, share in PUFF:
            self.sketch.circle(
                x + right * size, y + up * size, share * size, WHITE, 0.35 * (1 - age)
            )

    def finish(self) -> None:
        """Show how long the hands have yet to stay on the finish."""
        if 0 < self.frame.finish_progress < 1:
            x, y = self.pen.at(self.frame.tips[:2].mean(0))
            self.pen.progress(x, y + 48, self.frame.finish_progress, GOOD)

    def finish_arrow(self) -> None:
        """Point from the edge of the screen to a finish that is out of sight."""
        picker = self.picker
        route = self.picker.placed.wall.route
        hands = (self.frame.tips[0] + self.frame.tips[1]) / 2
        finish = [picker.grip_points[picker.indices[name]] for name in route.finish]
        if route.finish_height is not None:
            finish.append(np.array([*hands[:2], max(route.finish_height, hands[2])]))
        if not finish:
            return
        goal = min(finish, key=lambda point: length(point - self.frame.com))
        x, y = self.view.width / 2, self.view.height / 2
        across, up = self.pen.at(goal)
        across, up = across - x, up - y
        if abs(across) < x and abs(up) < y:
            return
        angle = math.atan2(up, across)
        beyond = max(
            abs(across) / (x - FINISH_ARROW_INSET[0]), abs(up) / (y - FINISH_ARROW_INSET[1])
        )
        x, y = x + across / beyond, y + up / beyond
        near = np.linalg.norm(picker.middles - hands, axis=1) < FURTHEST_JUMP
        self.pen.keep_clear(picker.middles[near])
        x, y = self.pen.tag(f"Finish {length(goal - hands):.1f} m", x, y - 11, WHITE).middle
        step = 9 * math.cos(angle), 9 * math.sin(angle)
        arrow(self.sketch, (x - 62 - step[0], y - step[1]), (x - 62 + step[0], y + step[1]), WHITE)

    def overlay(self) -> None:
        """Each keyjoint and its target, the force of each hold, and the centre of mass."""
        frame = self.frame
        for limb, colour in enumerate(LIMB_COLOURS):
            keyjoint = self.pen.at(frame.keyjoints[limb])
            target = self.pen.at(frame.targets[limb])
            self.sketch.line(keyjoint, target, 2, WHITE)
            self.sketch.circle(*target, 9, colour, 1.0, 2.5)
            self.sketch.circle(*keyjoint, 4, colour)
            if frame.holds[limb] is not None:
                tip = frame.tips[limb]
                force = frame.hold_forces[limb]
                x, y = self.pen.at(tip)
                arrow(self.sketch, (x, y), self.pen.at(tip + force * ARROW_SCALE), colour)
                self.pen.tag(
                    f"{length(force):.0f} N", x + (54 if limb % 2 else -54), y - 10, colour
                )
        self.sketch.circle(*self.pen.at(frame.com), 7, INK)
        self.sketch.circle(*self.pen.at(frame.com), 5, WARNING)

    def _holder(self, pick: Pick, limb: int) -> int | None:
        """The limb that is on a place, with ``limb`` before any other."""
        frame = self.frame
        for each in (limb, *HANDS, *FEET):
            if pick.hold and frame.marked_holds[each] == pick.hold.id:
                return each
            is_near = frame.holds[each] and length(frame.tips[each] - pick.point) < NEAR_ENOUGH
            if is_near and pick.surface and not pick.hold:
                return each
        return None

    def _goal(self, limb: int, aim: Array) -> tuple[Pick, GripRating | None]:
        """What the simulation says that an aimed limb would take."""
        name = self.frame.aimed_holds[limb]
        point = self.frame.aimed_points[limb]
        if name is None or point is None:
            return Pick(aim), None
        wall = self.picker.placed.wall
        surface = "face" if name in wall.panel_indices else "rock"
        pick = Pick(point, wall.holds.get(name), surface)
        rating = self.grip_preview.rating(float(self.frame.aimed_capacities[limb]))
        return pick, ruled_out(self.frame, self.picker.placed, pick, limb) or rating

    def _predicted_rating(self, pick: Pick, limb: int, use: str) -> GripRating:
        if rule := ruled_out(self.frame, self.picker.placed, pick, limb):
            return rule
        newtons = self.grip_preview.capacity(self.frame, self.picker.placed, pick, limb, use)
        return self.grip_preview.rating(newtons)

    def _excess(self, limb: int, point: Array) -> float:
        """The metres by which a point is beyond a limb's reach. Negative is within it."""
        return length(point - self.frame.keyjoints[limb]) - float(self.frame.reach[limb])

    def _out_of_reach(self, limb: int, point: Array, seconds: float) -> bool:
        """Whether a place is plainly too far, or the limb has tried for it and the body stopped."""
        return self._excess(limb, point) > LEAN or (
            seconds > TRY_SECONDS
            and length(self.frame.tips[limb] - point) > NEAR_ENOUGH
            and length(self.frame.com_velocity) < STOPPED
        )
