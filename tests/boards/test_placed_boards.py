import json
import sqlite3
from contextlib import closing

import pytest

# Placement, the hole's name, and inches across and up.
HOLES = [
    (1, "1,KB1", 4, 4),
    (2, "5,KB2", 28, 8),
    (3, "5,1", 28, 16),
    (4, "3,9", 20, 48),
    (5, "7,15", 36, 72),
    (6, "9,33", 44, 144),
]
TABLE = "placement_id,hole_name,x,y\n" + "".join(f'{n},"{h}",{x},{y}\n' for n, h, x, y in HOLES)
FRAMES = "p2r15p4r12p5r13p6r14"


@pytest.fixture
def placements(tmp_path):
    (tmp_path / "holes.csv").write_text(TABLE, "utf-8")
    return "--placements", tmp_path / "holes.csv"


@pytest.fixture
def database(tmp_path):
    tables = {
        "holes(id, name, x, y)": [(n + 50, name, x, y) for n, name, x, y in HOLES],
        "placements(id, layout_id, hole_id)": [(n, 1, n + 50) for n, *_ in HOLES],
        "layouts(id, name)": [(1, "Garage Board")],
        "placement_roles(id, name)": [(91, "start"), (92, "finish")],
        "difficulty_grades(difficulty, boulder_name)": [(18, "6b/V4"), (23, "7a+/V7")],
        "climbs(uuid, layout_id, name, angle, frames, is_draft, is_listed)": [
            ("a", 1, "Popular", 20, FRAMES, 0, 1),
            ("b", 1, "Unclimbed", 15, "p4r91p6r92", 0, 1),
            ("c", 1, "Draft", 40, FRAMES, 1, 1),
            ("d", 1, "Circuit", 40, f'{FRAMES},"x4p3r13', 0, 1),
            ("e", 1, "Lost hold", 40, f"{FRAMES}p99r13", 0, 1),
        ],
        "climb_stats(climb_uuid, angle, display_difficulty, benchmark_difficulty, "
        "ascensionist_count)": [("a", 30, 17.6, None, 5), ("a", 50, 23.2, 23, 80)],
    }
    return write_database(tmp_path / "my board #1.db", tables)


def write_database(path, tables):
    with closing(sqlite3.connect(path)) as connection, connection:
        for table, rows in tables.items():
            connection.execute(f"CREATE TABLE {table}")
            marks = ",".join("?" * len(rows[0]))
            connection.executemany(f"INSERT INTO {table.split('(')[0]} VALUES ({marks})", rows)
    return path


def test_frames_are_placed_in_inches_on_a_panel_over_a_kickboard(run_import, placements):
    [wall] = run_import(FRAMES, *placements, "--angle", 55).walls
    board, kickboard = wall.panels
    assert (board.overhang, board.origin[2], kickboard.size[1]) == (55, 0.3048, 0.3048)
    assert wall.holds["p4"].at == pytest.approx((-4 * 0.0254, 36 * 0.0254))
    assert (wall.holds["p2"].panel, wall.holds["p2"].at[1]) == (kickboard, 0.2032)
    assert [name for name, hold in wall.holds.items() if hold.feet_only] == ["p2"]
    assert (wall.route.start["left_hand"], wall.route.finish) == ("p4", ("p6",))
    assert wall.description.startswith("Kilter Board Original at 55°; its holds are not known")


def test_the_roles_tell_a_tension_board_from_a_kilter(run_import, placements):
    assert "Tension Board 2" in run_import("p2r8p4r5p6r7", *placements).walls[0].description


def test_a_sheet_of_frames_gives_each_its_angle_and_grade(run_import, placements):
    sheet = f"angle;grade;frames\n45;6c+/V5;{FRAMES}\n-5,5;4a/V0;{FRAMES}\n40;;p4r77\n"
    done = run_import(sheet.encode(), *placements)
    assert [(w.panels[0].overhang, w.grade) for w in done.walls] == [(45, "6C+"), (-5.5, "4")]
    assert "line 4: role: '77' is not known as the role of placement 4" in done.err


