"""The keyboard, the mouse and the gamepad, turned into commands."""
