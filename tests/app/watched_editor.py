"""Runs the real game as ``watched_game.py`` does, and tells of the editor too."""

from contextlib import contextmanager

import numpy as np
from app import watched_game

from climber.app.game import open_shell
from climber.app.navigation import Navigation

describe_game = watched_game.describe


def describe(shell, frames, watched, texts):
    from climber.app.editor.scene import EditorScene

    state, editor = describe_game(shell, frames, watched, texts), shell.top
    if not isinstance(editor, EditorScene):
        return state
    if editor.loading:
        return state | {"loading": True}
    workspace, height = editor.workspace, state["size"][1]
    wall, check = workspace.controller.wall, workspace.report and workspace.report.check
    match = workspace.photo_match

    def on_screen(places):
        return (np.array(places)[..., :2] / shell.units * (1, -1) + (0, height - 1)).tolist()

    return state | {
        "controls": {each.name: on_screen(each.box.middle) for each in editor.ui.widgets},
        "watched_pixels": on_screen(workspace.view.project(np.reshape(watched, (-1, 3)))),
        "placed": {id: list(hold.at) for id, hold in wall.holds.items()},
        "problem": workspace.controller.problem,
        "photo": match and on_screen([match.box[:2], np.add(match.box[:2], match.box[2:])]),
        "dirty": workspace.controller.document.dirty,
        "settled": workspace.picture.wall is workspace.controller.shown
        and workspace.start is not None,
        "solved": check and check.solution and check.solution.solved,
    }


@contextmanager
def open_editor(wall, changes, recorder, quality):
    with open_shell(changes, recorder, quality) as shell:
        Navigation(shell).open_editor(wall)
        yield shell


if __name__ == "__main__":
    watched_game.describe, watched_game.open_game = describe, open_editor
    watched_game.load_wall = str  # it may be unfinished
    watched_game.main()