def test_frames_without_placements_say_what_is_missing(run_import):
    assert "--placements" in run_import(FRAMES).err


def test_a_grip_table_describes_holds_by_placement(run_import, placements, tmp_path):
    (tmp_path / "grips.csv").write_text("hold,kind\n4,jug\np5,pinch\nP6,crimp\n")
    done = run_import(FRAMES, *placements, "--grips", tmp_path / "grips.csv")
    assert [hold.kind for hold in done.walls[0].holds_in_order] == ["jug", "pinch", "crimp", "foot"]
    assert done.result["walls"][0]["holds_known"]


def test_a_database_gives_each_climb_at_its_most_climbed_angle(run_import, database):
    before, done = database.read_bytes(), run_import(database)
    found = [(wall.name, wall.panels[0].overhang, wall.grade) for wall in done.walls]
    assert found == [("Popular", 50, "7A+"), ("Unclimbed", 15, "")]
    assert done.walls[0].description.startswith("Garage Board at 50°; a benchmark")
    assert [skipped["name"] for skipped in done.result["skipped"]] == ["Circuit", "Lost hold"]
    assert "drafts and unlisted climbs left out: 1" in done.err
    assert database.read_bytes() == before


@pytest.mark.parametrize(("angle", "grade"), [(30, "6B"), (33, "")])
def test_an_angle_picks_the_grade_at_that_angle_or_none(run_import, database, angle, grade):
    wall = run_import(database, "--angle", angle).walls[0]
    assert (wall.panels[0].overhang, wall.grade) == (angle, grade)


def test_a_database_can_place_typed_frames(run_import, database, placements):
    assert (
        run_import(FRAMES, "--placements", database).walls == run_import(FRAMES, *placements).walls
    )


def test_a_damaged_database_is_bad_input(run_import, database):
    done = run_import(database.read_bytes()[:5000])
    assert (done.status, "cannot read this database" in done.err) == (2, True)


def test_every_real_kilter_climb_is_imported(run_import, real_boards):
    done = run_import(real_boards / "kilter" / "kilter_climbs.csv")
    assert (len(done.walls), done.result["skipped"]) == (270, [])


@pytest.mark.parametrize("sets", [{}, {"sets(id, name)": [(26, "Mainline"), (28, "Kickboard")]}])
def test_a_homewalls_kickboard_is_found_by_its_sets(run_import, tmp_path, sets):
    holes = [(1, -8, -8, 28), (2, 8, -4, 29), (3, 0, 4, 26), (4, 0, 52, 26), (5, 8, 140, 27)]
    tables = {
        "holes(id, name, x, y)": [(n, f"{x},{y}", x, y) for n, x, y, _ in holes],
        "placements(id, layout_id, hole_id, set_id)": [(n, 8, n, s) for n, _, _, s in holes],
        "climbs(layout_id, frames)": [(8, "p1r45p2r45p3r45p4r42p5r44")],
    }
    [wall] = run_import(write_database(tmp_path / "home.db", tables | sets)).walls
    board, kickboard = wall.panels
    assert (kickboard.overhang, kickboard.size[1], board.origin[2]) == (0, 0.3048, 0.3048)
    assert [name for name, hold in wall.holds.items() if hold.panel == kickboard] == ["p1", "p2"]


def synced(**climb):
    holes = [(1, 8, 40, 2), (2, 56, 40, 1), (3, 16, 120, 4), (4, 48, 120, 3), (5, 90, 80, 0)]
    tables = {
        "holes": [{"id": n, "x": x, "y": y, "mirrored_hole_id": m} for n, x, y, m in holes],
        "placements": [{"id": n + 10, "layout_id": 9, "hole_id": n} for n, *_ in holes],
        "climbs": [
            {"uuid": "a", "name": "Synced", "layout_id": 9, "frames": "p11r1p13r3"} | climb,
            {"uuid": "b", "frames": "p11r1p13r3", "is_draft": True},
        ],
    }
    statistics = [{"climb_uuid": "a", "angle": 30, "display_difficulty": 21.8}]
    pages = {"PUT": tables}, {"PUT": {"climbs": [], "climb_stats": statistics}}
    return "\n".join(map(json.dumps, pages)).encode()


