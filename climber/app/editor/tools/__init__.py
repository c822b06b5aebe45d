"""What the mouse and the keys do to the wall. Importing these touches no GL."""
