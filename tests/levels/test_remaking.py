from dataclasses import replace

import pytest

from benchmarks.levels import MANUAL, with_table
from climber import load_wall
from climber.base.terms import LIMBS
from climber.levels import LEVELS
from climber.levels.order import levels_with
from climber.levels.pars import PARS, Par, read_pars, write_pars
from climber.levels.remaking import NoScriptError, failing_heights, remake_script
from climber.solver.scripts.conversion import lines_of
from climber.solver.scripts.writer import json_lines
from climber.wall.model import Hold, Panel, Route, Wall

PANEL = Panel("main", (0.0, 0.0, 0.0), (3.0, 4.0), 0.0)
PLACES = {"l": (-0.2, 1.7), "r": (0.2, 1.7), "fl": (-0.2, 0.55), "fr": (0.2, 0.55), "top": (0, 2.1)}
HOLDS = {name: Hold(name, PANEL, at, "jug") for name, at in PLACES.items()}
WALL = Wall(
    "Short",
    (PANEL,),
    HOLDS,
    Route(dict(zip(LIMBS, PLACES, strict=False)), ("top",), finish_seconds=0.1),
)
REACHES = [{"reach": hand, "hold": "top"} for hand in LIMBS[:2]]
WAITING = [{"wait": 0.1} | reach for reach in REACHES]


def remade(text, wall=WALL):
    news = []
    return remake_script(wall, text, news.append), news


def test_a_script_that_still_tops_is_kept_to_the_letter():
    text = "# Both hands.\n" + json_lines(WAITING)
    assert remade(text) == (text, [])


def test_a_timed_script_is_converted():
    text, news = remade(json_lines([{"t": 0.1} | REACHES[0], {"t": 1.2} | REACHES[1]]))
    first, second = lines_of(text)
    assert first == WAITING[0]
    assert 0 < second["wait"] < 1
    assert news == ["converted to lines that wait"]


def test_a_script_that_is_only_just_wrong_keeps_its_moves():
    wall = replace(WALL, holds=HOLDS | {"top": replace(HOLDS["top"], at=(0, 2.38))})
    broken = json_lines(WAITING)
    assert failing_heights(wall, broken)
    text, news = remade(broken, wall)
    assert news[0].startswith("repaired")
    assert [line for line in lines_of(text) if "shift" not in line] == WAITING


def test_a_script_for_holds_that_are_gone_is_solved_anew():
    text, news = remade('{"wait": 0, "reach": "left_hand", "hold": "gone"}')
    assert news[-1] == "solved from line 2"
    assert not failing_heights(WALL, text)


def test_a_course_whose_script_fails_is_reported():
    with pytest.raises(NoScriptError, match="by hand"):
        remade('{"t": 0, "jump": true}', load_wall("gaps"))


def test_a_new_par_reaches_the_file_the_marks_and_the_manual(tmp_path):
    write_pars(read_pars(), path := tmp_path / "pars.json")
    assert path.read_text("utf-8") == PARS.read_text("utf-8")
    write_pars(read_pars() | {"slab": Par(80, 9000)}, path)
    manual = MANUAL.read_text("utf-8")
    assert with_table(manual, LEVELS) == manual
    changed = with_table(manual, levels_with(read_pars(path)))
    (row,) = set(changed.splitlines()) - set(manual.splitlines())
    assert row == "| `slab` | gym | 3 | Trust the feet | 100 | 9.9 |"
