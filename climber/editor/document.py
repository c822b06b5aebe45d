"""A wall that is being edited, with its undo history and its file."""

import re
from collections import deque
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from climber.base.errors import InputError
from climber.editor import photos, storage, volumes
from climber.editor.drafts import Draft, DraftContents
from climber.editor.parts import new_id
from climber.editor.patch import patched
from climber.editor.storage import ChangedOnDiskError, WallFile
from climber.editor.toml_editor import TomlEditor
from climber.wall.format.reader import parse_wall
from climber.wall.format.writer import wall_text
from climber.wall.model import Wall
from climber.wall.parts.holds import Hold
from climber.wall.parts.panels import Photo, Volume
from climber.wall.parts.routes import Route

MOST_STEPS = 1000  # that can be undone


class _Step(NamedTuple):
    """An entry in the undo or redo history."""

    wall: Wall
    action: str  # the name of the change that leads from or to this wall


class Document:
    """A wall being edited. Each committed change is written to a draft file until it is saved."""

    def __init__(self, base: Wall, file: WallFile | None, recovered: Draft | None = None) -> None:
        self.wall = base  # as shown, including an uncommitted preview
        self.file = file
        # Photos are named from here for as long as it is open, wherever it comes to be saved.
        self.folder = file.path.parent if file else storage.user_walls_folder()
        self.warning = ""  # why the draft could not be written
        self._base = self._committed = base
        self._saved = None if recovered else base
        self._draft = recovered or Draft()
        self._undo_steps: deque[_Step] = deque(maxlen=MOST_STEPS)
        self._redo_steps: list[_Step] = []
        self._merge_action = ""

    @property
    def dirty(self) -> bool:
        """Whether there are unsaved changes."""
        return self._committed is not self._saved and self._committed != self._saved

    @property
    def can_undo(self) -> bool:
        return bool(self._undo_steps)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo_steps)

    @property
    def text(self) -> str:
        """The wall file's text, as saving would write it."""
        return self._text_in(self.file.path.parent if self.file else self.folder)

    def wall_with_text(self) -> Wall:
        """The committed wall with its current file text, which a replay has to store."""
        return replace(self._committed, text=self.text)

    def new_id(self, stem: str) -> str:
        """An unused id. It avoids deleted parts' ids too, so as not to inherit their comments."""
        return new_id(stem, (self._base, self.wall))

    def preview(self, wall: Wall) -> None:
        """Show a change that is still being made, such as a drag, without committing it."""
        self.wall = wall

    def cancel(self) -> None:
        """Drop the previewed change."""
        self.wall = self._committed

    def commit(self, wall: Wall, action: str, *, merge: bool = False) -> None:
        """Make a change, or raise an ``InputError`` if the wall file would not be valid.

        With ``merge``, consecutive changes with the same ``action`` are undone in one step.
        """
        self.cancel()
        if wall == self._committed:
            return
        _check_readable(self._committed, wall)
        if not (merge and action == self._merge_action):
            self._undo_steps.append(_Step(self._committed, action))
        self._redo_steps.clear()
        self._set_committed(wall)
        self._merge_action = action if merge else ""

    def undo(self) -> str:
        """Undo one step, and return its action, or "" if there is none."""
        return self._step_history(self._undo_steps, self._redo_steps)

    def redo(self) -> str:
        """Redo one step, and return its action, or "" if there is none."""
        return self._step_history(self._redo_steps, self._undo_steps)

    def save(self, *, overwrite: bool = False) -> Path:
        """Write the file, and return its path.

        A new, shipped or read-only wall goes to the player's own walls. If another program has
        changed the file, it raises ``ChangedOnDiskError`` unless ``overwrite`` is set.
        """
        if self.file is None or self.file.protected:
            return self.save_copy()
        if self._saved is None and not storage.is_unicode(self.file.path):
            return self.save_copy()  # a draft does not say in which encoding its file was read
        with storage.save_lock():
            if self.file.changed and not overwrite:
                raise ChangedOnDiskError(f"{self.file.path} has changed since it was opened")
            return self._write(self.file.path)

    def save_copy(self) -> Path:
        """Write a new file, which becomes the document's file, and return its path."""
        if self.file is None:
            folder = storage.user_walls_folder()
            name = self._committed.name
        elif self.file.protected:
            text = _with_absolute_mesh_paths(self._base, self.file.path.parent)
            self._base = replace(self._base, text=text)
            folder = storage.user_walls_folder()
            name = self.file.path.stem
        else:
            folder = self.file.path.parent
            name = self.file.path.stem
        with storage.save_lock():
            return self._write(storage.unused_wall_path(folder, name))

    def close(self, *, discard: bool = False) -> None:
        """Release the draft. Unsaved work stays in it for recovery, unless it is discarded."""
        if discard:
            self._draft.discard()
        self._draft.release()

    def _text_in(self, folder: Path) -> str:
        return patched(self._base, photos.for_folder(self._committed, self.folder, folder))

    def _write(self, path: Path) -> Path:
        text = self._text_in(path.parent)
        parse_wall(text, str(path), with_rock=False, unfinished=True)
        self.file = storage.write(path, text)
        self._saved = self._committed
        self._merge_action = ""
        self.warning = ""
        self._draft.discard()
        return path

    def _step_history(
        self, source: deque[_Step] | list[_Step], to: deque[_Step] | list[_Step]
    ) -> str:
        self.cancel()
        if not source:
            return ""
        wall, action = source.pop()
        to.append(_Step(self._committed, action))
        self._set_committed(wall)
        return action

    def _set_committed(self, wall: Wall) -> None:
        self.wall = self._committed = wall
        self._merge_action = self.warning = ""
        if not self.dirty:
            self._draft.discard()
            return
        try:
            self._draft.write(DraftContents(self.text, self.file))
        except InputError as error:
            self.warning = f"Unsaved work would not survive a crash. {error}"


