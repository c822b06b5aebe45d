"""Chooses which of the HUD's panels a climb shows, and what they say."""

import math

from climber.app.hud.gauges import BRIEF_BARS, Gauges
from climber.app.hud.move_list import moves_at_hand, prompt
from climber.app.hud.panels import HudPanels
from climber.app.hud.rope_status import status_rows
from climber.app.play.controls.input_state import InputState
from climber.app.play.session import PlaySession
from climber.app.shell import Shell
from climber.app.ui.scores import time_text
from climber.base.terms import CARRIED
from climber.sim.settings import Settings


class PlayHud:
    """Figures and settings are hidden until they are asked for, or a setting is changed."""

    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._labels = shell.labels
        self._panels = HudPanels(shell.sketch, self._labels)
        self.gauges = Gauges(shell.sketch)
        self._menu_corner = (math.inf, math.inf)
        self._settings = Settings()  # as last compared with the defaults
        self._settings_changed = False
        self.advice = ""  # as last shown
        self.causes: list[str] = []  # of a fall, or of the latest slips, as last shown

    def is_on_menu_button(self, x: float, y: float) -> bool:
        """Whether a place in the mouse's units is on the button that pauses."""
        units = self._shell.units
        return x * units > self._menu_corner[0] and y * units > self._menu_corner[1]

    def draw(self, session: PlaySession, input: InputState, seconds: float) -> None:
        shell = self._shell
        if shell.labels is not self._labels:
            self._labels = session.messages.labels = shell.labels
            self._panels = HudPanels(shell.sketch, self._labels)
        if shell.settings is not self._settings:
            self._settings = shell.settings
            self._settings_changed = shell.settings != session.attempt.standard
        panels = self._panels
        attempt = session.attempt
        frame = attempt.frame
        wall = attempt.wall
        camera = session.view.camera
        aiming = session.commands.climbing.aiming
        self._draw_heading(session)
        self._menu_corner = panels.menu_button()
        if not camera.on_foot or frame.state not in (*CARRIED, "ragdoll"):
            if shell.options.figures:
                self.gauges.draw(frame, shell.settings, seconds)
            elif bars := session.lesson.lesson.bars if session.lesson else BRIEF_BARS:
                self.gauges.draw_brief(frame, shell.settings, seconds, aiming, bars)
        practice = session.practice or bool(attempt.aids)
        moves = moves_at_hand(frame, course=wall.is_course, practice=practice)
        if session.lesson:
            moves = moves[-2:]  # only restart and help, so that the lesson does the teaching
        panels.moves(moves)
        shows_settings = shell.options.figures or self._settings_changed
        if shows_settings and camera.on_foot:
            panels.foot_settings(shell.settings, first_person=camera.first_person)
        elif shows_settings:
            assisted = frame.assisted if attempt.scripted else session.assisted
            panels.settings(shell.settings, assisted=assisted)
        if not camera.on_foot and shell.using_pad:
            panels.crosshair(*(shell.units * each for each in input.mouse))
        elif not camera.on_foot and not shell.options.one_button:
            panels.buttons(aiming, len(moves), feet=input.feet)
        if wall.wind:
            panels.wind(wall.wind, frame, session.view.camera_view, low=shows_settings)
        if rows := status_rows(frame, wall):
            panels.status(rows, len(moves))
        move = None if attempt.scripted else prompt(frame, wall)
        session.view.covered = [panels.prompt(*move)] if move else []
        self.advice = _advice(session)
        falling = frame.state in ("ragdoll", "fall") or frame.outcome == "fell"
        cause = session.fall_cause.lines if falling else []
        self.causes = cause or session.messages.slips
        panels.messages(self.causes, self.advice)

    def _draw_heading(self, session: PlaySession) -> None:
        attempt = session.attempt
        if tracker := session.lesson:
            text = tracker.text(self._shell.options.dyno_assist).format_map(self._labels)
            steps = len(tracker.lesson.steps)
            self._panels.lesson(session.entry.title, steps, tracker.index, text)
            return
        seconds, joules = attempt.score
        best = session.bests.seconds
        grade = attempt.wall.grade and f"Grade {attempt.wall.grade}"
        under = [f"Best {time_text(best)}" if best else grade]
        if attempt.aids:
            under.append(", ".join(attempt.aids).capitalize() + ", so no medal")
        self._panels.title(attempt.wall.name, seconds, session.messages.description, under=under)
        self._panels.joules(joules)


def _advice(session: PlaySession) -> str:
    """The line at the bottom of the screen: the most urgent of all that there is to say."""
    solver = session.solver_help
    if solver.request:
        goal = "the next move" if solver.request == "hint" else "a way to the top"
        return f"Looking for {goal}: {solver.seconds_waited:.0f} s. Move to call it off."
    if session.attempt.scripted and not session.attempt.ending:
        return "The climber is finishing alone. Move to take over."
    if session.messages.notice:
        return session.messages.notice
    if solver.hints:
        return " ".join(f"{hint.words.rstrip('.')}." for hint in solver.hints)
    if session.lesson:
        return ""
    return session.messages.line or ("The clock waits for your move." if session.waiting else "")
