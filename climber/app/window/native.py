"""What differs between X11, Windows and macOS. Only this module uses pyglet's private parts.

Each system's window names a typing key after its place, whatever the layout and the modifiers, and
gives the mouse's motion in one unit whether or not a button is down.
"""

import ctypes
import importlib
import sys
from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

import pyglet.window
from pyglet.window import key

Arguments = tuple[Any, ...]

KEY_EVENTS = ("on_key_press", "on_key_release")


def _places(rows: Mapping[int, str]) -> dict[int, int]:
    """pyglet's symbol for each key code, from the US characters on runs of codes."""
    return {code: ord(us) for first, row in rows.items() for code, us in enumerate(row, first)}


# By the PC's scan codes, and by the Mac's virtual key codes. A US keyboard lacks the key "<".
PC_PLACES = _places(
    {2: "1234567890-=", 16: "qwertyuiop[]", 30: "asdfghjkl;'`", 43: "\\zxcvbnm,./", 86: "<"}
)
MAC_PLACES = _places({0: "asdfhgzxcv<bqweryt123465=97-80]ou[ip", 37: "lj'k;\\,/nm.", 50: "`"})


class SystemWindow(pyglet.window.Window):  # type: ignore[misc]  # pyglet picks it at run time
    """What each system's window has to provide."""

    accelerator = "Ctrl"
    event_time = 0.0  # s that the event loop needs after each frame

    def characters(self) -> dict[int, str]:
        """What each typing key gives with no modifier, by the symbol of its place."""
        raise NotImplementedError

    def read_layout(self) -> None:
        """Called when the system announces another layout. A subclass reads ``characters`` here."""

    def corrected(self, event: str, arguments: Arguments) -> Arguments:
        """An event's arguments, with this system's differences taken out."""
        return arguments

    def size_in_points(self) -> tuple[int, int]:
        """The window's size in the unit of the mouse's motion and of ``set_fullscreen``."""
        width, height = self.get_size()
        return width, height

    def forget_keys(self) -> None:
        """Forget the keys that are down, as none will be reported when it comes up."""


class X11Window(SystemWindow):
    FIRST_CODE = 8  # X11's key codes are the scan codes and this much
    FUNCTION_KEYS = range(0xFF00, 0x10000)  # the key symbols that type nothing
    DEAD_KEYS: Mapping[int, str] = dict(enumerate("`\u00b4^~¯˘˙¨˚˝ˇ\u00b8\u02db", start=0xFE50))

    def __init__(self, *arguments: Any, **options: Any) -> None:
        self._to_unicode = ctypes.CDLL("libX11.so.6").KeySymToUcs4
        self._to_unicode.argtypes = [ctypes.c_ulong]
        super().__init__(*arguments, **options)

    def characters(self) -> dict[int, str]:
        """Where the desktop switches between several layouts, these are the first one's."""
        characters = {}
        for code, place in PC_PLACES.items():
            symbol = self._unmodified_symbol(code + self.FIRST_CODE)
            number = self._to_unicode(symbol)
            characters[place] = chr(number) if number else self.DEAD_KEYS.get(symbol, "")
        return characters

    def forget_keys(self) -> None:
        self.pressed_keys.clear()  # or pyglet takes the next press for a repeat

    def _event_text_symbol(self, event: Any) -> tuple[str | None, int]:
        text, symbol = super()._event_text_symbol(event)
        if code := event.xkey.keycode:  # text from an input method has none
            symbol = self._unmodified_symbol(code) or key.user_key(code)
            if symbol not in self.FUNCTION_KEYS:
                symbol = PC_PLACES.get(code - self.FIRST_CODE, symbol)
        return text, symbol

    def _unmodified_symbol(self, code: int) -> int:
        from pyglet.libs.x11 import xlib

        return int(xlib.XKeycodeToKeysym(self._x_display, code, 0))


class Win32Window(SystemWindow):
    KEY_MESSAGES = (0x100, 0x101, 0x104, 0x105)  # WM_KEYDOWN, WM_KEYUP and their WM_SYS forms
    LAYOUT_MESSAGE = 0x51  # WM_INPUTLANGCHANGE
    ALT_GR = 0xA5  # VK_RMENU. It types @ with Q on a German keyboard, which is not Ctrl+Q.
    SCAN_TO_VIRTUAL = 1  # MAPVK_VSC_TO_VK
    KEEP_STATE = 4  # so that looking up a dead key does not accent the next letter typed

    def __init__(self, *arguments: Any, **options: Any) -> None:
        self._user32 = getattr(ctypes, "WinDLL")("user32")  # noqa: B009 - only Windows has it
        self._layouts: dict[int, dict[int, str]] = {}
        self._place: int | None = None  # of the key whose message is being handled
        super().__init__(*arguments, **options)
        for message in self.KEY_MESSAGES:
            self._event_handlers[message] = partial(self._on_key, self._event_handlers[message])
        self._event_handlers[self.LAYOUT_MESSAGE] = self._on_new_layout

    def characters(self) -> dict[int, str]:
        """Each layout is read once, as a dead key that has just been pressed would accent all."""
        layout = self._user32.GetKeyboardLayout(0)
        if layout not in self._layouts:
            self._layouts[layout] = self._read_characters()
        return self._layouts[layout]

    def _read_characters(self) -> dict[int, str]:
        characters = {}
        no_modifiers = ctypes.create_string_buffer(256)
        for code, place in PC_PLACES.items():
            virtual = self._user32.MapVirtualKeyW(code, self.SCAN_TO_VIRTUAL)
            text = ctypes.create_unicode_buffer(8)
            count = self._user32.ToUnicode(virtual, code, no_modifiers, text, 8, self.KEEP_STATE)
            characters[place] = text.value[: abs(count)]  # a dead key counts as -1
        return characters

    def corrected(self, event: str, arguments: Arguments) -> Arguments:
        if event in KEY_EVENTS:
            symbol, modifiers = arguments
            if self._user32.GetKeyState(self.ALT_GR) & 0x8000:  # Windows adds a Ctrl to it
                modifiers = modifiers & ~key.MOD_CTRL | key.MOD_ALT
            return self._place or symbol, modifiers
        return arguments

    def _on_new_layout(self, message: int, character_set: int, layout: int) -> None:
        """Read it before any key is pressed, as the first may be a dead key."""
        self._layouts.clear()
        self.read_layout()

    def _on_key(self, handler: Callable[..., Any], message: int, virtual: int, details: int) -> Any:
        self._place = PC_PLACES.get(details >> 16 & 0x1FF)  # the ninth bit marks the keypad's /
        try:
            return handler(message, virtual, details)
        finally:
            self._place = None