def _check_readable(old: Wall, new: Wall) -> None:
    """Run the changed parts through the wall reader, so that a later save cannot be refused."""
    volumes.check_no_hold_covered(new)
    known = {problem.name: problem for problem in old.problems}
    problems = tuple(problem for problem in new.problems if known.get(problem.name) != problem)
    named = {id for problem in problems for id in problem.named_holds}
    holds = {id: h for id, h in new.holds.items() if id in named or old.holds.get(id) is not h}
    attached: list[Hold | Volume | Photo] = [*holds.values(), *new.volumes, *new.photos]
    used = {part.panel.id for part in attached}
    used.update(id for problem in problems for id in problem.route.feet_on)
    unchanged = set(old.panels)
    points = {limb: place for limb, place in new.route.start.items() if not isinstance(place, str)}
    changed = Wall(
        new.name,
        tuple(panel for panel in new.panels if panel.id in used or panel not in unchanged),
        holds,
        Route(start=points, finish_height=new.route.finish_height),
        new.description,
        spawn=new.spawn,
        goal=new.goal,
        grade=new.grade,
        volumes=new.volumes,
        photos=new.photos,
        problems=problems,
    )
    try:
        parse_wall(wall_text(changed), unfinished=True)
    except InputError as error:
        cause = re.sub(r"^wall(, line \d+)?: ", "", str(error))
        raise InputError(f"{cause[0].upper()}{cause[1:]}.") from None


def _with_absolute_mesh_paths(wall: Wall, folder: Path) -> str:
    """A wall's text with its mesh files' paths made absolute, for saving in another folder."""
    toml = TomlEditor(wall.text)
    for index in range(len(wall.rocks)):
        if scan := toml.get(("meshes", index, "file")):
            toml.set(("meshes", index, "file"), (folder / scan.strip()).as_posix())
    return str(toml)
