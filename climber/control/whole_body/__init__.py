"""Whole-body control: inverse kinematics, then a force QP, then joint torques."""
