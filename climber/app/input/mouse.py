"""How far the mouse and its wheel move a camera, in the game, the editor and the replay viewer."""

ORBIT_PER_PIXEL = 0.006  # radians
LOOK_PER_PIXEL = 0.15  # degrees
ORBIT_PER_NOTCH = 0.06  # radians, for a trackpad's sideways scroll
ZOOM_PER_NOTCH = 1.12
MOST_NOTCHES = 5.0  # in one event; a trackpad's fling reports far more


def wheel_notches(scroll: float) -> float:
    """One event's scroll, within its limit."""
    return min(max(scroll, -MOST_NOTCHES), MOST_NOTCHES)
