import dataclasses
import math
import pickle

import numpy as np
import pytest

from climber import InputError, Settings
from climber.energy.laws import known_laws
from climber.lab.axes import value_text
from climber.sim.setting_groups.body import BodySettings
from climber.sim.setting_groups.drive import DriveSettings, KeyjointSettings
from samples import ROOT, SAVED_AS, SETTINGS

SAMPLE = Settings(
    drive=DriveSettings(
        law="reset",
        budget=20.5,
        cancel_share=0.3,
        coupling=0.75,
        left_shoulder=KeyjointSettings(budget=4, cancel_share=0.5),
    ),
    body=BodySettings(height=1.8, mass=64.5),
    seed=7,
)


@pytest.mark.parametrize("value", [5, 5.0, "5", " 5e0 ", np.float32(5), np.int64(5)])
def test_an_override_takes_a_value_or_its_text_and_changes_nothing_else(value):
    changed = Settings().override({" Drive.Left-Hip.budget": value})
    assert changed.flat() == Settings().flat() | {"drive.left_hip.budget": 5.0}
    assert type(changed.drive.left_hip.budget) is float


@pytest.mark.parametrize("law", known_laws())
def test_every_law_can_be_chosen_in_any_case(law):
    assert Settings().override({"drive.law": law.upper()}).drive.law == law


def test_settings_survive_being_flattened_or_pickled():
    assert Settings().override(SAMPLE.flat()) == SAMPLE
    assert pickle.loads(pickle.dumps(SAMPLE)) == SAMPLE


def test_the_preset_is_500_joules_at_20_percent():
    drive = SAMPLE.with_preset("500J").drive
    assert (drive.law, drive.budget, drive.cancel_share) == ("joule", 500, 0.2)


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("drive.budgit", 1, "did you mean 'drive.budget'"),
        ("mass", 60, "did you mean 'body.mass'"),
        ("drive.law", "jule", "drive.law: unknown law 'jule'; did you mean 'joule'"),
        ("drive.budget", -1, "drive.budget: must be from 0 to 1000000 J"),
        ("drive.budget", "nan", "finite"),
        ("drive.budget", math.inf, "finite"),
        ("drive.budget", "1,5", "plain number"),
        ("drive.budget", None, "must be a number"),
        ("drive.coupling", True, "must be a number"),
        ("drive.right_hip.cancel_share", 20, "drive.right_hip.cancel_share: must be from 0 to 1"),
        ("body.height", 175, "from 1 to 2.2 m"),
        ("body.mass", 14.9, "from 15 to 150 kg"),
        ("seed", 1.5, "whole number"),
    ],
)
def test_a_bad_override_is_refused_with_its_cause(key, value, cause):
    with pytest.raises(InputError, match=cause):
        Settings().override({key: value})


def test_settings_made_in_python_are_checked_too():
    with pytest.raises(InputError, match="budget: must be from"):
        dataclasses.replace(DriveSettings(), budget=-1)
    with pytest.raises(InputError, match="body: must be a BodySettings"):
        Settings(body={"mass": 60})


def test_a_version_1_file_reads_in_full():
    assert Settings().with_config(SETTINGS) == SAMPLE


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_reads_the_same_however_it_was_saved(form, tmp_path):
    path = tmp_path / "settings.toml"
    path.write_bytes(SAVED_AS[form](SETTINGS.read_text("utf-8").upper()))
    assert Settings().with_config(path) == SAMPLE


@pytest.mark.parametrize("text", ["body.mass = 60", '"body.mass" = 60', "body = { mass = 60 }"])
def test_a_file_may_spell_a_key_in_any_of_tomls_ways(text, tmp_path):
    (tmp_path / "s.toml").write_text(text, "utf-8")
    assert Settings().with_config(tmp_path / "s.toml").body.mass == 60


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[drive]\n\nbudgit = 1", "line 3: unknown setting 'drive.budgit'; did you mean"),
        ("seed = 1\nbody.mass = inf", "line 2: body.mass: must be a finite number"),
        ("[drve]\nbudget = 1", "line 2: .*did you mean 'drive.budget'"),
        ("format = 2", "line 1: format: version 2 needs a newer Climber"),
    ],
)
def test_a_fault_in_a_file_is_named_with_its_line(text, message, tmp_path):
    (tmp_path / "s.toml").write_text(text, "utf-8")
    with pytest.raises(InputError, match=f"s.toml, {message}"):
        Settings().with_config(tmp_path / "s.toml")


def test_the_docs_give_every_setting_with_its_default():
    rows = (ROOT / "docs" / "settings.md").read_text(encoding="utf-8").splitlines()
    for key, default in Settings().flat().items():
        if default is not None:
            shown = value_text(default)
            shown = shown if type(default) in (int, float) else f"`{shown}`"
            assert any(row.startswith(f"| `{key}` | {shown} |") for row in rows), key
