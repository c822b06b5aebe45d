"""Saving changes only the lines that it must, however the file was written."""

import difflib
import random
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from climber.base.errors import InputError
from climber.base.files.reading import shipped
from climber.base.terms import LIMBS
from climber.editor import holds, panels, route
from climber.editor.parts import new_id
from climber.editor.patch import patched
from climber.wall.format.reader import parse_wall
from climber.wall.parts.holds import HOLD_KINDS, Hold
from climber.wall.parts.motions import Sway
from climber.wall.parts.panels import TAGS

HANDWRITTEN = Path(__file__).with_name("handwritten.toml").read_text("utf-8")
INLINE = """\
# All on a few lines.
panels = [{ id = "a", origin = [0, 0, 0], size = [3, 4] }]
holds = [
  # Low.
  { id = "h1", panel = "a", at = [0, 1.7], kind = "jug" },
  { id = "h2", panel = "a", at = [0, 2.2], kind = "jug" },
]
route.start.left_hand = "h1"
route.start.right_hand = "h1"
route.finish = ["h2"]"""


def changes(base, wall):
    lines = difflib.ndiff(base.text.splitlines(), patched(base, wall).splitlines())
    return [line for line in lines if line[0] in "+-"]


def read_back(base, wall):
    return parse_wall(patched(base, wall), with_rock=False, unfinished=True)


def test_a_moved_hold_changes_one_number_and_keeps_its_comment(wall):
    assert changes(wall, holds.change(wall, "left", at=(-0.25, 1.8))) == [
        "- at = [-0.25, 1.7]  # shoulder height",
        "+ at = [-0.25, 1.8]  # shoulder height",
    ]


def test_a_list_over_several_lines_keeps_the_comment_and_the_spelling_of_each(wall):
    assert changes(wall, panels.stretch(wall, "Main", panels.UP, 1, 3.5)) == [
        "-   3.0,   # to the rafters",
        "+   3.5,   # to the rafters",
    ]


def test_an_angle_put_back_to_nothing_keeps_its_comment(wall):
    assert changes(wall, holds.turn(wall, "right", 0))[1] == "+ rotation = 0  # a slight sidepull"


def test_keys_are_found_however_they_are_spelt(wall):
    changed = replace(route.toggle_limb(wall, "left_hand", "right"), name='The "shed"')
    assert [line for line in changes(wall, changed) if line[0] == "+"] == [
        '+ Name = "The \\"shed\\""   # as the family calls it',
        '+ "Left Hand" = "right"   # always',
    ]


def test_a_new_key_joins_its_own_table_and_not_the_comment_on_the_next(wall):
    text = patched(wall, holds.resize(wall, "right", 0.04))
    assert "# a slight sidepull\nsize = 0.04\n\n# The part that swings.\n[[panels]]" in text


def test_a_new_hold_goes_after_the_last_one(wall):
    text = patched(wall, holds.add(wall, Hold("h1", wall.panels[0], (0.5, 2.0), "crimp", 90.0)))
    new = '[[holds]]\nid = "h1"\npanel = "Main"\nat = [0.5, 2.0]\nkind = "crimp"\nrotation = 90\n\n'
    assert text == HANDWRITTEN.replace("[route]\nfinish", f"{new}[route]\nfinish")


def test_deleting_a_table_leaves_the_comments_that_have_their_own_line(wall):
    gone = [line[2:] for line in changes(wall, holds.delete(wall, "right"))]
    assert gone == [
        "[[holds]]",
        'id = "right"',
        'panel = "main"',
        "at = [0.25, 1.70]",
        'kind = "jug"',
        "rotation = 15  # a slight sidepull",
        'right-hand = "right"',
    ]


def test_a_deleted_panel_takes_its_motion_table_along(wall):
    assert "swing]" not in patched(wall, panels.delete(wall, "flap"))


@pytest.mark.parametrize("taken", [False, True])
def test_holds_stay_on_their_block_when_an_earlier_one_is_deleted(taken):
    third = '[[blocks]]\ncentre = [9, 0, 1]\nsize = [1, 1, 1]\nid = "x"\n\n'
    text = HANDWRITTEN
    if taken:  # the freezer is third, and the name that it would move up to is in use
        text = text.replace("# The freezer.", third.replace('"x"', '"y"') + "# The freezer.")
        text = text.replace('lock 2"', 'lock 3"').replace('"flap"', '"block 2"')
    wall = parse_wall(text)
    read = read_back(wall, panels.delete(wall, "block 1"))
    assert read.holds["lid"].grip_point == pytest.approx(wall.holds["lid"].grip_point)


