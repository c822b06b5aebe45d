"""Runs the real replay window, and answers about it as watched_game.py does about the game."""

import json
import os
import select
import sys

from PIL import Image

from climber.app.replay.launch import open_viewer
from climber.sim.replay.reader import load_replay


def describe(viewer):
    playhead, take_view = viewer.playhead, viewer.take_view
    return {
        "window": viewer.window._window,
        "size": list(viewer.window.get_size()),
        "loading": False,
        "wall": take_view.wall.name,
        "take": playhead.take,
        "tick": playhead.tick,
        "last_tick": playhead.last_tick,
        "playing": playhead.playing,
        "speed": playhead.speed,
        "com": take_view.frame.com.tolist(),
        "eye": take_view.view.eye.tolist(),
        "tags": take_view.tags,
        "notes": viewer.notes,
        "bar": [end / viewer._units for end in viewer.timeline.ends],
    }


def main():
    answers = os.fdopen(int(sys.argv[2]), "w", buffering=1)
    with open_viewer(load_replay(sys.argv[1])) as viewer:
        from climber.render.gl.objects import read_pixels

        def after_frame():
            if not select.select([sys.stdin], [], [], 0)[0]:
                return
            if not (line := sys.stdin.readline()):
                viewer.window.on_close()
                return
            request, _, argument = line.strip().partition(" ")
            if request == "picture":
                Image.fromarray(read_pixels(*viewer.window.get_framebuffer_size())).save(argument)
            print(json.dumps(describe(viewer)), file=answers)

        viewer.run(after_frame)


if __name__ == "__main__":
    main()
