"""The camera that follows the climber."""
