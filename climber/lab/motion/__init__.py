"""Exports a climb's motion for other programs: as glTF, as BVH, and for OpenSim."""
