import json

import pytest

from climber import Command, InputError, load_script
from climber.sim.scripts.reader import MAX_BYTES, MAX_LINES, parse_script
from samples import SAVED_AS, SCRIPT

SAMPLE = {
    15: Command(shift=(0, 0.1, 0)),
    30: Command(push=(5, 0, 0)),
    45: Command(limp=False),
    60: Command(release=("right_hand",)),
    75: Command(aim={"right_hand": (0, -0.05, 2.05)}),
    120: Command(grab=("right_hand",)),
    150: Command(shift=(0, 0, -0.02)),
    180: Command(reach={"left_hand": "Top"}),
}
REACH = {"reach": "left_hand", "hold": "a"}
AIM = {"aim": "left_hand", "at": [0, 0, 1]}
HEEL = {"reach": "left_foot", "hold": "c", "hook": "heel"}
DYNO = {"dyno": "both", "hold": "top"}


def test_a_version_1_script_reads_in_full(sample_wall):
    script = load_script(SCRIPT, sample_wall)
    assert script.commands == SAMPLE
    assert script.least_ticks == 180


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_script_reads_the_same_however_it_was_saved(form, tmp_path, sample_wall):
    path = tmp_path / "script.jsonl"
    path.write_bytes(SAVED_AS[form](SCRIPT.read_text("utf-8")))
    assert load_script(path, sample_wall).commands == SAMPLE


def test_case_spaces_comments_and_the_order_of_times_change_nothing(sample_wall):
    text = SCRIPT.read_text("utf-8").upper().replace("FALSE", "false").replace('": "', ' ": " ')
    lines = ["# warm up", *reversed(text.splitlines()), "// done"]
    assert parse_script("\n".join(lines), sample_wall).commands == SAMPLE


@pytest.mark.parametrize("form", SAVED_AS)
def test_twists_read_the_same_however_they_were_saved(form, tmp_path, sample_wall):
    path = tmp_path / "script.jsonl"
    path.write_bytes(SAVED_AS[form]('{"t": 0, "Twist": "-60"}\n{"t": 1, "twist": null}\n'))
    twists = [command.twist for command in load_script(path, sample_wall).commands.values()]
    assert twists == [-60, "free"]


def test_a_time_goes_to_the_nearest_tick(sample_wall):
    text = "\n".join(f'{{"t": {tick / 60:.3f}, "limp": true}}' for tick in range(200))
    assert list(parse_script(text, sample_wall).commands) == list(range(200))


