"""The ranges of the numbers that several tables of a wall file share."""

from climber.values import Number

POSITION = Number(-1000, 1000, "m")
TURN = Number(-360, 360, "degrees")
FRICTION = Number(0.05, 3)  # over that of usual rock
