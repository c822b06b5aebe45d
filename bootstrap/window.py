"""``python window.py STATUS`` shows a set-up's progress, and exits with STATUS if it is closed.

Each line of its input is ``[kind, text]`` in JSON, where the kind is step, detail or failure.
It ends when its input does.
"""

from __future__ import annotations

import ctypes
import json
import os
import queue
import signal
import sys
import threading
import time
import tkinter as tk
from contextlib import suppress
from tkinter import font, ttk

REFRESH = 50  # ms
COLUMNS = 64  # the window's width, in digits of its font
NOTE = "This happens once, and takes a few minutes. The game then starts by itself."


class SetupWindow:
    """The step, its newest line of output and the time so far; or a failure."""

    def __init__(self, closed_status: int) -> None:
        self.messages: queue.SimpleQueue[list[str]] = queue.SimpleQueue()
        self._began = time.monotonic()
        self._root = tk.Tk(className="Climber")
        self._root.withdraw()
        self._root.title("Setting up Climber")
        self._root.resizable(False, False)

        def close(*_: object) -> None:
            os._exit(closed_status)

        self._root.protocol("WM_DELETE_WINDOW", close)
        self._root.bind("<Escape>", close)
        self._root.bind("<Destroy>", close)
        self._root.createcommand("::tk::mac::Quit", close)

        if self._root.tk.call("tk", "windowingsystem") == "x11":
            ttk.Style().theme_use("clam")
            ttk.Style().configure("TProgressbar", background="steel blue")
        plain = font.nametofont("TkDefaultFont")
        self._large = plain.copy()
        self._large.configure(size=round(plain.cget("size") * 1.5), weight="bold")
        width = plain.measure("0") * COLUMNS
        gap = plain.metrics("linespace")

        frame = ttk.Frame(self._root, padding=gap * 1.5)
        frame.pack()
        frame.columnconfigure(0, minsize=width, weight=1)
        self._heading = ttk.Label(frame, text="Setting up Climber", font=self._large)
        self._note = ttk.Label(frame, text=NOTE, wraplength=width)
        self._step = ttk.Label(frame, width=1)  # a long text is cut, and moves nothing
        self._bar = ttk.Progressbar(frame, mode="indeterminate")
        self._detail = ttk.Label(frame, width=1, foreground="gray45")
        rows = (self._heading, self._note, self._step, self._bar, self._detail)
        for row, (widget, above) in enumerate(zip(rows, (0, 0.4, 1, 0.4, 0.4))):
            widget.grid(row=row, sticky="ew", pady=(round(above * gap), 0))
        self._clock = ttk.Label(frame, foreground="gray45")
        self._clock.grid(row=len(rows), sticky="w", pady=(gap, 0))
        self._button = ttk.Button(frame, text="Cancel", command=close)
        self._button.grid(row=len(rows), sticky="e", pady=(gap, 0))

    def run(self) -> None:
        """Show the window in the middle of the screen, for as long as the process lives."""
        self._bar.start(REFRESH)
        self._refresh()
        self._root.update_idletasks()
        left = (self._root.winfo_screenwidth() - self._root.winfo_reqwidth()) // 2
        top = (self._root.winfo_screenheight() - self._root.winfo_reqheight()) // 3
        self._root.geometry(f"+{left}+{top}")
        self._root.deiconify()
        self._root.mainloop()

    def _refresh(self) -> None:
        self._root.after(REFRESH, self._refresh)
        minutes, seconds = divmod(int(time.monotonic() - self._began), 60)
        self._clock.configure(text=f"{minutes}:{seconds:02}")
        while not self.messages.empty():
            kind, text = self.messages.get()
            # Some builds of Tk crash on an emoji, and none takes a file name's stray bytes.
            text = "".join(letter if letter < "\ud800" else "?" for letter in text)
            if kind == "step":
                self._step.configure(text=text)
                self._detail.configure(text="")
            elif kind == "detail":
                self._detail.configure(text=text)
            else:
                self._fail(text)

    def _fail(self, message: str) -> None:
        self._bar.stop()
        for widget in (self._step, self._bar, self._detail, self._clock):
            widget.grid_remove()
        self._root.title("Climber could not start")
        self._heading.configure(text="Climber could not start")
        self._note.configure(text=message.replace("\n", "\n\n"))
        self._button.configure(text="Close")
        self._root.deiconify()
        self._root.lift()


def main() -> None:
    """Run Tk on this thread, and read the input on another."""
    if tk.TkVersion < 8.6:  # Apple's own, which is reported to draw only black on today's macOS
        sys.exit(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the set-up answers Ctrl-C
    if sys.platform == "win32":
        with suppress(OSError):  # or Windows blurs it on a scaled screen
            ctypes.WinDLL("shcore").SetProcessDpiAwareness(1)
    window = SetupWindow(int(sys.argv[1]))

    def read() -> None:
        for line in sys.stdin:
            window.messages.put(json.loads(line))
        os._exit(0)

    threading.Thread(target=read, daemon=True).start()
    window.run()


if __name__ == "__main__":
    main()
