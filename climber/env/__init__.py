"""Climber for reinforcement learning. Importing this registers both environments with Gymnasium."""

import gymnasium

from climber.env.environment import ClimberEnv, ClimberEnvV1
from climber.env.walls import RoutesAt

__all__ = ["ClimberEnv", "ClimberEnvV1", "RoutesAt"]

gymnasium.register("Climber-v0", entry_point="climber.env:ClimberEnv")
gymnasium.register("Climber-v1", entry_point="climber.env:ClimberEnvV1")
