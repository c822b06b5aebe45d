"""Named problems: reading them, choosing one, and writing them back."""

import shutil
from dataclasses import replace

import pytest

from climber import (
    Command,
    InputError,
    Recorder,
    Simulation,
    load_replay,
    load_wall,
    load_whole_wall,
)
from climber.editor.patch import patched
from climber.jobs.fingerprint import fingerprint
from climber.sim.scripts.reader import parse_script
from climber.wall.catalog import script_beside
from climber.wall.format.reader import parse_wall
from climber.wall.format.writer import wall_text
from climber.wall.model import STAND_INS
from climber.wall.parts.routes import Problem, Route
from climber.wall.placed import Placed
from samples import HOME_WALL, WALL, edited

NEW = Problem("New", ("e",), Route({"left_hand": "a"}, ("Top",)), grade="6A")


@pytest.fixture
def whole():
    return load_whole_wall(HOME_WALL)


@pytest.fixture
def garage(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / shutil.copy(HOME_WALL, "garage.toml")


def uses(wall):
    """The ids of the holds for hands, and of those for feet only."""
    holds = wall.holds.values()
    return [{hold.id for hold in holds if hold.feet_only == only} for only in (False, True)]


def test_a_problem_has_only_its_own_holds(whole):
    assert uses(whole.with_problem("Warm-up")) == [{"a", "b", "Top"}, {"c", "d", "e"}]


def test_a_problem_gives_the_wall_its_name_grade_and_route(whole):
    wall = whole.with_problem("warm-UP")
    assert (wall.name, wall.grade, wall.route) == ("Warm-up", "4", whole.problems[0].route)


def test_open_footholds_give_the_feet_every_foothold_and_no_handhold(whole):
    assert uses(whole.with_problem("Project #2")) == [{"b", "side"}, {"c", "d", "f"}]


def test_open_feet_on_all_holds_give_the_hands_no_more():
    whole = parse_wall(edited(HOME_WALL, '"footholds"', '"all"'))
    assert uses(whole.with_problem("Project #2")) == [{"b", "side"}, {*whole.holds} - {"b", "side"}]


def test_one_problem_leads_to_another(whole):
    other = whole.with_problem("Warm-up").with_problem("Project #2")
    assert other == whole.with_problem("Project #2")


def test_a_file_with_no_name_given_is_its_first_problem():
    assert load_wall(HOME_WALL).name == "Warm-up"


def test_a_wall_keeps_its_own_route_when_it_gains_a_problem(tmp_path, sample_wall):
    path = tmp_path / "wall.toml"
    path.write_text(wall_text(replace(sample_wall, problems=(replace(NEW, holds=()),))), "utf-8")
    assert load_wall(path).route == sample_wall.route


@pytest.mark.parametrize("typed", ["garage.toml#Project #2", "./garage.toml# project  #2 "])
def test_a_problem_is_named_after_a_hash_sign(garage, typed):
    assert load_wall(typed).name == "Project #2"


def test_a_folder_may_have_a_hash_sign_in_its_name(garage):
    (garage.parent / "gym #1").mkdir()
    moved = garage.rename(garage.parent / "gym #1" / "garage.toml")
    assert load_wall(f"{moved}#Project #2").name == "Project #2"


def test_a_file_of_that_exact_name_wins_over_a_problem(garage):
    shutil.copy(WALL, "garage.toml#Warm-up")
    assert load_wall("garage.toml#Warm-up").name == "Côte d'essai"


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("garage.toml#Nope", "garage.toml: unknown problem 'Nope'; .* 'Warm-up', 'Project #2'$"),
        ("ladder#Nope", "this wall has no ..problems.."),
        ("./shed.toml#Nope", "shed.toml: cannot read"),
    ],
)
def test_a_name_that_leads_to_no_problem_is_refused(garage, typed, message):
    with pytest.raises(InputError, match=message):
        load_wall(typed)


def test_a_problem_with_no_finish_bars_only_itself(garage):
    garage.write_text(edited(HOME_WALL, 'finish = ["side"]\n', ""))
    assert load_wall("garage.toml#Warm-up").route.finish == ("Top",)
    with pytest.raises(InputError, match="problem 'Project #2' has no finish yet"):
        load_wall("garage.toml#Project #2")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"Project #2"', '"WARM-UP"', "there is already a problem 'Warm-up'"),
        ('name = "Warm-up"\n', "", "problem 1: missing key 'name'"),
        ('["a", "b", "Top"]', '["a", "Tpo"]', "problem 'Warm-up': holds: unknown hold 'Tpo'"),
        ('["c", "d", "e"]', '["c", "a"]', "hold 'a' is in 'holds' too"),
        ('finish = ["Top"]', 'finish = ["e"]', "hold 'e' is for feet only"),
        ('"footholds"', "true", "open_feet: must be one of footholds, all"),
        ("no_matching = true", "footless = true", "the route is footless"),
    ],
)
def test_a_fault_in_a_problem_is_named_with_its_line(old, new, cause):
    with pytest.raises(InputError, match=rf"my\.toml, line \d+: .*{cause}"):
        parse_wall(edited(HOME_WALL, old, new), "my.toml")


