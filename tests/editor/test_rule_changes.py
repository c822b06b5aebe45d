"""A route's rules, as the editor keeps and changes them."""

import pytest

from climber import InputError, load_wall
from climber.app.editor.cards.field_kinds import ToggleRow
from climber.app.editor.cards.fields import fields
from climber.editor import holds, panels, route
from climber.editor.opening import open_document
from climber.editor.parts import Part, panel_of
from climber.wall.format.reader import parse_wall

BOARD = """
panels = [
    { id = "low", origin = [0, 0, 0], size = [3, 0.8] },
    { id = "main", origin = [0, 0, 0.8], size = [3, 3] },
]
blocks = [{ centre = [5, 0, 1], size = [1, 1, 2] }, { centre = [7, 0, 1], size = [1, 1, 2] }]
holds = [
    { id = "kick", panel = "low", at = [-0.2, 0.6], kind = "jug" },
    { id = "start", panel = "main", at = [0, 1.2], kind = "jug" },
    { id = "top", panel = "main", at = [0, 1.8], kind = "jug" },
]
[route]
finish = ["top"]
start = { left_hand = "start", right_hand = "start", left_foot = "kick" }
"""
KICKBOARD = 'footless = true  # as set\nfeet_on = ["low"]\nno_matching = true\n'
ON_MAIN = (0.4, -0.045, 1.0)


@pytest.fixture
def opened(tmp_path):
    def opened(rules):
        (tmp_path / "board.toml").write_text(BOARD + rules, "utf-8")
        return open_document(tmp_path / "board.toml")

    return opened


def saved(document):
    """The rules and the feet's start in the file, which must hold the route that is shown."""
    read = load_wall(document.save()).route
    assert read == document.wall.route
    return read.footless, read.feet_on, read.no_matching, route.start_feet(document.wall.route)


def flip(document, name, panel=None):
    part = panel and Part.of(panel_of(document.wall, panel))
    rows = [row for row in fields(document.wall, part) if isinstance(row, ToggleRow)]
    [switch] = [each for row in rows for each in row.toggles if each.name == name]
    document.commit(switch.flip(document.wall), name)
    return saved(document)


def test_another_change_leaves_the_rules_as_they_were_written(opened):
    document = opened(KICKBOARD)
    document.commit(route.toggle_finish(document.wall, "start"), "finish")
    assert document.save().read_text("utf-8").endswith(KICKBOARD)


def test_the_switches_set_each_rule_and_free_the_feet_that_it_bars(opened):
    document = opened("")
    document.commit(route.toggle_start(document.wall, ON_MAIN), "start")
    assert flip(document, "No match") == (False, (), True, ["kick", ON_MAIN])
    assert flip(document, "Only here", "low") == (False, ("low",), True, ["kick"])
    assert flip(document, "Footless") == (True, (), True, [])
    assert flip(document, "Only here", "low") == (True, ("low",), True, [])
    assert flip(document, "Footless") == (False, (), True, [])
    assert flip(document, "No match") == (False, (), False, [])


@pytest.mark.parametrize(
    "change",
    [
        lambda wall: route.toggle_limb(wall, "right_foot", "start"),
        lambda wall: route.toggle_start(wall, ON_MAIN),
        lambda wall: holds.move(wall, "kick", wall.panels[1], wall.panels[1].point(0, 0.2)),
    ],
)
def test_no_change_starts_a_foot_where_the_rules_bar_it(change):
    with pytest.raises(InputError, match="keeps the feet on 'low'"):
        change(parse_wall(BOARD + KICKBOARD))


def test_a_route_whose_only_panel_for_feet_is_deleted_is_footless(opened):
    document = opened('feet_on = ["low"]')
    document.commit(panels.delete(document.wall, "low"), "delete")
    assert saved(document) == (True, (), False, [])


def test_the_feet_stay_on_a_block_whose_number_changes(opened):
    document = opened('feet_on = ["low", "block 2"]')
    document.commit(panels.delete(document.wall, "block 1"), "delete")
    wall = load_wall(document.save())
    assert panel_of(wall, wall.route.feet_on[1]).centre[0] == pytest.approx(7)
