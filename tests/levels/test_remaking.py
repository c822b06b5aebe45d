from contextlib import closing

import numpy as np
import pytest

from benchmarks.levels import MANUAL, playtest, with_table
from climber import Settings, load_wall
from climber.base.terms import LIMBS
from climber.levels import LEVELS, level_named
from climber.levels.level import Level
from climber.levels.order import levels_with
from climber.levels.pars import PARS, Par, read_pars, write_pars
from climber.levels.playtest import checks
from climber.levels.remaking import NoScriptError, failing_heights, remake_script, tops
from climber.solver.scripts.conversion import lines_of
from climber.solver.scripts.ensemble import Ensemble
from climber.solver.scripts.repair import repair
from climber.solver.scripts.writer import json_lines
from climber.wall.model import Wall
from climber.wall.parts.holds import Hold
from climber.wall.parts.panels import Panel
from climber.wall.parts.routes import Route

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


def test_a_repair_finds_the_shifts_that_a_script_lacks_and_keeps_its_moves():
    def without_shifts(lines):
        return [line for line in lines if "shift" not in line]

    level = level_named("slopers")
    short = Settings().override({"body.height": 1.71})
    bare = without_shifts(lines_of(level.script().read_text("utf-8")))
    assert not tops(level.wall(), json_lines(bare), short)
    with closing(Ensemble(level.wall(), Settings(), [1.71], strict=True)) as ensemble:
        repaired = repair(ensemble, bare, np.random.default_rng(0))
    assert without_shifts(repaired.lines) == bare
    assert tops(level.wall(), json_lines(repaired.lines), short)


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
    assert row == "| `slab` | Slab | gym | 3 | beginner_male | Trust the feet | 100 | 9.9 |"


def test_a_script_that_does_not_top_sets_no_par(tmp_path, monkeypatch):
    level = level_named("gaps")
    assert playtest(level) == (pytest.approx(read_pars()["gaps"], rel=0.05), [])
    (idle := tmp_path / "gaps.jsonl").write_text('{"t": 0.1, "jump": true}\n')
    monkeypatch.setattr(Level, "script", lambda _: idle)
    monkeypatch.setattr(checks, "model_tries", lambda _: [])
    assert playtest(level) == (None, ["its own climber does not top by the script"])


def test_a_remade_script_still_names_its_profile_though_that_is_the_default():
    header = {"format": 1, "settings": {"body.profile": Settings().body.profile}}
    text, _ = remade(json_lines([header, {"t": 0.1} | REACHES[0], {"t": 1.2} | REACHES[1]]))
    assert text.startswith(json_lines([header]))
