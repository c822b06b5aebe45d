"""The noise and the grid lines from which textures are made."""

import numpy as np

from climber.base.terms import Array

FAINTEST = 2.5  # frequencies above this multiple of the one asked for are left out


def noise(size: int, across: float, along: float, seed: int) -> Array:
    """Seamless noise of unit spread, with up to about this many waves in each direction."""
    rows, columns = np.fft.fftfreq(size, 1 / size), np.fft.rfftfreq(size, 1 / size)
    columns = columns[columns < FAINTEST * across]  # the rest would be too weak to see
    waves = np.random.default_rng(seed).standard_normal((size, len(columns), 2))
    spectrum = waves.view(np.complex128)[:, :, 0]
    spectrum *= np.exp(-((rows[:, None] / along) ** 2)) * np.exp(-((columns / across) ** 2))
    spectrum[0, 0] = 0
    field = np.fft.irfft(np.fft.ifft(spectrum, axis=0), size)
    field /= np.sqrt(np.einsum("ij,ij", field, field)) / size
    return field


def line_distances(size: int, repeat: float, spacing: float, offset: float = 0.0) -> Array:
    """The distance of each row of pixels from the nearest of evenly spaced lines, in metres."""
    places = (np.arange(size) + 0.5) * repeat / size - offset
    return np.abs((places + spacing / 2) % spacing - spacing / 2)
