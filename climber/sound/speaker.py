"""Plays the game's sounds from a background thread, so that the game never waits."""

import atexit
import threading
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress

from climber.sim.frame import Event, Frame
from climber.sound.cues import Cue, CueTracker
from climber.sound.device import BACKENDS, Output
from climber.sound.effects import EFFECTS, VARIANTS, effect
from climber.sound.mixer import Mixer

OPENING_DELAY = 0.25  # s before opening the device, so as not to slow the first frame
CLOSING_SECONDS = 1.0  # the longest wait for a driver that does not answer


class Speaker:
    """Opens the audio device in a thread at the first sound. With no device it stays silent.

    ``backends`` are names of miniaudio backends, which are tried in order.
    """

    def __init__(self, volume: float = 0.8, backends: Sequence[str] = BACKENDS) -> None:
        self.volume = volume  # 0 to 1
        self._backends = backends
        self._tracker = CueTracker()
        self._mixer: Mixer | None = None
        self._thread: threading.Thread | None = None
        self._closed = threading.Event()

    @property
    def is_playing(self) -> bool:
        """Whether a device is open."""
        return self._mixer is not None

    def play_frame(self, frame: Frame, events: Iterable[Event], seconds: float) -> None:
        """Play the sounds of the latest frame.

        ``events`` and ``seconds`` are all the events and the real time since the last call.
        """
        if mixer := self._current_mixer():
            cues, wind, effort = self._tracker.update(frame, events, seconds)
            mixer.ambience = wind, effort
            for cue in cues:
                mixer.play(cue)

    def cue(self, name: str) -> None:
        """Play one of ``EFFECTS``."""
        if name not in EFFECTS:
            raise KeyError(name)
        if mixer := self._current_mixer():
            mixer.play(Cue(name))

    def stop_ambience(self) -> None:
        """Fade out the wind and the breath, and treat the next frame as the first of a run."""
        self._tracker = CueTracker()
        if mixer := self._mixer:
            mixer.ambience = None

    def close(self) -> None:
        """Close the device. Closing twice is harmless."""
        self._closed.set()
        atexit.unregister(self.close)
        if self._thread:
            self._thread.join(CLOSING_SECONDS)

    def _current_mixer(self) -> Mixer | None:
        """Start the device's thread if it is needed, and return the mixer once it is playing."""
        if self._thread is None and self.volume > 0 and not self._closed.is_set():
            self._thread = threading.Thread(target=self._run_device, name="sound", daemon=True)
            self._thread.start()
            atexit.register(self.close)  # the device must not call back while Python shuts down
        if mixer := self._mixer:
            mixer.volume = min(max(self.volume, 0.0), 1.0)
        return mixer

    def _run_device(self) -> None:
        """The thread's body: open the device, synthesise every effect, and play until closed."""
        if self._closed.wait(OPENING_DELAY):
            return
        with suppress(OSError), closing(Output(self._backends)) as output:
            for name in EFFECTS:
                for variant in range(VARIANTS):
                    effect(name, variant)
            mixer = Mixer()
            output.start(mixer.read)
            self._mixer = mixer
            self._closed.wait()
        self._mixer = None
