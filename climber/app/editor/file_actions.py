"""Opening, saving, reloading and leaving a wall, with the dialogs that each may need."""

import os
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import NamedTuple

from climber.app.background import in_background
from climber.app.editor.cards.dialog import Answers, Dialog
from climber.base.errors import InputError
from climber.editor import route
from climber.editor.document import Document
from climber.editor.opening import locate, open_document, recover
from climber.editor.storage import ChangedOnDiskError, user_walls_folder
from climber.wall.catalog import split_problem

WATCH_SECONDS = 1.0  # between looks at the file, for changes by another program


class _Opened(NamedTuple):
    document: Document
    complaints: list[str]


class FileActions:
    """Owns the open document. That is None while a file is read, as rock takes seconds.

    ``show_message`` puts a line in the editor's advice, and ``warn`` shows a notice over the
    window.
    """

    def __init__(
        self,
        wall: str | Path | None,
        show_message: Callable[[str], None],
        warn: Callable[[str], None],
        encoding: str | None = None,
        force: bool = False,
    ) -> None:
        self.document: Document | None = None
        self.dialog: Dialog | None = None
        self.reloaded = False  # the document is a newer version of the last one
        self.problem = ""  # that was asked for, as in FILE#NAME
        self._show_message = show_message
        self._warn = warn
        self._encoding = encoding  # of a file that is not Unicode
        self._force = force  # save over another program's changes without asking
        self._opening: Future[_Opened] | None = None
        self._watched = time.monotonic()
        self._unreadable = ""
        if wall is not None:
            file, self.problem = split_problem(wall)
            wall = os.fspath(file) if self.problem else wall
        self._open(wall, recovering=True)

    def update(self) -> None:
        """Call it every frame. Raises an ``InputError`` if there is no wall to edit."""
        if self._opening and self._opening.done():
            opening = self._opening
            self._opening = None
            self._finish_opening(opening)
        elif (
            self.document and not self._opening and time.monotonic() > self._watched + WATCH_SECONDS
        ):
            self._watched = time.monotonic()
            self._reload_if_changed(self.document)

    def answer(self, answer: str) -> None:
        """Close the dialog, and do what one of its answers stands for."""
        dialog = self.dialog
        self.dialog = None
        if dialog and answer in dialog.answers:
            dialog.answers[answer]()

    def save(self, then: Callable[[], None] = lambda: None) -> None:
        """Save, and call ``then`` if that succeeds."""
        if document := self.document:
            self._write(document, partial(document.save, overwrite=self._force), then)

    def new(self) -> None:
        self.leave(partial(self._open, None))

    def leave(self, then: Callable[[], None]) -> None:
        """Call ``then`` once any unsaved work has been saved or discarded."""
        if (document := self.document) is None or not document.dirty:
            then()
            return

        def discard() -> None:
            document.close(discard=True)
            then()

        answers: Answers = {
            "Save": partial(self.save, then),
            "Discard": discard,
            "Go on editing": _nothing,
        }
        self.dialog = Dialog("Save your changes?", f'"{document.wall.name}" has changed.', answers)

    def close(self) -> None:
        if self.document:
            self.document.close()
        if self._opening:
            self._opening.add_done_callback(_drop)

    def _open(
        self, wall: str | Path | None, *, recovering: bool = False, reloading: bool = False
    ) -> None:
        def read() -> _Opened:
            path = None if wall is None else locate(wall)
            found, complaints = recover(path) if recovering else (None, [])
            return _Opened(found or open_document(path, self._encoding), complaints)

        if self.document and not reloading:
            self.document.close()
            self.document = None
        self._asked = wall
        self.reloaded = reloading
        self._opening = in_background(read)

    def _finish_opening(self, opening: Future[_Opened]) -> None:
        try:
            document, complaints = opening.result()
        except InputError as error:
            if self.document is None:
                raise
            self._warn(f"The file has changed on disk, and cannot be read. {error}")
            return
        if self.document and self.document.dirty:  # edited while the file was being read again
            return
        self.document = document
        self._unreadable = ""
        for complaint in complaints:
            self._warn(complaint)
        if document.dirty:
            self._offer_draft(document)

    def _offer_draft(self, document: Document) -> None:
        """Ask what to do with unsaved work that has been recovered."""

        def discard() -> None:
            document.close(discard=True)
            self._open(self._asked, recovering=True)

        later = "Open the saved one" if self._asked else "Start a new wall"
        answers: Answers = {
            "Carry on": _nothing,
            later: partial(self._open, self._asked),
            "Discard": discard,
        }
        text = f'"{document.wall.name}" had changes that were not saved. They were kept for you.'
        self.dialog = Dialog("Welcome back", text, answers, escape="Carry on")

    def _reload_if_changed(self, document: Document) -> None:
        """Read the file again if another program has changed it, unless work would be lost."""
        if document.file and not document.dirty and not self.dialog:
            now = document.file.from_disk(document.file.path)
            if now.digest not in ("", document.file.digest, self._unreadable):
                self._unreadable = now.digest  # so that a bad file is not tried again
                self._open(now.path, reloading=True)

    def _write(
        self, document: Document, write: Callable[[], Path], then: Callable[[], None]
    ) -> None:
        before = document.file and document.file.path
        try:
            path = write()
        except ChangedOnDiskError:
            answers: Answers = {
                "Keep both": partial(self._write, document, document.save_copy, then),
                "Overwrite it": partial(
                    self._write, document, partial(document.save, overwrite=True), then
                ),
                "Go on editing": _nothing,
            }
            text = f"Another program has written {before} since it was opened here."
            self.dialog = Dialog("The file has changed", text, answers)
            return
        except InputError as error:
            self.dialog = Dialog("It could not be saved", str(error), {"Go on editing": _nothing})
            return
        listed = path.is_relative_to(user_walls_folder())
        where = f"Saved {path.name}{' among your own walls' * listed}."
        is_unfinished = bool(route.next_step_hint(document.wall)) and not document.wall.problems
        self._show_message(where + " It cannot be climbed yet." * is_unfinished)
        if path != before:
            self._warn(f"Saved as {path}")
        then()


def _drop(opening: Future[_Opened]) -> None:
    if opening.exception() is None:
        opening.result().document.close()


def _nothing() -> None:
    pass