def test_the_json_that_the_app_syncs_is_read_as_its_database(run_import):
    [wall] = run_import(synced()).walls
    assert (wall.name, wall.grade, wall.panels[0].overhang) == ("Synced", "7A", 30)
    assert wall.holds["p13"].at[1] - wall.holds["p11"].at[1] == pytest.approx(80 * 0.0254)


def test_a_mirrored_climb_moves_to_the_mirrored_holes_or_is_refused(run_import):
    assert list(run_import(synced(is_mirror=True)).walls[0].holds) == ["p12", "p14"]
    done = run_import(synced(is_mirror=True, frames="p11r1p15r3"))
    assert "has no hold opposite p15" in done.err


def test_a_rule_in_a_climbs_flag_or_description_is_told(run_import):
    assert run_import(synced(is_nomatch=1)).walls[0].route.no_matching
    assert "says 'no matching'" in run_import(synced(description="Fun. No matching!")).err


def test_another_boards_placements_are_refused(run_import, tmp_path):
    assert "it is for layout 10" in run_import(synced(layout_id=10)).err
    (table := tmp_path / "kilter.csv").write_text("id,x,y,default_role_id\n1,8,40,13\n2,8,99,13")
    assert "the placements are Kilter" in run_import("p1r5p2r7", "--placements", table).err


def test_a_user_can_say_what_a_role_means(run_import, placements):
    [wall] = run_import(f"{FRAMES}p3r77", *placements, "--value", "role:77=feet").walls
    assert wall.holds["p3"].feet_only


def test_placements_in_other_units_give_the_same_wall(run_import, placements, tmp_path):
    rows = "".join(f"{n};{h};{x * 2.54};{y * 25.4}\n" for n, h, x, y in HOLES)
    (metric := tmp_path / "metric.csv").write_text(f"Placement;Name;x (cm);y_mm\n{rows}", "utf-8")
    assert run_import(FRAMES, "--placements", metric).walls == run_import(FRAMES, *placements).walls


def test_a_databases_numbers_may_be_text(run_import):
    tables = {
        "holes": [{"id": "1", "x": "40", "y": "40"}, {"id": "2", "x": "48", "y": "120"}],
        "placements": [{"id": "1", "hole_id": "1"}, {"id": "2", "hole_id": "2"}],
        "climbs": [{"uuid": "a", "frames": "p1r91p2r92"}],
        "placement_roles": [{"id": "91", "name": "start"}, {"id": "92", "name": "finish"}],
        "climb_stats": [{"climb_uuid": "a", "angle": "30", "display_difficulty": "20.2"}],
    }
    [wall] = run_import(json.dumps(tables).encode(), "--angle", 30).walls
    assert (wall.grade, wall.route.finish) == ("6C", ("p2",))


def test_an_ignored_role_leaves_its_placements_out(run_import, placements):
    [wall] = run_import(f"{FRAMES}p3r77", *placements, "--value", "role:77=ignore").walls
    assert "p3" not in wall.holds


def test_a_hole_in_column_k_is_not_on_the_kickboard(run_import, tmp_path):
    (table := tmp_path / "grid.csv").write_text("id,name,x (in),y (in)\n1,A5,0,40\n2,K18,80,144")
    [wall] = run_import("p1r12p2r14", "--placements", table).walls
    assert [(panel.id, panel.size) for panel in wall.panels] == [("board", (2.2352, 2.8448))]


def test_nothing_is_written_below_the_ground_on_a_steep_board_with_no_kickboard(
    run_import, tmp_path
):
    (table := tmp_path / "bare.csv").write_text("id,x,y\n1,20,4\n2,20,40\n3,20,140")
    climbs = b"name,frames\nLow foot,p1r15p2r12p3r14\nSmear,p2r12p3r14"
    done = run_import(climbs, "--placements", table, "--angle", 75)
    assert [wall.name for wall in done.walls] == ["Smear"]
    assert done.result["skipped"][0]["cause"] == "at 75° its hold p1 is below the ground"
