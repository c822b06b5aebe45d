import itertools
import json
import time

import pytest
from PIL import Image

from climber import Command, InputError, Settings, Simulation, load_script, load_wall, run
from climber.base.terms import LIMBS
from climber.cli.main import main
from climber.jobs.background import BackgroundCall
from climber.sim.scripts.reader import parse_script
from climber.solver import solve
from climber.solver.model.sites import HAND, HEEL
from climber.solver.scripts.conversion import lines_of
from climber.solver.search.session import SearchSession
from climber.solver.search.styles import StepStyle
from climber.solver.search.technique import step_foot
from climber.solver.setting.route_setter import set_route
from climber.wall.format.writer import write_wall
from climber.wall.model import Wall
from climber.wall.parts.holds import Hold
from climber.wall.parts.panels import Panel
from climber.wall.parts.routes import Route

START = {"l": (-0.2, 1.7), "r": (0.2, 1.7), "fl": (-0.2, 0.55), "fr": (0.2, 0.55)}


def boulder(overhang=0.0, **more):
    """Jugs for the start, and some more of which the last is the finish."""
    panel = Panel("main", (0.0, 0.0, 0.0), (3.0, 5.5), overhang)
    holds = {name: Hold(name, panel, at, "jug") for name, at in (START | more).items()}
    return Wall(
        "Boulder", (panel,), holds, Route(dict(zip(LIMBS, START, strict=True)), (*more,)[-1:])
    )


def outcome(wall, solution, settings=None):
    with Simulation(wall, settings) as simulation:
        *_, last = run(simulation, parse_script(solution.script, wall))
    return last.outcome


def kinds(solution):
    return {move.kind for move in solution.moves}


