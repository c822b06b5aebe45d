"""Geometric queries on a wall: distances, ray casts, and the direction that it faces.

``solids`` serves the tick: compiled code that tests one point or ray against one box, and never
allocates. The rest serves the camera, the cursor, the effects and the environment's observations,
in NumPy. They test many rays or points against all the boxes at once, keep the panels at a frame's
pose while the simulation moves on, and need nothing compiled. That is why ``solids`` and ``boxes``
each have a ray-box and a point-box routine. A polygon panel or a volume is a shape of convex parts
within its box. Both read ``Wall.solid_boxes`` and ``Wall.cut_shapes``, and a test holds them to the
same answers.
"""