class CocoaWindow(SystemWindow):
    accelerator = "Cmd"
    event_time = 0.001  # pyglet takes one event in each turn, and they would queue behind frames
    KEY_EVENT_TYPES = (10, 11)  # NSEventTypeKeyDown and NSEventTypeKeyUp

    def __init__(self, *arguments: Any, **options: Any) -> None:
        cocoapy = importlib.import_module("pyglet.libs.darwin.cocoapy")
        self._application = cocoapy.ObjCClass("NSApplication").sharedApplication()
        self._down: set[int | None] = set()  # the keys
        super().__init__(*arguments, **options)
        _close_windows_on_quit()

    def characters(self) -> dict[int, str]:
        return {MAC_PLACES[code]: text for code, text in _mac_characters().items()}

    def size_in_points(self) -> tuple[int, int]:
        width, height = self.get_framebuffer_size()
        ratio = self.get_pixel_ratio()
        return round(width / ratio), round(height / ratio)

    def corrected(self, event: str, arguments: Arguments) -> Arguments:
        if event in KEY_EVENTS:
            symbol, modifiers = arguments
            current = self._application.currentEvent()
            if current and current.type() in self.KEY_EVENT_TYPES:
                symbol = MAC_PLACES.get(current.keyCode(), symbol)
                (self._down.add if event == "on_key_press" else self._down.discard)(symbol)
            elif symbol in (key.LCOMMAND, key.RCOMMAND):  # no key is reported up while it is held
                while self._down:
                    self.dispatch_event("on_key_release", self._down.pop(), modifiers)
            return symbol, modifiers
        if event == "on_mouse_motion":  # pyglet gives it in pixels, and a drag in points
            x, y, dx, dy = arguments
            ratio = self.get_pixel_ratio()
            return x, y, dx / ratio, dy / ratio
        return arguments


@cache
def _close_windows_on_quit() -> None:
    """Quit, from the keys, the menu or the Dock, would end the process with nothing saved."""
    cocoa = importlib.import_module("pyglet.app.cocoa")

    def applicationShouldTerminate_(delegate: object, sender: object) -> int:  # noqa: N802
        for window in tuple(pyglet.app.windows):
            window.dispatch_event("on_close")
        return 0  # NSTerminateCancel

    cocoa._AppDelegate_Implementation._AppDelegate.method("Q@")(applicationShouldTerminate_)


def _mac_characters() -> dict[int, str]:
    """What each key code types in the current layout, from Text Input Sources."""
    carbon = ctypes.CDLL("/System/Library/Frameworks/Carbon.framework/Carbon")
    pointer, short, word = ctypes.c_void_p, ctypes.c_uint16, ctypes.c_uint32
    carbon.TISCopyCurrentKeyboardLayoutInputSource.restype = pointer
    carbon.TISGetInputSourceProperty.restype = carbon.CFDataGetBytePtr.restype = pointer
    carbon.LMGetKbdType.restype = ctypes.c_uint8
    source = pointer(carbon.TISCopyCurrentKeyboardLayoutInputSource())
    if not source:
        return {}
    wanted = pointer.in_dll(carbon, "kTISPropertyUnicodeKeyLayoutData")
    characters = {}
    if data := pointer(carbon.TISGetInputSourceProperty(source, wanted)):
        layout = pointer(carbon.CFDataGetBytePtr(data))
        keyboard = word(carbon.LMGetKbdType())
        for_display = short(3)
        no_modifiers = word(0)
        no_dead_keys = word(1)
        for code in MAC_PLACES:
            state = word()
            count = ctypes.c_ulong()
            text = (short * 4)()
            carbon.UCKeyTranslate(
                *(layout, short(code), for_display, no_modifiers, keyboard, no_dead_keys),
                *(ctypes.byref(state), ctypes.c_ulong(len(text)), ctypes.byref(count), text),
            )
            characters[code] = bytes(text)[: 2 * count.value].decode("utf-16-le", "ignore")
    carbon.CFRelease(source)
    return characters


NativeWindow: Any = {"win32": Win32Window, "darwin": CocoaWindow}.get(sys.platform, X11Window)
