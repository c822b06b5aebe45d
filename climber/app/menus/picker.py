"""The level picker: shelves of cards, which may hold thousands."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial

from pyglet.window import key

from climber.app import entries
from climber.app.background import in_background
from climber.app.entries import WallEntry
from climber.app.menus.level import LevelPage
from climber.app.menus.navigator import Navigator
from climber.app.menus.page import SHEET_WIDTH, MenuPage
from climber.app.menus.previews import Previews, WallFacts
from climber.app.shell import Shell
from climber.app.ui.buttons import TILE
from climber.app.ui.drawing import medal
from climber.app.ui.layout import Box
from climber.app.ui.scores import joules_text, time_text
from climber.app.ui.text import clipped, paragraph
from climber.app.ui.widget import Widget
from climber.render.gl.sketch import NORMAL, SMALL, Sketch
from climber.render.materials.palette import BAD, GOOD, INK, MUTED, UNSPENT, WARNING, WHITE, Colour

SHELVES = ("Lessons", "Levels", "Daily", "My walls", "Friends")
COLUMNS, GAP = 4, 10
CARD = ((SHEET_WIDTH - GAP * (COLUMNS - 1)) / COLUMNS, 180.0)  # units, as is every length here
PICTURE_HEIGHT = 126
ABOVE, BELOW = 80, 76  # the cards
LONGEST_QUERY = 40


def _draw_badge(sketch: Sketch, text: str, x: float, y: float, align: int, colour: Colour) -> None:
    """A word on a dark patch. ``align`` is 0 if ``x`` is its left, and 1 if it is its right."""
    width = sketch.text_width(text, SMALL) + 14
    sketch.box(x - align * width, y, width, 22, INK, 0.9, 6)
    sketch.text(text, x - align * width + 7, y + 6, SMALL, colour)


class LevelPicker(MenuPage):
    """Shows one shelf of walls as a grid of cards. Typing filters it."""

    def __init__(self, shell: Shell, navigator: Navigator, shelf: str, query: str) -> None:
        super().__init__(shell)
        self._navigator = navigator
        self.previews = Previews(shell.saves.cache / "pictures")
        self._scrolled = 0.0
        self._all: list[WallEntry] = []
        self.shown: list[WallEntry] = []  # those of them that match the query
        self._listing: Future[list[WallEntry]] | None = None
        self._open_shelf(shelf)
        self._search(query)

    @property
    def listing(self) -> bool:
        """Whether the shelf is still being read."""
        return self._listing is not None

    def resume(self) -> None:
        if self.shelf in ("My walls", "Friends"):
            self._read_shelf()

    def close(self) -> None:
        self.previews.close()

    def widgets(self) -> list[Widget]:
        top = self.shell.sketch.height
        left = self.left
        cards = []
        for index in self._in_sight:
            row, place = divmod(index - self._first_row * COLUMNS, COLUMNS)
            y = top - ABOVE - row * (CARD[1] + GAP) - CARD[1]
            entry = self.shown[index]
            box = Box(left + place * (CARD[0] + GAP), y, *CARD)
            facts = self.previews.facts.get(entry, WallFacts())
            tip = facts.fault or facts.description
            paint = partial(self._draw_card, entry)
            choose = partial(self._choose, entry)
            cards.append(Widget(f"#{index}", box, choose, value=entry.title, tip=tip, paint=paint))
        tabs = [
            Widget(
                name,
                Box(left + 118 * n, top - 64, 112, 40),
                partial(self._open_shelf, name),
                selected=name == self.shelf,
            )
            for n, name in enumerate(SHELVES)
        ]
        turns = [
            Widget(
                name,
                Box(left + SHEET_WIDTH - 70 - 76 * (way < 0), 26, 70, 32),
                partial(self._scroll, way * self._rows),
            )
            for name, way in (("Up", -1), ("Down", 1))
            if self._last_row
        ]
        tabs.sort(key=lambda tab: not tab.selected)  # it has the focus on an empty shelf
        return [*cards, *tabs, self.back_button(), *turns]

    def paint(self, seconds: float) -> None:
        if self._listing and self._listing.done():
            self._all = self._listing.result()
            self._listing = None
            self._filter()
        self._scroll(0)
        self.previews.want([self.shown[index] for index in self._in_sight])
        sketch = self.shell.sketch
        left = self.left
        right = self.left + SHEET_WIDTH
        super().paint(seconds)
        tip = self.focused(self.widgets()).tip
        paragraph(sketch, tip, left + 156, 62, SHEET_WIDTH - 316, SMALL, MUTED, 2)
        sketch.box(right - 262, sketch.height - 64, 262, 40, INK, 1.0, 8)
        count = f"{len(self.shown):,}"
        room = 226 - sketch.text_width(count, SMALL)
        text = clipped(sketch, f"{self.query}_" if self.query else "Type to search", NORMAL, room)
        sketch.text(text, right - 250, sketch.height - 50, NORMAL, WHITE if self.query else UNSPENT)
        sketch.text(count, right - 12, sketch.height - 49, SMALL, MUTED, 1)
        if not self.shown:
            paragraph(
                sketch, self._why_empty(), left, sketch.height - 120, SHEET_WIDTH, colour=MUTED
            )
        if self._last_row:
            track = self._rows * (CARD[1] + GAP) - GAP
            thumb = max(track * self._rows / (self._last_row + self._rows), 16)
            down = (track - thumb) * self._first_row / self._last_row
            sketch.box(right + 8, sketch.height - ABOVE - track, 5, track, TILE, 1.0, 2)
            sketch.box(right + 8, sketch.height - ABOVE - down - thumb, 5, thumb, MUTED, 1.0, 2)

    def move(self, right: int, up: int) -> None:
        name = self.focused(self.widgets()).name
        if name.startswith("#"):
            index = int(name[1:])
            last = len(self.shown) - 1
            goal = index + right - up * COLUMNS
            if goal >= 0 and goal // COLUMNS <= last // COLUMNS:
                self._focus_card(min(goal, last))
                self.shell.speaker.cue("move")
                return
        super().move(right, up)

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        if symbol == key.TAB:
            self._change_shelf(-1 if modifiers & key.MOD_SHIFT else 1)
        elif symbol in (key.PAGEUP, key.PAGEDOWN):
            self._scroll(self._rows * (1 if symbol == key.PAGEDOWN else -1))
        elif symbol in (key.HOME, key.END) and self.shown:
            self._focus_card(0 if symbol == key.HOME else len(self.shown) - 1)
        elif symbol == key.ESCAPE and self.query:
            self._search("")
        else:
            super().on_key_press(symbol, modifiers)

    def on_text(self, text: str) -> None:
        if text.isprintable():
            self._search((self.query + text).lstrip()[:LONGEST_QUERY])

    def on_text_motion(self, motion: int) -> None:
        if motion == key.MOTION_BACKSPACE and self.query:
            self._search(self.query[:-1])

    def on_pad_press(self, button: str) -> None:
        if button.endswith("shoulder"):
            self._change_shelf(1 if button.startswith("right") else -1)
        elif button.endswith("trigger"):
            self._scroll(self._rows * (1 if button.startswith("right") else -1))
        else:
            super().on_pad_press(button)

    def on_mouse_scroll(self, x: float, y: float, scroll_x: float, scroll_y: float) -> None:
        self._scrolled -= scroll_y  # a trackpad reports parts of a notch
        self._scroll(int(self._scrolled))
        self._scrolled -= int(self._scrolled)

    @property
    def _rows(self) -> int:
        return max(int((self.shell.sketch.height - ABOVE - BELOW + GAP) // (CARD[1] + GAP)), 1)

    @property
    def _last_row(self) -> int:
        """The highest value that ``_first_row`` can scroll to."""
        return max((len(self.shown) - 1) // COLUMNS + 1 - self._rows, 0)

    @property
    def _in_sight(self) -> range:
        first = self._first_row * COLUMNS
        return range(len(self.shown))[first : first + self._rows * COLUMNS]

    def _open_shelf(self, shelf: str) -> None:
        self.shelf = shelf
        self.focus = "#0"
        self._all = []
        self._search("")
        self._read_shelf()

    def _change_shelf(self, way: int) -> None:
        self._open_shelf(SHELVES[(SHELVES.index(self.shelf) + way) % len(SHELVES)])

    def _read_shelf(self) -> None:
        saves = self.shell.saves
        readers: dict[str, Callable[[], Sequence[WallEntry]]] = {
            "Lessons": entries.lessons,
            "Levels": entries.levels,
            "Daily": entries.dailies,
            "My walls": partial(entries.user_walls_folder, saves.walls),
            "Friends": partial(entries.friends, saves.friends),
        }
        read = readers[self.shelf]
        self._listing = in_background(lambda: list(read()))

    def _search(self, query: str) -> None:
        self.query = query
        self._first_row = 0
        self.focus = "#0"
        self._filter()

    def _filter(self) -> None:
        self.shown = entries.matching(self._all, self.query)

    def _scroll(self, rows: int) -> None:
        self._first_row = min(max(self._first_row + rows, 0), self._last_row)

    def _focus_card(self, index: int) -> None:
        row = index // COLUMNS
        self.focus = f"#{index}"
        self._first_row = min(max(self._first_row, row - self._rows + 1), row)

    def _choose(self, entry: WallEntry) -> None:
        if entry.lesson:
            self._navigator.play(entries.lessons(), entry)
        else:
            onward = self.shown if len(self.shown) > 1 else self._all
            self.shell.push(LevelPage(self.shell, self._navigator, onward, entry, self.previews))

    def _why_empty(self) -> str:
        saves = self.shell.saves
        if self._listing:
            return "Reading..."
        if self.query:
            return "Nothing here has that name, grade or folder."
        if self.shelf == "Friends":
            return (
                f"To race a friend, drop their replay on this window, or put it in {saves.friends} "
                f"to list it here. Your best runs, to send, are in {saves.folder / 'best'}"
            )
        return (
            "Walls that you save in the editor appear here. So do the board problems and the codes "
            "that you bring in under Projects, on the title screen."
        )

    def _draw_card(self, entry: WallEntry, box: Box, focused: bool) -> None:
        sketch = self.shell.sketch
        progress = self.shell.saves.progress
        x, y, width, height = box
        facts = self.previews.facts.get(entry, WallFacts())
        bests = progress.of(facts.key)
        log = self.shell.saves.log_of(facts.key)
        under = y + height - PICTURE_HEIGHT - 6
        if focused:
            sketch.box(x - 3, y - 3, width + 6, height + 6, WARNING, 1.0, 11)
        sketch.box(*box, TILE, 1.0, 8)
        self.previews.draw(sketch, entry, Box(x + 6, under, width - 12, PICTURE_HEIGHT))
        if grade := clipped(sketch, entry.grade, SMALL, 80):
            _draw_badge(sketch, grade, x + 10, y + height - 32, 0, WHITE)
        if log.tick:
            _draw_badge(sketch, log.tick.capitalize(), x + width - 10, y + height - 32, 1, GOOD)
        room = width - 20
        if entry.level and bests.seconds is not None and bests.joules is not None:
            room -= 52
            for place, kind in enumerate(entry.level.medals(bests.seconds, bests.joules)):
                medal(sketch, x + width - 46 + 26 * place, y + 24, kind)
        line = entry.caption
        colour = MUTED
        if facts.fault:
            line = "Cannot be climbed"
            colour = BAD
        elif bests.seconds is not None and bests.joules is not None:
            line = f"{time_text(bests.seconds)}, {joules_text(bests.joules)}"
            colour = GOOD
        elif bests.tops:
            line = "Topped with help"
        elif log.tries:
            line = f"Project: {log.tries:,} {'try' if log.tries == 1 else 'tries'}"
        elif entry.lesson and entry.lesson.name in progress.lessons:
            line = "Done"
            colour = GOOD
        sketch.text(clipped(sketch, entry.title, NORMAL, room), x + 10, y + 27, NORMAL)
        sketch.text(clipped(sketch, line, SMALL, room), x + 10, y + 9, SMALL, colour)
