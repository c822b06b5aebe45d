"""The on-foot motor, which moves the centre of mass, and the velocities that it is given."""
