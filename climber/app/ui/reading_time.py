"""How long a message stays on the screen."""

READING = (4.0, 0.4)  # s to notice a text, and for each word of it


def reading_time(text: str) -> float:
    """Seconds for a player whose eyes are mostly elsewhere."""
    return READING[0] + READING[1] * len(text.split())
