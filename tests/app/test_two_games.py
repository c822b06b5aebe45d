"""Several games and editors at once, in one user's folder."""

from contextlib import ExitStack
from subprocess import PIPE

import experiments
import pytest

from climber.app.saves.folder import Saves
from climber.base.files import writing
from climber.editor.opening import open_document, recover

ROUNDS = 25
GAME = f"""
import sys
from dataclasses import replace
from climber.app.saves.folder import Saves
from climber.editor.opening import open_document
from climber.base.files.reading import user_folder

me = int(sys.argv[1])
saves = Saves(user_folder(), ["Q", "TAB"], sys.exit)
documents = [open_document() for _ in range({ROUNDS})]
for n, document in enumerate(documents):
    document.commit(replace(document.wall, description=f"{{me}} {{n}}"), "describe")
print(flush=True)
sys.stdin.readline()
for document in documents[1:]:
    document.save()
for n in range({ROUNDS}):
    seconds = 100.0 - n - me / 2
    saves.record_top("shared", "A wall", (seconds, 1.0), str(seconds).encode())
    saves.record_lesson(f"{{me}} {{n}}")
    saves.change_options(**{{("volume", "sensitivity")[me]: 0.5 + n / 100}})
"""


def test_two_processes_lose_no_top_lesson_best_setting_wall_or_draft(tmp_path, monkeypatch):
    monkeypatch.setenv("CLIMBER_HOME", str(tmp_path))
    with ExitStack() as stack:
        started = (experiments.start(tmp_path, "-c", GAME, me, stdin=PIPE) for me in (0, 1))
        games = [stack.enter_context(game) for game in started]
        for game in games:
            game.stdout.readline()
        for game in games:
            print(file=game.stdin, flush=True)
        assert [game.communicate()[1] for game in games] == ["", ""]
    everything = {f"{me} {n}" for me in (0, 1) for n in range(ROUNDS)}
    saves = Saves(tmp_path, [], pytest.fail)
    assert saves.progress.of("shared")[1:3] == (2 * ROUNDS, 75.5)
    assert saves.best_run("shared").read_bytes() == b"75.5"
    assert saves.progress.lessons == everything
    assert (saves.options.volume, saves.options.sensitivity) == (0.74, 0.74)
    drafts = [recover()[0] for _ in games]
    walls = [open_document(path).wall for path in saves.walls.iterdir()]
    assert {wall.description for wall in [*walls, *(each.wall for each in drafts)]} == everything
    for draft in drafts:
        draft.close()


def test_two_games_keep_each_others_keys(tmp_path):
    one, other = (Saves(tmp_path, ["Q", "TAB"], pytest.fail) for _ in range(2))
    one.change_options(keys={"chalk": "Q"})
    other.change_options(keys={"dyno": "TAB"})
    assert other.options.keys == {"chalk": "Q", "dyno": "TAB"}
    one.change_options(keys={})
    assert not Saves(tmp_path, [], pytest.fail).options.keys


def test_a_game_that_is_paused_in_a_save_only_delays_anothers(tmp_path, monkeypatch):
    monkeypatch.setattr(writing, "LOCK_SECONDS", 0.01)
    told = []
    saves = Saves(tmp_path, [], told.append)
    with writing.locked(tmp_path):
        saves.record_lesson("one")
    assert "another game is saving" in told[0]
    saves.record_lesson("two")
    assert Saves(tmp_path, [], pytest.fail).progress.lessons == {"one", "two"}
