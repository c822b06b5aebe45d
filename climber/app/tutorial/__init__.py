"""The tutorial's lessons, and the tracking of a player through one."""
