"""Chooses what the HUD shows of a climb."""

from typing import TYPE_CHECKING

from climber.app.hud.gauges import Gauges
from climber.app.hud.move_list import moves_at_hand, prompt
from climber.app.hud.panels import HudPanels
from climber.app.play.view import ClimbView
from climber.base.terms import CARRIED
from climber.sim.settings import Settings

if TYPE_CHECKING:
    from climber.app.play.scene import PlayScene


class PlayHud:
    """Little by default. Figures and settings appear when they are asked for, or changed."""

    def __init__(self, play: "PlayScene") -> None:
        self._play, self._shell = play, play.shell
        self._labels = self._shell.labels
        self._hud, self.gauges = (
            HudPanels(self._shell.sketch, self._labels),
            Gauges(self._shell.sketch),
        )
        self._menu_corner = (float("inf"), float("inf"))
        self._settings, self._tuned = Settings(), False
        self.advice = ""  # as last shown

    def on_menu(self, x: float, y: float) -> bool:
        """Whether the mouse is on the menu's button."""
        units = self._shell.units
        return x * units > self._menu_corner[0] and y * units > self._menu_corner[1]

    def draw(self, stage: ClimbView, seconds: float) -> None:
        play, shell = self._play, self._shell
        if shell.labels is not self._labels:
            self._labels = play.messages.labels = shell.labels
            self._hud = HudPanels(shell.sketch, self._labels)
        if shell.settings is not self._settings:
            self._settings, self._tuned = shell.settings, shell.settings != Settings()
        hud, frame, wall = self._hud, stage.attempt.frame, stage.attempt.wall
        on_foot, aiming, options = stage.camera.on_foot, stage.climbing_input.aiming, shell.options
        self._heading(stage)
        self._menu_corner = hud.menu_button()
        if not on_foot or frame.state not in (*CARRIED, "ragdoll"):
            if options.figures or (play.tutor and play.tutor.lesson.figures):
                self.gauges.draw(frame, shell.settings, seconds)
            else:
                self.gauges.draw_brief(frame, shell.settings, seconds, aiming)
        practice = play.practice or bool(stage.attempt.aids)
        moves = moves_at_hand(frame, course=wall.spawn is not None, practice=practice)
        hud.moves(moves := moves[-2:] if play.tutor else moves)
        if tuning := options.figures or self._tuned:
            if on_foot:
                hud.foot_settings(shell.settings, first_person=play.first_person)
            else:
                hud.settings(shell.settings, assisted=play.assisted)
        if not on_foot and shell.using_pad:
            hud.crosshair(*(shell.units * each for each in play.events.mouse))
        elif not on_foot and not options.one_button:
            hud.buttons(aiming, len(moves), feet=play.events.feet)
        if wall.wind:
            hud.wind(wall.wind, frame, stage.view, low=tuning)
        if not stage.script and (move := prompt(frame)):
            hud.prompt(*move)
        self.advice = self._advice(stage)
        hud.messages(play.messages.slips, self.advice)

    def _heading(self, stage: ClimbView) -> None:
        play, attempt = self._play, stage.attempt
        if tutor := play.tutor:
            text = tutor.step.text.format_map(self._labels) if tutor.step else "Well done."
            self._hud.lesson(play.entry.title, len(tutor.lesson.steps), tutor.index, text)
            return
        seconds, joules = attempt.score
        best = play.record.seconds
        under = [f"Best {best:.1f} s" if best else attempt.wall.grade]
        if attempt.aids:
            under.append(", ".join(attempt.aids).capitalize() + ": no best")
        self._hud.title(attempt.wall.name, seconds, play.messages.description, under=under)
        self._hud.joules(joules)

    def _advice(self, stage: ClimbView) -> str:
        play, guide = self._play, self._play.guide
        if guide.asked:
            goal = "the next move" if guide.asked == "hint" else "a way to the top"
            return f"Looking for {goal}: {guide.thought_for:.0f} s. Move to call it off."
        if guide.script and not stage.attempt.ending:
            return "The climber is finishing alone. Move to take over."
        if play.messages.notice:
            return play.messages.notice
        if guide.hints:
            return " ".join(f"{hint.words.rstrip('.')}." for hint in guide.hints)
        if play.tutor:
            return ""
        return play.messages.line or ("The clock waits for your move." if play.waiting else "")
