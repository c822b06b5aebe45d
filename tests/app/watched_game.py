"""Runs the real game, and answers one line of JSON about it for each line on stdin.

Keys and the mouse reach the game through the X server. The wall ``-`` starts it as with none named.
``pad NAME VALUE`` moves a gamepad's control, and ``drop [PATH]`` drops a file on the window.
``lag SECONDS`` makes every frame that much slower, ``watch [X, Y, Z]`` reports its pixel, and
``picture PATH`` saves the frame.
"""

import json
import os
import select
import sys
import time
from contextlib import nullcontext

import numpy as np
from app.pad import Pad
from PIL import Image

from climber import load_wall
from climber.app.game import open_game
from climber.sim.replay.recorder import Recorder


def describe(shell, frames, watched, texts):
    from climber.app.menus.page import MenuPage
    from climber.app.play.scene import PlayScene

    (width, height), top, units = shell.window.get_size(), shell.top, shell.units
    game = next((scene for scene in reversed(shell.scenes) if isinstance(scene, PlayScene)), None)
    controls = top.widgets() if isinstance(top, MenuPage) else []

    def label(control):
        return control.value if control.name.startswith("#") else control.name

    state = {
        "window": shell.window._window,
        "size": [width, height],
        "frames": frames,
        "clock": time.perf_counter(),
        "loading": game.loading if game else getattr(top, "listing", False),
        "scene": type(top).__name__,
        "controls": {
            label(c): [c.box.middle[0] / units, height - 1 - c.box.middle[1] / units]
            for c in controls
        },
        "values": {label(c): c.value for c in controls},
        "notes": {label(c): c.tip for c in controls},
        "chosen": label(top.focused(controls)) if controls else None,
        "texts": texts,
        "labels": dict(shell.labels),
        "notices": list(shell.notices),
    }
    if hasattr(top, "playhead"):
        state["playhead"] = [top.playhead.tick, top.playhead.last_tick, top.playhead.speed]
        state["shown_holds"] = top.take_view.frame.holds
    if type(top).__name__ == "LookPage":
        state["free_eye"] = top.camera.view(width, height).eye.tolist()
    if game is None or game.session is None:
        return state
    session = game.session
    frame = session.attempt.frame
    wall = session.attempt.wall

    def on_screen(points):
        return (
            session.view.camera_view.project(np.reshape(points, (-1, 3)))[:, :2] * (1, -1)
            + (0, height - 1)
        ).tolist()

    return state | {
        "wall": wall.name,
        "tick": frame.tick,
        "outcome": frame.outcome,
        "state": frame.state,
        "states": session.attempt.states,
        "look": frame.look.tolist(),
        "captured": shell.window.captured,
        "can_pull_on": frame.can_pull_on,
        "holds": frame.holds,
        "aimed_holds": frame.aimed_holds,
        "aiming": session.commands.climbing.aiming,
        "com": frame.com.tolist(),
        "tips": frame.tips.tolist(),
        "tip_pixels": on_screen(frame.tips),
        "watched_pixels": on_screen(watched),
        "hold_kinds": frame.hold_kinds,
        "hooks": frame.hooks,
        "dyno": frame.dyno,
        "twist": frame.twist,
        "hip_twist": frame.hip_twist,
        "chalk": frame.chalk.tolist(),
        "reserves": frame.reserves.tolist(),
        "loads": frame.loads.tolist(),
        "aimed_capacities": frame.aimed_capacities.tolist(),
        "panel_shifts": frame.panel_shifts.tolist(),
        "seen": [f"{event.kind} {event.limb}".strip() for event in session.attempt.history],
        "tags": session.view.tags,
        "label_boxes": session.view.label_boxes,
        "opacity": session.view.opacity,
        "causes": game.hud.causes,
        "dyno_charge": frame.dyno_charge,
        "capacities": frame.capacities.tolist(),
        "slips": session.messages.slips,
        "description": session.messages.description,
        "keyjoints": frame.keyjoints.tolist(),
        "targets": frame.targets.tolist(),
        "reach": frame.reach.tolist(),
        "budget": frame.budget.tolist(),
        "gauges": game.hud.gauges.joules.tolist(),
        "settings": session.attempt.simulation.settings.flat(),
        "pixels": dict(zip(wall.holds, on_screen(session.view.picker.grip_points), strict=True)),
        "eye": session.view.camera_view.eye.tolist(),
        "focus": session.view.camera_view.focus.tolist(),
        "advice": game.hud.advice,
        "paused": state["scene"] == "PauseMenu",
        "step": session.lesson and session.lesson.index,
        "score": session.attempt.score,
        "aids": session.attempt.aids,
        "ghosts": [ghost.name for ghost in session.ghosts.loaded],
        "hints": [[hint.limb, hint.hold] for hint in session.solver_help.hints],
        "thinking": session.solver_help.request,
        "clipped": frame.rope and frame.rope.clipped,
        "cursor": [game.input.state.mouse[0], height - 1 - game.input.state.mouse[1]],
        "figures": shell.options.figures,
        "overlay": game.show_forces,
        "assisted": session.assisted,
    }


def overhear(sketch):
    """A list that gains each text as it is drawn, bar those that are kept from frame to frame."""
    texts, draw = [], sketch.text

    def text(words, *style):
        texts.append(words)
        draw(words, *style)

    sketch.text = text
    return texts


class Watcher:
    """Answers one request after each frame."""

    def __init__(self, shell, answers):
        self.shell, self.answers, self.texts = shell, answers, overhear(shell.sketch)
        self.frames, self.lag, self.watched, self.pad = 0, 0.0, [], None

    def after_frame(self):
        drawn, self.texts[:] = self.texts[:], []
        self.frames += 1
        time.sleep(self.lag)
        if not select.select([sys.stdin], [], [], 0)[0]:
            return
        if not (line := sys.stdin.readline()):
            self.shell.window.on_close()
            return
        request, _, argument = line.strip().partition(" ")
        self.obey(request, argument)
        print(json.dumps(describe(self.shell, self.frames, self.watched, drawn)), file=self.answers)

    def obey(self, request, argument):
        from climber.render.gl.objects import read_pixels

        window = self.shell.window
        if request == "lag":
            self.lag = float(argument)
        elif request == "watch":
            self.watched = json.loads(argument)
        elif request == "minimise":  # as Windows reports it. X11 has no such size.
            window._width = window._height = 0
            window.dispatch_event("on_resize", 0, 0)
        elif request == "drop":
            window.dispatch_event("on_file_drop", 0, 0, argument.split())
        elif request == "pad":
            self.pad = self.pad or Pad(self.shell.gamepad)
            self.pad.move(argument.split()[0], float(argument.split()[1]))
        elif request == "picture":
            Image.fromarray(read_pixels(*window.get_framebuffer_size())).save(argument)


def main():
    answers = os.fdopen(int(sys.argv[2]), "w", buffering=1)
    recording = Recorder(sys.argv[3]) if sys.argv[3:] else nullcontext()
    wall = None if sys.argv[1] == "-" else load_wall(sys.argv[1])
    with recording as recorder, open_game(wall, {}, recorder, "low") as shell:
        shell.run(Watcher(shell, answers).after_frame)


if __name__ == "__main__":
    main()
