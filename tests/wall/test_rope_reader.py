import pytest

from climber import InputError
from climber.wall.format.reader import parse_wall
from climber.wall.format.writer import wall_text

WALL = """
[spawn]
at = [0, -3, 0]

[[panels]]
id = "Main"
origin = [0, 0, 0]
size = [2, 8]
heading = 90

[[panels]]
id = "lift"
origin = [5, 0, 0]
size = [2, 8]
sway = { offset = [0.3, 0, 0], period = 4 }
"""
BOLT = '[[bolts]]\npanel = " main"\nat = [0.5, 3]\n'


def test_bolts_stand_out_from_their_panel_or_at_a_point_and_are_written_back():
    wall = parse_wall(f'{WALL}{BOLT}[[bolts]]\nid = "top"\nat = [1, 2, 7]\n[rope]\nslack = 1')
    assert [bolt.id for bolt in wall.bolts] == ["bolt 1", "top"]
    assert wall.bolts[0].point == pytest.approx([0.06, 0.5, 3])
    assert wall.bolts[1].point == pytest.approx([1, 2, 7])
    assert wall.belay == pytest.approx([1.06, -1.0, 1.1])  # in front of the face
    assert parse_wall(wall_text(wall)) == wall


@pytest.mark.parametrize(
    ("tables", "cause"),
    [
        ("[rope]", "needs at least one"),
        ("[[bolts]]\nat = [0, 3]", "needs a 'panel'"),
        ("[[bolts]]\nat = [0, 3, -1]", "below the ground"),
        (BOLT.replace("0.5", "1.5"), "is off panel 'Main'"),
        (BOLT.replace(" main", "lift"), "must be on something still"),
        (BOLT.replace(" main", "mian"), "unknown panel 'mian'"),
        (f'{BOLT}id = "a"\n{BOLT}id = "A"', "duplicate id"),
        (f"{BOLT}[rope]\nslack = 0", "slack"),
        (BOLT * 201, "the limit is 200"),
    ],
    ids=range(9),
)
def test_a_fault_in_the_bolts_or_the_rope_is_refused_with_its_line(tables, cause):
    with pytest.raises(InputError, match=rf"line \d+.*{cause}"):
        parse_wall(WALL + tables)
