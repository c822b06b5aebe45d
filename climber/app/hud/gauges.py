"""The panels at the bottom left: grip, fatigue, the hips' turn and the joule budgets."""

import math
from collections.abc import Collection, Sequence

import numpy as np

from climber.app.hud.grip_preview import ROUNDING
from climber.app.hud.messages import LIMB_NAMES
from climber.app.input.hip_turn import MOST_TURN
from climber.app.ui.drawing import bar, panel, strain_colour
from climber.app.ui.layout import GAP, LEFT_WIDTH, MARGIN
from climber.base.terms import FEET, HANDS, KEYJOINTS, LIMBS
from climber.base.vectors import easing
from climber.render.gl.sketch import SMALL, Sketch
from climber.render.materials.palette import (
    BAD,
    CANCEL,
    INK,
    JOULES,
    LIMB_COLOURS,
    MUTED,
    PURSUE,
    UNSPENT,
    WARNING,
    WHITE,
    Colour,
)
from climber.sim.budget_use import BudgetUse
from climber.sim.frame import Frame
from climber.sim.settings import Settings

LEFT, WIDTH = MARGIN + 12, LEFT_WIDTH - 24  # units, as is every length here
HEADING, ROW, FOREARM_ROW, MUSCLE_ROW = 30, 32, 25, 19
JOULES_HEIGHT = HEADING + 4 * ROW + 6
GRIP_HEIGHT = HEADING + 4 * ROW + 2 * FOREARM_ROW + 2 * MUSCLE_ROW + 8
GRIP_TOP = MARGIN + JOULES_HEIGHT + GAP + GRIP_HEIGHT
TOP = GRIP_TOP + GAP + HEADING
GRIP_ROWS = tuple(GRIP_TOP - HEADING - ROW * (k + 1) - FOREARM_ROW * min(k, 2) for k in range(4))
JOULES_ROWS = tuple(MARGIN + JOULES_HEIGHT - HEADING - ROW * (k + 1) for k in range(4))
COLUMNS = ((LEFT + WIDTH - 120, CANCEL), (LEFT + WIDTH - 64, PURSUE), (LEFT + WIDTH, MUTED))
# The shoulders and the trunk are in the first row, and the hips and their turn in the second.
MUSCLE_ROWS = tuple(GRIP_ROWS[3] - MUSCLE_ROW * k for k in (1, 2))
MUSCLE_BARS, MUSCLE_BAR = (LEFT + 76, LEFT + 119), 38
BRIEF_WIDTH, BRIEF_TOP, CELL = LEFT_WIDTH + 24, MARGIN + 220, 104
BRIEF_ROWS = (("load", "joules", "shoulder", "pump", "chalk"), ("load", "joules", "hip"))
BRIEF_BARS = (*BRIEF_ROWS[0], "hip", "trunk")
TRUNK_TOP = MARGIN + 44  # of the brief card's last row, with the trunk and the turn
# The top left of each limb's part of the brief card.
CELLS = tuple(
    (LEFT + limb % 2 * (BRIEF_WIDTH - 24 - CELL), BRIEF_TOP - 6 - limb // 2 * 100)
    for limb in range(4)
)
TURN_ROUNDING = 5  # degrees
GAUGE_SECONDS = 0.1  # time constant; a single tick's figures flicker too fast to read


class Gauges:
    """Draws the panels, and smooths the joules from frame to frame."""

    def __init__(self, sketch: Sketch) -> None:
        self._sketch = sketch
        self.joules = np.zeros((4, 3))  # each keyjoint's cancel, pursue and unspent
        self._use = BudgetUse()

    def draw(self, frame: Frame, settings: Settings, seconds: float) -> None:
        """Draw the full panels, with figures. ``seconds`` is the time since the last drawing."""
        self._smooth(frame, seconds)
        self._sketch.draw_cached(self._cards)
        colour = BAD if frame.qp_failures else MUTED
        self._sketch.text(f"{frame.qp_failures:,}", LEFT + WIDTH, TOP - 20, SMALL, colour, 1)
        self._grip(frame)
        self._muscles(frame)
        self._budgets(cancel_shares(settings))

    def draw_brief(
        self,
        frame: Frame,
        settings: Settings,
        seconds: float,
        aiming: Sequence[int],
        shown: Collection[str] = BRIEF_BARS,
    ) -> None:
        """Draw one card of bars with no figures, with the limbs arranged as on the body."""
        self._smooth(frame, seconds)
        sketch = self._sketch
        loads = frame.loads.tolist()
        slipping = frame.slipping.tolist()
        states = tuple(
            "aiming" if limb in aiming else "SLIPPING" if slipping[limb] else _holding(frame, limb)
            for limb in range(4)
        )
        sketch.draw_cached(self._brief_card, states, tuple(shown))
        for limb, (x, top) in enumerate(CELLS):
            for name, y in _brief_rows(limb, top, shown):
                if name == "load" and frame.holds[limb] is not None:
                    load = loads[limb]
                    sketch.box(x, y, CELL * min(load, 1.0), 8, strain_colour(load), 1.0, 3)
                elif name == "joules":
                    self._joules_left(limb, x, y, settings.drive.budget)
                elif name in ("shoulder", "hip"):
                    self._tiredness(x, y, CELL, frame.keyjoint_reserves[limb])
                elif name == "pump":
                    self._tiredness(x, y, CELL, frame.reserves[limb])
                elif name == "chalk":
                    sketch.box(x, y, CELL * float(frame.chalk[limb]), 8, WHITE, 0.8, 3)
        if "trunk" in shown:
            self._tiredness(LEFT, TRUNK_TOP - 33, CELL, frame.trunk_reserve)
            self._turn(frame, CELLS[1][0], TRUNK_TOP - 33, CELL)
            words, colour = _turn_words(frame)
            sketch.text(words, CELLS[1][0] + CELL, TRUNK_TOP - 17, SMALL, colour, 1)

    def _joules_left(self, limb: int, x: float, y: float, full_budget: float) -> None:
        """A faint bar for the budget that grip leaves, and a bright one for what is unspent."""
        budgets = self.joules.sum(1).tolist()
        # By the root, or the little that a crimp leaves would be too short to see.
        width = CELL * math.sqrt(budgets[limb] / max(full_budget, *budgets, 1e-3))
        if self._use.run_out[limb]:  # an empty bar, with a red rim
            self._sketch.box(x - 1, y - 1, CELL + 2, 10, BAD, 1.0, 4)
            self._sketch.box(x + 1, y + 1, CELL - 2, 6, INK, 1.0, 2)
        else:
            self._sketch.box(x, y, width, 8, JOULES, 0.3, 3)
            self._sketch.box(x, y, width * (1 - self._use.shares[limb]), 8, JOULES, 1.0, 3)

    def _tiredness(self, x: float, y: float, width: float, reserve: float) -> None:
        """Fill a bar by as much of a reserve as is used up."""
        used = min(max(1 - float(reserve), 0.0), 1.0)
        self._sketch.box(x, y, width * used, 8, strain_colour(used), 1.0, 3)

    def _turn(self, frame: Frame, x: float, y: float, width: float) -> None:
        """Fill a bar from its middle toward the hip that is in, and mark the player's turn."""

        def offset(degrees: float) -> float:
            return width / 2 * min(max(degrees / MOST_TURN, -1.0), 1.0)

        middle = x + width / 2
        turned = offset(frame.hip_twist)
        colour = LIMB_COLOURS[FEET[turned > 0]]
        self._sketch.box(middle + min(turned, 0.0), y, abs(turned), 8, colour, 1.0, 3)
        if frame.twist is not None:
            self._sketch.box(middle + offset(frame.twist) - 1.5, y - 3, 3, 14, WARNING)

    def _brief_card(self, states: Sequence[str], shown: Collection[str]) -> None:
        sketch = self._sketch
        panel(sketch, MARGIN, MARGIN, BRIEF_WIDTH, BRIEF_TOP - MARGIN)
        for limb, (x, top) in enumerate(CELLS):
            rows = _brief_rows(limb, top, shown)
            colour = LIMB_COLOURS[limb]
            if states[limb] == "aiming":
                height = 28 + 15 * len(rows)
                sketch.box(x - 6, top - height + 2, CELL + 12, height, colour, 0.35, 7)
            name = ("L ", "R ")[limb % 2] + ("hand" if limb in HANDS else "foot")
            sketch.text(name, x, top - 17, SMALL, colour)
            paint = {"SLIPPING": BAD, "aiming": WHITE}.get(states[limb], MUTED)
            sketch.text(states[limb], x + CELL, top - 17, SMALL, paint, 1)
            for word, y in rows:
                sketch.box(x, y, CELL, 8, UNSPENT, 0.7, 3)
                if limb % 2:
                    sketch.text(word, MARGIN + BRIEF_WIDTH / 2, y - 1, SMALL, MUTED, 0.5)
        if "trunk" not in shown:
            return
        for (x, _), word in zip(CELLS[:2], ("Trunk", "Turn"), strict=True):
            sketch.text(word, x, TRUNK_TOP - 17, SMALL)
            sketch.box(x, TRUNK_TOP - 33, CELL, 8, UNSPENT, 0.7, 3)
        sketch.box(CELLS[1][0] + CELL / 2 - 1, TRUNK_TOP - 35, 2, 12, MUTED)

    def _smooth(self, frame: Frame, seconds: float) -> None:
        self._use.update(frame, seconds)
        closing = easing(seconds, GAUGE_SECONDS)
        unspent = np.maximum(frame.budget - frame.cancel - frame.pursue, 0)
        self.joules += closing * (np.array([frame.cancel, frame.pursue, unspent]).T - self.joules)

    def _cards(self) -> None:
        """Draw the backgrounds and the labels, which never change."""
        sketch = self._sketch
        right = LEFT + WIDTH
        top = MARGIN + JOULES_HEIGHT
        panel(sketch, MARGIN, TOP - HEADING, LEFT_WIDTH, HEADING)
        sketch.text("Ticks with a failed control QP", LEFT, TOP - 20, SMALL)
        panel(sketch, MARGIN, GRIP_TOP - GRIP_HEIGHT, LEFT_WIDTH, GRIP_HEIGHT)
        sketch.text("Grip", LEFT, GRIP_TOP - 22, SMALL)
        sketch.text("load / capacity", right, GRIP_TOP - 22, SMALL, MUTED, 1)
        panel(sketch, MARGIN, MARGIN, LEFT_WIDTH, JOULES_HEIGHT)
        sketch.text("Joules a tick", LEFT, top - 22, SMALL)
        for word, (x, paint) in zip(("cancel", "pursue", "unspent"), COLUMNS, strict=True):
            sketch.text(word, x, top - 22, SMALL, paint, 1)
        for limb, colour in enumerate(LIMB_COLOURS):
            sketch.text(LIMB_NAMES[limb].capitalize(), LEFT, GRIP_ROWS[limb] + 17, SMALL, colour)
            name = KEYJOINTS[limb].replace("_", " ").capitalize()
            sketch.text(name, LEFT, JOULES_ROWS[limb] + 17, SMALL, colour)
        for hand in HANDS:
            y = GRIP_ROWS[hand] - FOREARM_ROW + 12
            sketch.text("pump", LEFT, y, SMALL, MUTED)
            sketch.text("chalk", right - 96, y, SMALL, MUTED)
        for y, words in zip(MUSCLE_ROWS, (("shoulders", "trunk"), ("hips", "turn")), strict=True):
            sketch.text(words[0], LEFT, y, SMALL, MUTED)
            sketch.text(words[1], right - 96, y, SMALL, MUTED)
            for x in MUSCLE_BARS:
                sketch.box(x, y, MUSCLE_BAR, 8, UNSPENT, 1.0, 3)
        sketch.box(right - 54, MUSCLE_ROWS[0], 54, 8, UNSPENT, 1.0, 3)

    def _muscles(self, frame: Frame) -> None:
        right = LEFT + WIDTH
        for k, reserve in enumerate(frame.keyjoint_reserves.tolist()):
            self._tiredness(MUSCLE_BARS[k % 2], MUSCLE_ROWS[k // 2], MUSCLE_BAR, reserve)
        self._tiredness(right - 54, MUSCLE_ROWS[0], 54, frame.trunk_reserve)
        words, colour = _turn_words(frame)
        self._sketch.text(words, right, MUSCLE_ROWS[1], SMALL, colour, 1)

    def _grip(self, frame: Frame) -> None:
        sketch = self._sketch
        right = LEFT + WIDTH
        rows = zip(GRIP_ROWS, frame.loads.tolist(), frame.capacities.tolist(), strict=True)
        for limb, (y, share, capacity) in enumerate(rows):
            if frame.holds[limb] is None:
                sketch.text("free", right, y + 17, SMALL, MUTED, 1)
                sketch.box(LEFT, y + 3, WIDTH, 8, UNSPENT, 0.35, 3)
                continue
            if frame.slipping[limb]:
                sketch.text("SLIPPING", LEFT + 82, y + 17, SMALL, BAD)
            else:
                sketch.text(_holding(frame, limb), LEFT + 82, y + 17, SMALL, MUTED)
            load, most = (round(n / ROUNDING) * ROUNDING for n in (share * capacity, capacity))
            sketch.text(f"{load} / {most} N", right, y + 17, SMALL, WHITE, 1)
            bar(sketch, LEFT, y + 3, WIDTH, share, strain_colour(share))
        for hand in HANDS:
            y = GRIP_ROWS[hand] - FOREARM_ROW + 12
            pump = 1 - float(frame.reserves[hand])
            bar(sketch, LEFT + 47, y, 109, pump, strain_colour(pump))
            bar(sketch, right - 54, y, 54, float(frame.chalk[hand]), WHITE)

    def _budgets(self, shares: list[float]) -> None:
        """Each keyjoint's budget for a tick, split three ways."""
        sketch = self._sketch
        for y, joules, share in zip(JOULES_ROWS, self.joules.tolist(), shares, strict=True):
            for value, (x, paint) in zip(joules, COLUMNS, strict=True):
                digits = 2 if value < 10 else 1 if value < 100 else 0
                sketch.text(f"{value:.{digits}f}", x, y + 17, SMALL, paint, 1)
            per_joule = WIDTH / max(sum(joules), 1e-3)
            sketch.box(LEFT, y + 3, WIDTH, 8, UNSPENT, 1.0 if sum(joules) > 1e-3 else 0.35, 3)
            sketch.box(LEFT, y + 3, (joules[0] + joules[1]) * per_joule, 8, PURSUE, 1.0, 3)
            sketch.box(LEFT, y + 3, joules[0] * per_joule, 8, CANCEL, 1.0, 3)
            sketch.box(LEFT + share * WIDTH - 1, y + 1, 2, 12, WHITE, 0.8)


def _brief_rows(limb: int, top: float, shown: Collection[str]) -> list[tuple[str, float]]:
    """The name and the bottom of each of a limb's bars."""
    names = (name for name in BRIEF_ROWS[limb in FEET] if name in shown)
    return [(name, top - 33 - 15 * row) for row, name in enumerate(names)]


def _turn_words(frame: Frame) -> tuple[str, Colour]:
    """The hip that is in and its angle, in a colour that stands out while the player keeps it."""
    degrees = round(min(abs(frame.hip_twist), 180.0) / TURN_ROUNDING) * TURN_ROUNDING
    words = f"{'LR'[frame.hip_twist > 0]} {degrees}°" if degrees else "square"
    return words, MUTED if frame.twist is None else WARNING


def _holding(frame: Frame, limb: int) -> str:
    """A word for what a limb is on."""
    if frame.holds[limb] is None:
        return "missing" if LIMBS[limb] in frame.missing else "free"
    if hook := frame.hooks[limb]:
        return hook
    names = {"face": "palm" if limb in HANDS else "smear", "foot": "chip"}
    kind = frame.hold_kinds[limb] or ""
    return names.get(kind, kind)


def cancel_shares(settings: Settings) -> list[float]:
    """The share that each keyjoint has, its own or the drive's."""
    own = (getattr(settings.drive, keyjoint).cancel_share for keyjoint in KEYJOINTS)
    return [settings.drive.cancel_share if share is None else share for share in own]
