"""The Windows calls by which a test uses the mouse, the keyboard and another process's window."""

import ctypes
from ctypes import wintypes as w

user32 = ctypes.WinDLL("user32", use_last_error=True)
UNDER_WINE = hasattr(ctypes.WinDLL("ntdll"), "wine_get_version")

WM_INPUTLANGCHANGE, WM_SYSCOMMAND = 0x51, 0x112
SC_MINIMIZE, SC_CLOSE, SC_RESTORE = 0xF020, 0xF060, 0xF120
SWP_NOMOVE, SWP_NOZORDER, SWP_ASYNCWINDOWPOS = 0x2, 0x4, 0x4000
GUI_INMOVESIZE = 0x2
INPUT_MOUSE, INPUT_KEYBOARD = 0, 1
MOUSEEVENTF_MOVE, MOUSEEVENTF_ABSOLUTE = 0x1, 0x8000
BUTTON_DOWN = {1: 0x2, 2: 0x20, 3: 0x8}  # left, middle and right; coming up is twice as much
KEYEVENTF_EXTENDEDKEY, KEYEVENTF_KEYUP = 0x1, 0x2


class MouseInput(ctypes.Structure):
    _fields_ = (
        *(("dx", w.LONG), ("dy", w.LONG), ("data", w.DWORD)),
        *(("flags", w.DWORD), ("time", w.DWORD), ("extra", w.WPARAM)),
    )


class KeyInput(ctypes.Structure):
    _fields_ = (
        *(("virtual", w.WORD), ("scan", w.WORD)),
        *(("flags", w.DWORD), ("time", w.DWORD), ("extra", w.WPARAM)),
    )


class AnyInput(ctypes.Union):
    _fields_ = (("mouse", MouseInput), ("key", KeyInput))


class Input(ctypes.Structure):
    _fields_ = (("kind", w.DWORD), ("event", AnyInput))


class ThreadInfo(ctypes.Structure):
    _fields_ = (("size", w.DWORD), ("flags", w.DWORD), ("windows", w.HWND * 6), ("caret", w.RECT))


def _send(kind, **event):
    sent = user32.SendInput(1, ctypes.byref(Input(kind, AnyInput(**event))), ctypes.sizeof(Input))
    assert sent, ctypes.WinError(ctypes.get_last_error())


def screen_size():
    return [user32.GetSystemMetrics(0), user32.GetSystemMetrics(1)]


def move_mouse_to(x, y):
    width, height = screen_size()
    across = int((x + 0.5) * 65536 / width)
    down = int((y + 0.5) * 65536 / height)
    _send(INPUT_MOUSE, mouse=MouseInput(across, down, 0, MOUSEEVENTF_MOVE | MOUSEEVENTF_ABSOLUTE))


def move_mouse_by(dx, dy):
    _send(INPUT_MOUSE, mouse=MouseInput(dx, dy, 0, MOUSEEVENTF_MOVE))


def set_button(button, down):
    _send(INPUT_MOUSE, mouse=MouseInput(flags=BUTTON_DOWN[button] * (1 if down else 2)))


def set_key(scan, virtual, down):
    """A scan code above 0xFF is an extended key's."""
    flags = (0 if down else KEYEVENTF_KEYUP) | (KEYEVENTF_EXTENDEDKEY if scan > 0xFF else 0)
    _send(INPUT_KEYBOARD, key=KeyInput(virtual, scan & 0xFF, flags))


class Window:
    def __init__(self, handle):
        self.handle = w.HWND(handle)

    @classmethod
    def shown_by(cls, process_ids):
        """The visible window of one of these processes, or None."""
        found = []

        @ctypes.WINFUNCTYPE(w.BOOL, w.HWND, w.LPARAM)
        def visit(handle, _):
            owner = w.DWORD()
            user32.GetWindowThreadProcessId(w.HWND(handle), ctypes.byref(owner))
            if owner.value in process_ids and user32.IsWindowVisible(w.HWND(handle)):
                found.append(cls(handle))
            return True

        user32.EnumWindows(visit, 0)
        return found[0] if found else None

    def focus(self):
        user32.SetForegroundWindow(self.handle)

    def command(self, command):
        """What a button in the title bar sends."""
        assert user32.PostMessageW(self.handle, WM_SYSCOMMAND, w.WPARAM(command), w.LPARAM(0))

    def announce_layout(self):
        """Windows does so after each switch, and Wine does not."""
        assert user32.PostMessageW(self.handle, WM_INPUTLANGCHANGE, w.WPARAM(0), w.LPARAM(0))

    def invalidate(self):
        """As uncovering it does. pyglet draws in a child window."""
        child = w.HWND(user32.GetTopWindow(self.handle))
        assert user32.InvalidateRect(self.handle, None, True)
        assert user32.InvalidateRect(child, None, True)

    def on_screen(self, x, y):
        point = w.POINT(round(x), round(y))
        assert user32.ClientToScreen(self.handle, ctypes.byref(point))
        return point.x, point.y

    def resize(self, width, height):
        """Of the area inside the frame."""
        outer, inner = w.RECT(), w.RECT()
        user32.GetWindowRect(self.handle, ctypes.byref(outer))
        user32.GetClientRect(self.handle, ctypes.byref(inner))
        width += outer.right - outer.left - inner.right
        height += outer.bottom - outer.top - inner.bottom
        flags = SWP_NOMOVE | SWP_NOZORDER | SWP_ASYNCWINDOWPOS
        assert user32.SetWindowPos(self.handle, None, 0, 0, width, height, flags)

    def is_minimised(self):
        return bool(user32.IsIconic(self.handle))

    def is_being_dragged(self):
        """Whether its thread is in the system's own loop for moving or sizing a window."""
        info = ThreadInfo(ctypes.sizeof(ThreadInfo))
        thread = user32.GetWindowThreadProcessId(self.handle, None)
        assert user32.GetGUIThreadInfo(thread, ctypes.byref(info))
        return bool(info.flags & GUI_INMOVESIZE)