@pytest.mark.parametrize(
    ("lines", "merged"),
    [
        ([{"shift": [1, 2]}, {"shift": [1, 0, 3]}], Command(shift=(2, 2, 3))),
        ([{"push": [1, 2, 3]}, {"push": [1, 0, 0]}], Command(push=(2, 2, 3))),
        ([{"limp": True}, {"limp": False}], Command(limp=False)),
        ([{"twist": 60}], Command(twist=60)),
        ([{"twist": None}], Command(twist="free")),
        ([{"twist": 60}, {"twist": 0}], Command(twist=0)),
        ([{"twist": 60}, {"twist": None}], Command(twist="free")),
        ([{"twist": -45}, REACH], Command(twist=-45, reach={"left_hand": "a"})),
        ([REACH, {"release": "left_hand"}], Command(release=("left_hand",))),
        ([REACH, AIM], Command(aim={"left_hand": (0, 0, 1)})),
        ([REACH, REACH | {"hold": "b"}], Command(reach={"left_hand": "b"})),
        ([AIM, {"grab": "left_hand"}], Command(aim={"left_hand": (0, 0, 1)}, grab=("left_hand",))),
        ([{"grab": "left_hand"}, AIM], Command(aim={"left_hand": (0, 0, 1)})),
        ([{"reach": "left_hand", "at": [0, 0, 1]}], Command(reach={"left_hand": (0, 0, 1)})),
        ([HEEL], Command(reach={"left_foot": "c"}, hook={"left_foot": "heel"})),
        ([HEEL, {"reach": "left_foot", "hold": "d"}], Command(reach={"left_foot": "d"})),
        (
            [{"aim": "right_foot", "at": [0, 0, 1], "hook": "Toe"}],
            Command(aim={"right_foot": (0, 0, 1)}, hook={"right_foot": "toe"}),
        ),
        ([DYNO], Command(dyno={"left_hand": "Top", "right_hand": "Top"})),
        (
            [{"dyno": "left_hand", "hold": "a"}, {"dyno": "right_hand", "at": [0, 0, 2]}],
            Command(dyno={"left_hand": "a", "right_hand": (0, 0, 2)}),
        ),
        ([DYNO, REACH], Command(dyno={"right_hand": "Top"}, reach={"left_hand": "a"})),
        ([REACH, {"chalk": "left_hand"}], Command(chalk=("left_hand",))),
        ([{"chalk": "left_hand"}, REACH], Command(reach={"left_hand": "a"})),
        (
            [REACH, {"release": "left_foot"}, {"release": "right_foot"}],
            Command(reach={"left_hand": "a"}, release=("left_foot", "right_foot")),
        ),
    ],
)
def test_lines_on_one_tick_merge_in_order(lines, merged, sample_wall):
    text = "\n".join(json.dumps({"t": 1} | line) for line in lines)
    assert parse_script(text, sample_wall).commands == {60: merged}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"t": 1, "reach": "left_hand", "hold": "Tpo"}', "unknown hold 'Tpo'"),
        ('{"t": 1, "reach": "left_hand", "hold": "undr"}', "did you mean 'under'"),
        ('{"t": 1, "release": "rigth_hand"}', "did you mean 'right_hand'"),
        ('{"t": 1, "shfit": [0, 1]}', "did you mean 'shift'"),
        ('{"t": 1, "reach": "left_hand"}', "missing key 'hold'"),
        ('{"t": 1, "grab": "left_hand", "hold": "a"}', "belongs with 'reach'"),
        ('{"t": 1, "reach": "left_hand", "hold": "a", "at": [0, 0, 1]}', "not both"),
        ('{"t": 1, "reach": "left_hand", "hold": "a", "hook": "heel"}', "only a foot can hook"),
        ('{"t": 1, "reach": "left_foot", "hold": "a", "hook": "knee"}', "unknown hook 'knee'"),
        ('{"t": 1, "dyno": "both", "hold": "a", "hook": "toe"}', "belongs with 'aim' or 'reach'"),
        ('{"t": 1, "dyno": "left_foot", "hold": "a"}', "takes a hand, not a foot"),
        ('{"t": 1, "dyno": "both"}', "missing key 'hold', or 'at'"),
        ('{"t": 1, "chalk": "both"}', "unknown hand 'both'"),
        ('{"t": 1, "twist": 200}', "from -180 to 180"),
        ('{"t": 1, "twist": true}', "twist: must be a"),
        ('{"t": 1, "twist": NaN}', "finite"),
        ('{"limp": true}', "missing key 't'"),
        ('{"t": 1}', "no command"),
        ('{"t": -1, "limp": true}', "from 0 to 3600 s"),
        ('{"t": NaN, "limp": true}', "finite"),
        ('{"t": 1, "push": [1e999, 0, 0]}', "finite"),
        ('{"t": 1, "push": [1e30, 0, 0]}', "from -1000 to 1000"),
        ('{"t": 1, "shift": [1]}', "list of 2 or 3 numbers"),
        ('{"t": 1, "shift": {"x": 0, "y": 1}}', "must be a"),
        ('{"t": 1, "limp": 2}', "true or false"),
        ('{"t": 1, "release": "left_hand", "release": "left_foot"}', "given twice"),
        ('{"format": 2}', "needs a newer Climber"),
        ('[{"t": 1, "limp": true}]', "must be an object"),
        ('{"t": 1,', "not valid JSON"),
        pytest.param("[" * 100_000, "not valid JSON", id="deep"),
    ],
)
def test_a_bad_line_is_named_with_its_number_and_cause(line, cause, sample_wall):
    with pytest.raises(InputError, match=f"^my.jsonl, line 3: .*{cause}"):
        parse_script('{"t": 0, "limp": false}\n\n' + line, sample_wall, "my.jsonl")


def test_pushes_that_add_up_past_the_limit_are_refused_on_reading(sample_wall):
    with pytest.raises(InputError, match=r"line 2: push: .* not 1200"):
        parse_script('{"t": 1, "push": [600, 0, 0]}\n' * 2, sample_wall)


def test_a_script_past_either_limit_is_refused(tmp_path, sample_wall):
    path = tmp_path / "script.jsonl"
    path.write_bytes(b" " * (MAX_BYTES + 1))
    with pytest.raises(InputError, match="the limit for a script is 10 MB"):
        load_script(path, sample_wall)
    with pytest.raises(InputError, match="the limit for a script is 200000 lines"):
        parse_script('{"t": 0, "limp": true}\n' * (MAX_LINES + 1), sample_wall)