def test_the_command_writes_a_script_that_run_tops_and_a_picture(tmp_path, capsys):
    script, picture = tmp_path / "s.jsonl", tmp_path / "p.png"
    assert (
        main(["solve", "hooks", "--script", str(script), "--picture", str(picture), "--json"]) == 0
    )
    result = json.loads(capsys.readouterr().out)
    assert result["solved"]
    assert result["moves"][-1]["hold"] == "top"
    assert result["moves"][-1]["kind"] == "match"
    assert not any(any(c.push) for c in load_script(script, load_wall("hooks")).all_commands())
    assert main(["run", "hooks", "--script", str(script), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["outcome"] == "topped"
    assert len(Image.open(picture).getcolors(1 << 24)) > 1000


def test_a_script_waits_and_also_tops_three_centimetres_shorter_and_taller():
    wall = load_wall("ladder")
    solution = solve(wall)
    lines = lines_of(solution.script)
    assert not any("t" in line for line in lines)
    for before, line in itertools.pairwise(lines):  # no limb sets out before the last has arrived
        assert "wait" in line or not ("reach" in before and "reach" in line)
    for height in (1.72, 1.78):
        assert outcome(wall, solution, Settings().override({"body.height": height})) == "topped"


def test_on_a_wall_that_moves_the_script_keeps_the_clock():
    with Simulation(wall := load_wall("machine")) as simulation:
        *_, start = run(simulation, seconds=0.5)
        hint = solve(wall, start=simulation.snapshot(), first_move=True)
        *_, last = run(simulation, parse_script(hint.script, wall), 3)
    assert lines_of(hint.script)[0]["t"] == start.t
    assert all("t" in line for line in lines_of(hint.script))
    assert last.holds[LIMBS.index(hint.moves[-1].limb)] == hint.moves[-1].hold


def test_it_finishes_a_climb_that_was_begun_with_the_foot_assist():
    with Simulation(wall := boulder(a=(-0.2, 2.1), top=(0.0, 2.5))) as simulation:
        simulation.step(Command(assist=True, reach={"left_hand": "a"}))
        *_, start = run(simulation, seconds=1)
        solution = solve(wall, start=(snapshot := simulation.snapshot()))
        simulation.restore(snapshot)
        frames = list(run(simulation, parse_script(solution.script, wall)))
    assert (frames[1].assisted, frames[-1].outcome) == (False, "topped")
    assert solution.moves[0].t > start.t - 0.01


def test_a_short_and_a_tall_climber_go_different_ways_and_a_seed_repeats():
    wall, ways = load_wall("ladder"), []
    for height in (1.55, 1.55, 1.95):
        solution = solve(
            wall, Settings().override({"body.height": height}), seed=3, other_heights=False
        )
        assert solution.solved
        ways.append((solution.script, [m.hold for m in solution.moves if "hand" in m.limb]))
    assert ways[0] == ways[1]
    assert len(set(ways[0][1])) > len(set(ways[2][1]))


@pytest.mark.parametrize(("seed", "overhang"), [(1, -15), (2, 30)])
def test_a_random_wall_is_topped_from_a_fresh_start(seed, overhang):
    wall = set_route(seed, overhang, 0.3, length=3.6)
    assert outcome(wall, solve(wall, other_heights=False)) == "topped"


def test_rock_with_no_marked_hold_is_topped():
    wall = load_wall("prow")
    solution = solve(wall, other_heights=False)
    assert outcome(wall, solution) == "topped"
    assert all(move.hold is None and "the rock" in move.words for move in solution.moves)


def test_it_jumps_for_a_hold_that_is_out_of_reach():
    solution = solve(wall := boulder(20, top=(0.0, 2.95)), other_heights=False)
    assert "dyno" in kinds(solution)
    assert outcome(wall, solution) == "topped"


def test_it_smears_where_a_slab_has_no_footholds():
    wall = boulder(-25, a=(-0.2, 2.3), b=(0.2, 2.9), top=(0.0, 3.4))
    solution = solve(wall, Settings().override({"body.muscle": 0.8}), other_heights=False)
    assert solution.solved
    assert kinds(solution) & {"smear", "flag"}


def test_a_route_that_ends_on_top_is_mantled():
    solution = solve(load_wall("topout"), other_heights=False)
    assert solution.solved
    assert solution.moves[-1].kind == "mantle"


def test_a_pumped_climber_shakes_out_on_good_holds():
    settings = Settings().override({"body.endurance": 10, "body.recovery": 5})
    wall = boulder(a=(-0.2, 2.3), top=(0.0, 2.9))
    with Simulation(wall, settings) as simulation:
        for forearm in simulation._climber.limbs.state.forearms:
            forearm.reserve = 0.25
        simulation.step()
        tired = simulation.snapshot()
    solution = solve(wall, settings, start=tired)
    assert solution.solved
    assert solution.moves[0].kind == "rest"
    assert solution.frames[-1].reserves.min() > 0.5


def test_a_heel_hook_is_among_the_choices_and_can_be_placed():
    with SearchSession(load_wall("hooks"), Settings(), 60) as session:
        session.survey()
        sites, rollout, on = session.model.sites.each, session.rollout, session.root.on
        numbers = {(site.contact.id, site.use): i for i, site in enumerate(sites)}
        heel, rail = numbers["heel", HEEL], numbers["rail1", HAND]
        assert session.model.choice(1, on[0], rail, on[1], (on[2], heel)).effort < 1.5
        rollout.resume(session.root)
        step_foot(rollout, 3, heel, StepStyle())
        assert (rollout.frame.holds[3], rollout.frame.hooks[3]) == ("heel", "heel")


def test_a_failure_gives_the_high_point_and_the_move(tmp_path, capsys):
    write_wall(boulder(a=(0.0, 2.2), top=(0.0, 5.2)), file := tmp_path / "far.toml")
    (script := tmp_path / "s.jsonl").write_text("mine")
    assert main(["solve", str(file), "--script", str(script), "--json", "--force"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert not result["solved"]
    assert result["high_point"] == pytest.approx(2.2, abs=0.06)
    assert (
        result["stopped_by"]
        == "From the jug 2.2 m up it is 3.00 m to the finishing jug: out of reach."
    )
    assert script.read_text("utf-8") == "mine"


def test_a_hint_goes_on_from_a_hand_in_mid_air_in_another_process():
    with Simulation(wall := load_wall("ladder")) as simulation:
        simulation.step(Command(release=("left_hand",)))
        for _ in range(20):
            simulation.step()
        start = simulation.snapshot()
        job = BackgroundCall(solve, wall, start=start, first_move=True)
        while not job.done:
            time.sleep(0.05)
        hint = job.result()
        assert hint.moves[-1].limb == "left_hand"
        *_, last = run(simulation, parse_script(hint.script, wall), 3)
    assert last.holds[0] == hint.moves[-1].hold


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["solve", "rooftops"], "course on foot"),
        (["solve", "ladder", "--seconds", "-1"], "--seconds"),
        (["solve", "ladder", "--picture", "p.txt"], "must end in .png"),
        (["grade", "ladder", "nowhere.toml"], "nowhere.toml"),
        (["generate", "--grade", "12Z", "--out", "w.toml"], "not a grade"),
        (["generate", "--grade", "9A", "--out", "w.toml"], "up to"),
    ],
)
def test_bad_input_is_named(arguments, cause, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    assert main(arguments) == 2
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_search_stops_at_its_limit_which_must_be_a_number():
    stopped = solve(load_wall("spire"), seconds=0.1)
    assert not stopped.solved
    assert stopped.stopped_by
    with pytest.raises(InputError, match="seconds"):
        solve(load_wall("ladder"), seconds=float("nan"))
