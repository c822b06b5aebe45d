"""The parts of the HUD that decide what to show and where. They need no window."""

import math
from dataclasses import replace
from itertools import combinations

import numpy as np
from scenes import ladder

from climber import load_wall
from climber.app.hud.labels import LabelLayout
from climber.app.hud.rope_status import status_rows
from climber.app.input.camera_hold import CameraHold
from climber.app.input.cursor import Pick
from climber.app.ui.layout import Box
from climber.sim.frame import Protection, RopeState
from climber.sound.cues import CueTracker
from climber.wall.parts.bolts import Rope


def test_labels_that_ask_for_one_place_get_their_own_rows_on_the_screen():
    layout = LabelLayout(800, 600, [Box(600, 560, 200, 40)])
    boxes = [layout.place(Box(750, 590, 120, 22)) for _ in range(2)]
    assert all(box.x + box.width <= 800 and box.y + box.height <= 560 for box in boxes)
    assert all(abs(one.y - other.y) >= 22 for one, other in combinations(boxes, 2))


def test_the_rope_panel_gives_the_run_out_the_fall_and_what_is_left(stance):
    wall = replace(ladder(), rope=Rope(gear=4))

    def rows(piece, knot):
        placed = (Protection("p", (0.0, 0.0, piece)),)
        rope = RopeState(("p",), (0, 0, knot), (0, 0, 0), 0.3, False, None, 0, placed, 3)
        return {row.name: row.value for row in status_rows(replace(frame, rope=rope), wall)}

    frame = replace(stance, chalk_dips=2)
    assert rows(20.0, 23.0) == {
        "Run-out": "3.0 m",
        "A fall now": "7 m",
        "Pieces left": "3",
        "Chalk dips left": "2",
    }
    assert rows(4.0, 7.0)["A fall now"] == "to the ground"


def test_a_budget_that_stays_spent_is_heard_but_not_in_every_frame(stance):
    def strains(frame):
        tracker = CueTracker()
        cues = (cue for _ in range(20) for cue in tracker.update(frame, (), 0.1).cues)
        return sum(cue.name == "strain" for cue in cues)

    assert strains(stance) == 0
    assert strains(replace(stance, pursue=np.array(stance.budget))) == 1


def test_the_camera_moves_during_a_reach_unless_the_player_points_at_the_next_hold(stance):
    holds = load_wall("ladder").holds
    reaching = replace(
        stance, aims=(np.zeros(3), None, None, None), aimed_holds=("l7", None, None, None)
    )

    def holds_still(frame, pointed, later):
        camera_hold = CameraHold()
        camera_hold.holds_still(frame, (0, 0), Pick(np.zeros(3), holds[pointed]), 0.0)
        return camera_hold.holds_still(frame, (0, 0), Pick(np.zeros(3), holds[later]), 0.5)

    assert not holds_still(reaching, "l7", "l7")
    assert not holds_still(reaching, "l7", "l8")
    assert holds_still(reaching, "r7", "r7")
    assert holds_still(stance, "l6", "l6")
    assert CameraHold().holds_still(stance, (math.inf, math.inf), Pick(np.zeros(3)), 60.0)