def test_a_limb_finds_only_bare_wall_at_a_hold_that_is_off_the_problem(whole):
    placed = Placed.at_rest(whole.with_problem("Warm-up"))
    assert placed.site_near(whole.holds["side"].grip_point, foot=False).kind == "face"


def test_a_script_cannot_reach_for_a_hold_that_is_off_the_problem():
    with pytest.raises(InputError, match="hold 'side' is not part of problem 'Warm-up'"):
        parse_script('{"t": 0, "reach": "left_hand", "hold": "side"}', load_wall(HOME_WALL))


def test_a_command_cannot_reach_for_a_hold_that_is_off_the_problem():
    with Simulation(load_wall(HOME_WALL)) as sim, pytest.raises(InputError, match="not part of"):
        sim.step(Command(reach={"left_hand": "side"}))


def test_a_wall_with_one_more_problem_reads_back_equal(whole):
    wall = replace(whole, problems=(*whole.problems, NEW))
    assert parse_wall(wall_text(wall)) == wall


def test_to_write_one_problem_loses_nothing_of_its_wall(whole):
    assert parse_wall(wall_text(whole.with_problem("Warm-up"))) == whole


def test_a_problem_that_was_changed_apart_from_its_wall_is_not_written(whole):
    with pytest.raises(InputError, match="through its whole wall"):
        wall_text(replace(whole.with_problem("Warm-up"), grade="8A"))


def test_a_problem_is_added_to_a_file_after_all_that_was_written(whole):
    text = patched(whole, wall := replace(whole, problems=(*whole.problems, NEW)))
    assert text.startswith(whole.text)
    assert parse_wall(text) == wall


def test_a_renamed_problem_keeps_its_table_and_its_comments(whole):
    first, second = whole.problems
    text = patched(whole, replace(whole, problems=(replace(first, name="Easy"), second)))
    assert text == whole.text.replace("Warm-up", "Easy")


def test_problems_in_a_new_order_are_saved_in_it(whole):
    wall = replace(whole, problems=(NEW, *reversed(whole.problems)))
    assert parse_wall(patched(whole, wall)) == wall


def test_a_first_problem_raises_a_file_to_format_2(sample_wall):
    text = patched(sample_wall, replace(sample_wall, problems=(replace(NEW, holds=()),)))
    assert text.startswith("format = 2\n")


def test_a_wall_that_needs_nothing_new_is_written_in_format_1(sample_wall):
    assert wall_text(sample_wall).startswith("format = 1\n")


def test_a_problems_digest_outlives_a_new_problem(whole):
    more = replace(whole, problems=(*whole.problems, NEW))
    assert fingerprint(more.with_problem("Warm-up")) == fingerprint(whole.with_problem("Warm-up"))


def test_each_problem_has_its_own_script(garage):
    garage.write_text(edited(HOME_WALL, "Project #2", "Warm up+"))
    scripts = [garage.with_name(f"garage.{stem}.jsonl") for stem in ("warm-up", "warm-up-2")]
    for script in scripts:
        script.touch()
    walls = [load_wall(f"{garage}#{name}") for name in ("Warm-up", "Warm up+")]
    assert list(map(script_beside, walls)) == scripts


def test_a_replay_keeps_the_problem_of_each_take(whole, tmp_path):
    walls = [whole.with_problem(problem.name) for problem in whole.problems]
    with Recorder(tmp_path / "both.replay") as recorder:
        for wall in walls:
            with Simulation(wall) as sim:
                recorder.start(sim)
    assert [take.wall for take in load_replay(tmp_path / "both.replay").takes] == walls


def imported_by_the_first_release(format=1):
    text = edited(WALL, "Every key of the first format.", f"MoonBoard at 40°; {STAND_INS}")
    return parse_wall(text.replace("format = 1", f"format = {format}"))


def test_an_import_of_format_1_says_in_its_description_that_its_holds_are_not_known(sample_wall):
    walls = imported_by_the_first_release(), imported_by_the_first_release(format=2), sample_wall
    assert [wall.holds_known for wall in walls] == [False, True, True]


def test_such_an_import_keeps_the_digest_that_it_had():
    assert fingerprint(imported_by_the_first_release()) == "764f2f9d6a455161"


def test_such_an_import_keeps_its_stand_ins_under_a_new_description():
    wall = imported_by_the_first_release()
    assert not parse_wall(patched(wall, replace(wall, description="Mine."))).holds_known


def test_holds_known_counts_in_any_other_digest(sample_wall):
    assert fingerprint(replace(sample_wall, holds_known=False)) != fingerprint(sample_wall)
