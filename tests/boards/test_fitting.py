import json
import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import spearmanr

from climber.base.errors import InputError
from climber.boards.fitting import grip_fit
from climber.boards.fitting.ease import guesses_from, read_ease
from climber.boards.fitting.grip_fit import fit_table, set_aside
from climber.boards.fitting.hold_quality import grip_for, quality_of
from climber.boards.geometry.grips import read_grips
from climber.boards.geometry.moonboard import moonboard
from climber.boards.geometry.shipped_grips import TABLE_FILES, shipped_grips, shipped_setup
from climber.boards.problem import Problem
from climber.cli.main import main
from climber.solver.grading.reference import reference_settings
from climber.solver.grading.scale import grade_at, level_of_way
from climber.solver.model.planning import plan_way
from climber.wall.grades import FONT, step

ELITE = reference_settings().body
ROWS = (5, 8, 11, 14)
PROBLEM = Problem("Short", ("F5",), ("E7",), ("G9",))


def random_lines(count, columns="DEFG"):
    random = np.random.default_rng(0)
    return [[f"{random.choice([*columns])}{row}" for row in ROWS] for _ in range(count)]


def test_the_fit_finds_the_holds_that_make_problems_hard(tmp_path):
    random = np.random.default_rng(1)
    worth = {f"{column}{row}": random.uniform(-1.5, 1.5) for column in "DEFG" for row in ROWS}
    with (export := tmp_path / "export.jsonl").open("w") as file:
        for first, *middle, last in random_lines(80):
            font = FONT[step("7A") - round(sum(worth[hold] for hold in (first, *middle, last)))]
            record = {"grade": font, "start": [first], "middle": middle, "finish": [last]}
            file.write(json.dumps(record) + "\n")
    assert main(["fit", str(export), "--out", str(tmp_path / "grips.csv")]) == 0
    table = read_grips(tmp_path / "grips.csv")
    assert spearmanr([table[hold].size for hold in worth], list(worth.values())).statistic > 0.7


@pytest.fixture(scope="module")
def graded_with_two_sidepulls():
    lines = random_lines(150, "CEFGI")
    true = {name: grip_for(0.0) for line in lines for name in line}
    true |= {"F8": grip_for(0.0, 90), "F11": grip_for(0.0, -90)}
    problems = []
    for first, *middle, last in lines:
        problem = Problem("", (first,), tuple(middle), (last,))
        if way := plan_way(moonboard(true, "Board").wall(problem), ELITE):
            problems.append(replace(problem, grade=grade_at(level_of_way(way, ELITE))))
    return problems


# These grades are few but have no noise, so a weak ridge finds more of the turn.
@pytest.mark.parametrize(("ridge", "least"), [(grip_fit.ROTATION_RIDGE, 0), (1.0, 30)])
def test_the_fit_turns_a_hold_the_way_that_it_was_graded_with(
    graded_with_two_sidepulls, monkeypatch, ridge, least
):
    monkeypatch.setattr(grip_fit, "ROTATION_RIDGE", ridge)
    table = fit_table(graded_with_two_sidepulls, moonboard({}, "Board"), ELITE).table
    assert table["F8"].rotation > least
    assert table["F11"].rotation < -least


