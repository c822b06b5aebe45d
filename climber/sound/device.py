"""Opens the default audio output. It is the only module that imports miniaudio."""

import ctypes
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress

import numpy as np

from climber.base.terms import Array
from climber.sound.synthesis import SAMPLE_RATE

# JACK is left out, because it prints many lines of errors when no server is running.
BACKENDS = ("WASAPI", "DSOUND", "COREAUDIO", "PULSEAUDIO", "ALSA")
PERIOD_MS = 25  # the device's buffer period. Shorter has less latency, but risks dropouts.

_IGNORE = ctypes.CFUNCTYPE(None)(lambda: None)


class Output:
    """An open audio device. The constructor raises ``OSError`` if there is none."""

    def __init__(self, backends: Sequence[str] = BACKENDS) -> None:
        with suppress(OSError):  # ALSA prints thirty lines about a missing card
            ctypes.CDLL("libasound.so.2").snd_lib_error_set_handler(_IGNORE)
        try:
            import miniaudio
        except ImportError as error:
            raise OSError(error) from error
        self._failure = miniaudio.MiniaudioError
        try:
            self._device = miniaudio.PlaybackDevice(
                miniaudio.SampleFormat.FLOAT32,
                2,
                SAMPLE_RATE,
                PERIOD_MS,
                backends=[miniaudio.Backend[name] for name in backends],
                app_name="Climber",
            )
        except self._failure as error:
            raise OSError(error) from error

    def start(self, read: Callable[[int], Array]) -> None:
        """From now on, call ``read`` for stereo samples, in the device's own thread."""

        def stream() -> Generator[bytes, int, None]:
            count = yield b""
            while True:
                count = yield read(count).astype(np.float32).tobytes()

        next(samples := stream())
        try:
            self._device.start(samples)
        except self._failure as error:
            raise OSError(error) from error

    def close(self) -> None:
        """Stop, and free the device."""
        self._device.close()
