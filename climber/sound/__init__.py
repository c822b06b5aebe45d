"""The game's sounds, all synthesised. Only a ``Speaker`` opens an audio device."""

from climber.sound.speaker import Speaker

__all__ = ["Speaker"]
