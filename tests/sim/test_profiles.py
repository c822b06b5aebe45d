"""A profile fills in only the figures that the user did not give."""

import copy
import itertools
import json
import pickle
from dataclasses import asdict, replace

import pytest

from climber import Recorder, Settings, Simulation, load_replay, load_wall
from climber.body.profiles import FIGURES, PROFILES
from climber.cli.main import main
from climber.lab.scenario import given_changes, make_scenario
from climber.lab.sweeps.file import read_sweep_file, write_sweep_file
from climber.lab.sweeps.plan import Plan
from climber.sim.first_release import FIRST_PROFILES
from climber.sim.replay import container
from climber.sim.setting_groups.body import BodySettings

# The height is the default profile's own, so its value does not show that it was given.
OWN = {"height": 1.75, "mass": 49.0}
CHANGES = {"body.profile": "advanced_female"} | {f"body.{name}": OWN[name] for name in OWN}
OTHERS = {"model": "human", "ape_index": None, "load": 0.0, "missing": ()}
WANTED = {"profile": "advanced_female"} | OTHERS | PROFILES["advanced_female"] | OWN
ORDERS = list(itertools.permutations(CHANGES.items()))


@pytest.mark.parametrize("changes", ORDERS)
def test_the_order_of_overrides_and_files_does_not_matter(changes, tmp_path):
    lines = [f"{key} = {json.dumps(value)}\n" for key, value in changes]
    (tmp_path / "all.toml").write_text("".join(lines), "utf-8")
    by_calls = by_files = Settings()
    for (key, value), line in zip(changes, lines, strict=True):
        (tmp_path / "one.toml").write_text(line, "utf-8")
        by_calls = by_calls.override({key: value})
        by_files = by_files.with_config(tmp_path / "one.toml")
    at_once = Settings().override(dict(changes))
    by_file = Settings().with_config(tmp_path / "all.toml")
    for settings in (by_calls, by_files, at_once, by_file):
        assert asdict(settings.body) == WANTED


def test_a_profile_on_the_command_line_keeps_the_figures_before_it(tmp_path, capsys):
    (tmp_path / "me.toml").write_text("body.height = 1.75")
    options = (
        f"--config {tmp_path / 'me.toml'} --set body.mass=49 --set body.profile=advanced_female"
    )
    main(["run", "ladder", "--seconds", "0", "--json", *options.split()])
    settings = json.loads(capsys.readouterr().out)["settings"]
    assert {name: settings[f"body.{name}"] for name in WANTED} == WANTED | {"missing": []}


@pytest.mark.parametrize("name", PROFILES)
def test_a_body_made_in_python_has_its_profiles_figures(name):
    assert asdict(BodySettings(profile=name)) == {"profile": name} | OTHERS | PROFILES[name]


def test_replacing_fields_tells_given_figures_from_the_last_profiles():
    body = BodySettings()
    assert asdict(BodySettings(profile="advanced_female", **OWN)) == WANTED
    assert asdict(replace(body, profile="advanced_female", **OWN)) == WANTED
    assert asdict(replace(replace(body, **OWN), profile="advanced_female")) == WANTED


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each))])
def test_a_copy_knows_which_figures_were_given(copied):
    body = copied(BodySettings(**OWN))
    assert asdict(replace(body, profile="advanced_female")) == WANTED


def test_one_profile_leaves_nothing_to_the_next():
    settings = Settings(body=BodySettings(**OWN))
    for name in [*PROFILES, "advanced_female"]:
        settings = settings.override({"body.profile": name})
    assert asdict(settings.body) == WANTED


def test_none_hands_a_figure_back_to_the_profile():
    assert Settings().override(CHANGES).override({"body.mass": None}).body.mass == 55


def test_a_motor_preset_keeps_a_number_that_came_before_it():
    settings = Settings().override({"motor.speed": 2.5}).override({"motor.preset": "arcade"})
    arcade = Settings().override({"motor.preset": "arcade"}).motor.parameters
    assert settings.motor.parameters == replace(arcade, speed=2.5) != arcade


def test_a_replay_knows_which_figures_were_given(tmp_path):
    path = tmp_path / "own.replay"
    settings = Settings(body=BodySettings(**OWN))
    with Simulation(load_wall("ladder"), settings) as simulation, Recorder(path) as recorder:
        recorder.start(simulation)
    stored = load_replay(path).takes[0].settings()
    assert stored == settings
    assert asdict(stored.override({"body.profile": "advanced_female"}).body) == WANTED

    lines = [each.record for each in container.records(path.read_bytes())]
    start = next(record for record in lines if record["kind"] == "start")
    del start["given"]
    start["settings"] = dict(sorted(Settings().override(CHANGES).flat().items()))
    path.write_bytes(b"".join(map(container.pack, lines)))
    stored = load_replay(path).takes[0].settings()
    assert asdict(stored.body) == WANTED
    assert stored.body.given == OWN


def bodies_of(arguments):
    axes = arguments["vary"]
    settings = Settings().override(given_changes(arguments["settings"]))
    plan = Plan(
        (make_scenario("ladder", "hold", None, 1),), settings, axes, None, "profiles" in arguments
    )
    rows = [plan.describe(point) for point in plan.points()]
    return plan, [{name: row[f"body.{name}"] for name in FIGURES} for row in rows]


def test_a_sweep_over_profiles_keeps_given_figures_and_so_does_its_file(tmp_path):
    names = ("beginner_male", "elite_female")
    arguments = {"settings": Settings(body=BodySettings(**OWN)), "vary": {"body.profile": names}}
    plan, bodies = bodies_of(arguments)
    assert bodies == [PROFILES[name] | OWN for name in names]
    write_sweep_file(tmp_path / "sweep.toml", plan, "hold", None)
    assert bodies_of(read_sweep_file(tmp_path / "sweep.toml"))[1] == bodies


def test_a_stored_sweep_that_spells_out_the_default_body_still_varies_the_profile(tmp_path):
    spelled = [
        f"body.{k} = {json.dumps(v)}" for k, v in FIRST_PROFILES["intermediate_male"].items()
    ]
    lines = ['walls = ["ladder"]', 'vary.body.profile = ["elite_female"]', "[settings]", *spelled]
    (tmp_path / "sweep.toml").write_text("\n".join([*lines, "[digests]", 'walls = "0"']), "utf-8")
    assert bodies_of(read_sweep_file(tmp_path / "sweep.toml"))[1] == [
        FIRST_PROFILES["elite_female"]
    ]


def test_a_written_sweep_file_that_is_run_with_another_profile_keeps_given_figures(tmp_path):
    plan, _ = bodies_of({"settings": Settings(body=BodySettings(**OWN)), "vary": {"seed": (0,)}})
    write_sweep_file(tmp_path / "sweep.toml", plan, "hold", None)
    arguments = read_sweep_file(tmp_path / "sweep.toml")
    arguments["settings"]["body.profile"] = "elite_female"
    assert bodies_of(arguments)[1] == [PROFILES["elite_female"] | OWN]
