"""A pytest plugin that picks the tests to run under Wine, unless others are named."""

import pytest

# The window's tests wait for each other, so they are kept apart.
TESTS = (
    "tests/windows/test_window.py",
    "tests/windows/test_folders.py",
    "tests/test_systems.py",
    "tests/test_writing.py",
    "tests/test_encodings.py",
    "tests/sim/test_engine.py",
    "tests/sim/test_run.py",
    "tests/sim/test_script.py",
    "tests/sim/test_settings.py",
    "tests/sim/test_trace.py",
    "tests/sim/test_replay.py",
    "tests/sim/test_simulation.py::test_a_restored_snapshot_repeats_the_first_run_across_grabs",
    "tests/windows/test_setup.py",
    "tests/wall/test_reader.py",
    "tests/wall/test_catalog.py",
    "tests/wall/test_mesh_formats.py",
    "tests/boards/test_placed_boards.py"
    "::test_a_database_gives_each_climb_at_its_most_climbed_angle",
    "tests/boards/test_tables.py",
    "tests/editor/test_document.py",
    "tests/app/test_saves.py",
    "tests/app/test_two_games.py",
    "tests/cli/test_outputs.py",
    "tests/cli/test_commands.py"
    "::test_run_gives_one_json_object_and_a_row_for_the_start_and_each_tick",
    "tests/cli/test_commands.py::test_a_closed_pipe_ends_the_command_quietly",
    "tests/lab/test_runner.py",
    "tests/lab/test_sweep.py",
    "tests/solver/test_solve.py::test_a_hint_goes_on_from_a_hand_in_mid_air_in_another_process",
    "tests/windows/test_keys.py",
)


def pytest_configure(config: pytest.Config) -> None:
    if config.args_source is not pytest.Config.ArgsSource.ARGS:
        config.args = list(TESTS)
