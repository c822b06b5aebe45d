"""What the keys, the mouse and the gamepad do during a climb."""