def test_a_database_is_fitted_at_all_its_angles_and_its_climbs_then_get_grades(
    tmp_path, capsys, run_import
):
    holes = [
        (3 * row + column + 1, 24 + 16 * column, 44 + 22 * row)
        for row in range(3)
        for column in range(3)
    ]
    feet = [(10, 24, 4), (11, 56, 4)]
    lines = [(a, b, c) for a in (1, 2, 3) for b in (4, 5, 6) for c in (7, 9)]
    tables = {
        "holes(id, x, y)": holes + feet,
        "placements(id, layout_id, hole_id)": [(n, 1, n) for n in range(1, 12)],
        "climbs(uuid, layout_id, name, frames)": [
            (f"c{i}", 1, f"Climb {i}", f"p{a}r12p{b}r13p{c}r14p10r15p11r15")
            for i, (a, b, c) in enumerate(lines)
        ],
        "climb_stats(climb_uuid, angle, display_difficulty, ascensionist_count)": [
            (f"c{i}", angle, 15 + angle / 6 + 3 * (4 in line), 9)
            for i, line in enumerate(lines)
            for angle in (20, 40)
        ],
    }
    with closing(sqlite3.connect(database := tmp_path / "kilter.db")) as connection, connection:
        for table, rows in tables.items():
            connection.execute(f"CREATE TABLE {table}")
            marks = ",".join("?" * len(rows[0]))
            connection.executemany(f"INSERT INTO {table.split('(')[0]} VALUES ({marks})", rows)
    assert main(["fit", str(database), "--out", str(tmp_path / "grips.csv"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["problems"] == 2 * len(lines)
    table = read_grips(tmp_path / "grips.csv")
    assert table["P4"].size < min(table["P5"].size, table["P6"].size)
    wall = run_import(database, "--grips", tmp_path / "grips.csv", "--angle", 40).walls[-1]
    assert wall.holds_known
    assert level_of_way(plan_way(wall, ELITE), ELITE) == pytest.approx(step(wall.grade), abs=2)


def test_what_is_set_aside_is_never_fitted_on_even_under_another_id():
    problems = [
        replace(PROBLEM, id=str(i), middle=(f"E{i % 9 + 6}",), benchmark=i < 9) for i in range(18)
    ]
    aside, fitted = set_aside(problems, 3)
    assert (aside, len(fitted)) == (set_aside(problems[::-1], 3)[0], 12)
    assert not {p.holds for p in aside} & {p.holds for p in fitted}


def test_an_ease_table_reads_as_a_spreadsheet_saves_it(tmp_path):
    (file := tmp_path / "ease.csv").write_bytes(
        b"\xef\xbb\xbfHolds\r\nPosition;Left Ease;Right Ease\r\nf5;7,5;2\r\n"
    )
    assert read_ease(file) == {"F5": (7.5, 2.0)}
    file.write_text("position,left_ease,right_ease\nZ9,1,1\n")
    with pytest.raises(InputError, match=r"ease\.csv, line 2: position"):
        read_ease(file)


def test_an_easier_hold_is_guessed_bigger_and_faces_the_hand_that_finds_it_easy():
    guesses = guesses_from({"A5": (8, 6), "B5": (2, 4)})
    assert guesses["A5"].size > guesses["B5"].size
    assert guesses["A5"].rotation > 0 > guesses["B5"].rotation


@pytest.mark.parametrize("quality", [-0.8, 0.0, 0.6])
def test_a_hold_has_the_quality_that_it_was_made_for(quality):
    assert quality_of(grip_for(quality)) == pytest.approx(quality, abs=0.01)


@pytest.mark.parametrize("setup", TABLE_FILES)
def test_a_shipped_table_has_holds_of_real_sizes_that_face_many_ways(setup):
    grips = shipped_grips(setup).values()
    assert len(grips) >= 120
    assert sum(grip.kind == "jug" for grip in grips) < len(grips) / 3
    assert sum(abs(grip.rotation) >= 10 for grip in grips) > len(grips) / 5


@pytest.mark.parametrize(
    ("name", "setup"),
    [
        ("MoonBoard 2017", "MoonBoard Masters 2017"),
        ("masters 2019", "MoonBoard Masters 2019"),
        ("moonboard2024", "MoonBoard 2024"),
        ("Mini 2025", "Mini MoonBoard 2025"),
        ("Mini MoonBoard", ""),
        ("Mini MoonBoard 2016", ""),
        ("MoonBoard 2010", ""),
        ("Garage 2019", ""),
        ("MoonBoard of a set-up after 2016", ""),
        ("MoonBoard 2017 or 2019", ""),
    ],
)
def test_a_name_gets_a_table_only_if_it_is_surely_that_set_ups(name, setup):
    assert shipped_setup(name) == setup