def test_a_block_whose_id_is_the_number_0_keeps_it_when_an_earlier_one_is_deleted():
    text = re.sub('(?i)"block 2"', "0", HANDWRITTEN).replace("centre = [-5", "id = 0\ncentre = [-5")
    wall = parse_wall(text)
    assert read_back(wall, panels.delete(wall, "block 1")).holds["lid"].panel.id == "0"


def test_a_route_that_is_marked_from_nothing_reads_like_a_written_one():
    wall = parse_wall(HANDWRITTEN[: HANDWRITTEN.index("[route]\nfinish")], unfinished=True)
    marked = route.toggle_finish(route.toggle_start(wall, "left"), "top")
    assert patched(wall, marked).endswith(
        'kind = "jug"\n\n[route]\nstart = { left_hand = "left", right_hand = "left" }\n'
        'finish = ["top"]\n\n'
    )


def any_change(wall, base, rng):
    point = np.array([rng.uniform(-2, 2), rng.uniform(-1, 1), rng.uniform(0, 3)])
    options = [
        lambda: panels.add(wall, panels.new_ground_panel(new_id("p", (wall, base)), point, 30)),
        lambda: panels.add(wall, panels.new_block(new_id("b", (wall, base)), point, 30)),
        lambda: route.put_spawn(wall, point),
        lambda: route.put_goal(wall, point),
        lambda: replace(wall, spawn=None),
        lambda: route.set_finish_height(wall, rng.choice([None, 2.5])),
        lambda: route.set_top_out(wall, not wall.route.top_out),
        lambda: replace(wall, description=rng.choice(["", "a # b", "'''", "Łódź \\ 壁"])),
    ]
    if wall.panels:
        panel = rng.choice(wall.panels)
        hold = Hold(new_id("h", (wall, base)), panel, holds.place_on(panel, point), "edge")
        axis, side = rng.randrange(2 + panel.is_block), rng.choice([-1, 0, 1])
        options += [
            lambda: holds.add(wall, hold),
            lambda: panels.move(wall, panel.id, point, magnetic=True),
            lambda: panels.turn(wall, panel.id, rng.choice([0, 45, -170.5])),
            lambda: panels.lean(wall, panel.id, rng.choice([0, 20, -7.5])),
            lambda: panels.stretch(wall, panel.id, axis, side, panel.extent[axis] + 0.35),
            lambda: panels.toggle_tag(wall, panel.id, rng.choice(TAGS)),
            lambda: panels.copy(wall, panel.id, new_id("p", (wall, base))),
            lambda: panels.delete(wall, panel.id),
        ]
    if wall.holds:
        id = rng.choice(list(wall.holds))
        options += [
            lambda: holds.move(wall, id, panel, point),
            lambda: holds.turn(wall, id, rng.choice([0, 90, 200])),
            lambda: holds.resize(wall, id, rng.choice([0.02, 0.05])),
            lambda: holds.set_kind(wall, id, rng.choice(HOLD_KINDS)),
            lambda: holds.set_feet_only(wall, id, rng.random() < 0.5),
            lambda: holds.delete(wall, id),
            lambda: route.toggle_start(wall, id),
            lambda: route.toggle_limb(wall, rng.choice(LIMBS), id),
            lambda: route.toggle_finish(wall, id),
        ]
    with suppress(InputError):
        return rng.choice(options)()
    return wall


def essence(wall):
    """All that a wall says, but for the numbers that nameless blocks go by."""
    hinged = [p.motion for p in wall.panels if p.motion and not isinstance(p.motion, Sway)]
    bare = {p.id: replace(p, id="", motion=None) for p in wall.panels}
    on = [(replace(hold, panel=bare[hold.panel.id])) for hold in wall.holds.values()]
    rest = replace(wall, panels=(), holds={}, bolts=())
    bolts = [bolt.point.round(3).tolist() for bolt in wall.bolts]
    return list(bare.values()), on, rest, bolts, np.round([m.pivot for m in hinged], 2).tolist()


@pytest.mark.parametrize("source", ["handwritten", "inline", "rooftops", "machine", "stealth"])
def test_any_run_of_changes_reads_back_as_made_with_every_comment_line_in_order(source):
    own = {"handwritten": HANDWRITTEN, "inline": INLINE}
    text = own.get(source) or (shipped("walls") / f"{source}.toml").read_text("utf-8")
    base, comments = parse_wall(text), re.compile(r"(?m)^#.*")
    for seed in range(12 if source in own else 3):
        rng, wall = random.Random(seed), base
        for step in range(16):
            wall = any_change(wall, base, rng)
            if step % 4 == 3:
                read = read_back(base, wall)
                assert essence(read) == essence(wall), f"seed {seed}, step {step}"
                assert comments.findall(read.text) == comments.findall(text)
