"""``Simulation.step(Command) -> Frame``, with its settings, scripts and traces."""
