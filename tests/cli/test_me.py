import json

import numpy as np
import pytest
import trials
from scenes import climber, target

from climber import Settings
from climber.body.abilities import BEST_BOULDERS, ability_at, level_with
from climber.body.profiles import BUILDS, PROFILES
from climber.wall.grades import FONT

SIZE = "--height 1.63 --mass 56"


@pytest.fixture
def me(command):
    """The body in the file that the command writes."""

    def me(line, *more):
        status, _, err = command(f"me {line} --out me.toml", *more)
        assert (status, err) == (0, "")
        return Settings().with_config("me.toml").body

    return me


def keywords(body):
    return {f"body__{name}": value for name, value in body.given.items()}


@pytest.mark.parametrize("build", BUILDS)
@pytest.mark.parametrize(("level", "grade"), BEST_BOULDERS.items())
def test_a_profiles_grade_gives_that_profiles_strength_at_ones_own_size(me, level, grade, build):
    body, profile = me(f"{SIZE} --grade {grade} --build {build}"), PROFILES[f"{level}_{build}"]
    assert (body.height, body.mass, body.build) == (1.63, 56, build)
    assert body.profile == f"{level}_{build}"
    assert (body.fingers, body.recovery) == (profile["fingers"], profile["recovery"])
    assert body.muscle / body.span == pytest.approx(profile["muscle"] / profile["span"], abs=2e-3)


@pytest.mark.parametrize("build", BUILDS)
def test_the_fingers_grow_with_every_step_of_the_scale_and_give_that_step_back(build):
    fingers = [ability_at(level, build).fingers for level in range(len(FONT))]
    assert np.diff(fingers).min() > 0
    assert [level_with(each, build) for each in fingers] == pytest.approx(range(len(FONT)))


@pytest.mark.parametrize("ape_index", [-0.05, 0, 0.12])
def test_the_arms_span_the_height_and_the_ape_index(me, ape_index):
    body = me(f"{SIZE} --grade 6C --build female --ape-index {ape_index}")
    frame = climber(target(), **keywords(body)).frame
    shoulders = np.linalg.norm(frame.keyjoints[1] - frame.keyjoints[0])
    assert shoulders + 2 * frame.reach[0] == pytest.approx(1.63 + ape_index, rel=0.04)


@pytest.mark.parametrize("build", BUILDS)
def test_the_simulated_climber_repeats_the_tests(me, build):
    body = me(f"{SIZE} --build {build} --hang-load 28 --longest-hang 50 --pull-up-load 20")
    assert trials.weighted_hang(**keywords(body)) == pytest.approx(84 / 56, rel=0.1)
    assert trials.dead_hang(("edge",), 80, **keywords(body)) == pytest.approx(50, rel=0.1)
    assert trials.weighted_pull_up(**keywords(body)) == pytest.approx(76 / 56, rel=0.1)


def test_one_hang_on_another_edge_is_repeated_too(me):
    body = me(f"{SIZE} --longest-hang 12 --edge 10")
    assert trials.dead_hang(("edge", 0, 0.01), 30, **keywords(body)) == pytest.approx(12, rel=0.1)


def test_a_test_overrides_only_what_it_measures(me):
    by_grade, tested = me(f"{SIZE} --grade 7A"), me(f"{SIZE} --grade 7A --hang-load -5")
    assert tested.fingers < 0.7 * by_grade.fingers
    assert (tested.muscle, tested.recovery) == (by_grade.muscle, by_grade.recovery)


@pytest.mark.parametrize(
    ("flag", "spellings"),
    [
        ("--height", ["1.626", "162.6cm", "1,626 m", "5'4\"", "5\u20194”", "5 ft 4 in", "64IN"]),
        ("--mass", ["56.7", "125lb", "125 lbs", "56,7kg"]),
        ("--ape-index", ["-0.0254", "-2.54cm", "-1in", "−2.54 cm"]),
    ],
)
def test_a_size_may_be_written_in_any_usual_way(me, flag, spellings):
    assert len({me(f"{SIZE} --grade 6C", flag, spelling) for spelling in spellings}) == 1


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (SIZE, "give --grade, --hang-load or --longest-hang"),
        ("--height 163 --mass 56 --grade 6C", "from 1 to 2.2 m, not 163; for cm or in"),
        ("--height 1.63 --mass 9stone --grade 6C", "a number of kg, or of lb"),
        (f"{SIZE} --grade 6C --ape-index 1.03", "from -0.2 to 0.25 m"),
        (f"{SIZE} --grade 5.11", "is not a grade"),
        (f"{SIZE} --hang-load -55", "leaves next to nothing"),
        (f"{SIZE} --hang-load 60 --longest-hang 12", "the two hangs contradict each other"),
        ("--height 1.2 --mass 30 --grade 4 --ape-index 0.25", "no body that can be simulated"),
    ],
)
def test_bad_figures_get_one_line_and_no_file(command, tmp_path, line, words):
    status, _, err = command(f"me {line} --out me.toml")
    assert (status, err.count("\n")) == (2, 1)
    assert words in err
    assert not (tmp_path / "me.toml").exists()


def test_a_file_that_was_edited_is_replaced_only_by_force(command, tmp_path):
    (tmp_path / "me.toml").write_text("body.mass = 60\n", encoding="utf-8")
    assert command(f"me {SIZE} --grade 6C --out me.toml")[0] == 2
    _, out, _ = command(f"me {SIZE} --grade 6C --out me.toml --force --json")
    assert Settings().override(json.loads(out)["settings"]) == Settings().with_config("me.toml")
