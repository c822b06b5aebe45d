"""A sweep's job: one run, measured. This is what its workers are sent."""

from dataclasses import replace
from typing import TYPE_CHECKING

from climber.jobs.task import JsonObject
from climber.lab.measures import measure
from climber.lab.sweeps.plan import Plan
from climber.sim.setting_groups.body import BodySettings
from climber.sim.setting_groups.drive import DriveSettings
from climber.sim.settings import Settings

if TYPE_CHECKING:
    from climber.sim.simulation import Simulation


class SweepTask:
    """Simulates a job's wall under its settings, and returns the measures."""

    def __init__(self, plan: Plan) -> None:
        self._scenarios = plan.scenarios
        self._plan = plan
        self._models = {str(model): model for model in plan.models}
        self._built_for: tuple[int, Settings] | None = None
        self._simulation: Simulation | None = None

    def prepare(self) -> None:
        from climber.sim.simulation import compile_simulation

        if "solve" in self._plan.trials:
            import climber.solver.solving  # noqa: F401  # so that its code is compiled too
        for model in self._models.values():
            compile_simulation(BodySettings(model=model))

    def __call__(self, job: JsonObject) -> JsonObject:
        scenario = self._scenarios[job["wall"]]
        changes = dict(job["set"])
        if "body.model" in changes:  # a job is JSON, so it has a URDF's path but not its text
            changes["body.model"] = self._models[str(changes["body.model"])]
        settings = self._plan.settings_of(job["wall"], changes)
        try:
            simulation = self._at_start(job["wall"], settings)
            return measure(scenario.run(simulation), settings.body)
        except BaseException:
            self._built_for = None  # it was left in mid-tick
            raise

    def _at_start(self, wall: int, settings: Settings) -> "Simulation":
        """A simulation at tick 0. The last one is reset if only the drive differs.

        A reset equals a fresh world, and is much quicker.
        """
        from climber.sim.simulation import Simulation

        wanted = wall, replace(settings, drive=DriveSettings())
        if self._simulation and wanted == self._built_for:
            self._simulation.settings = settings
            self._simulation.reset()
            return self._simulation
        if self._simulation:
            self._simulation.close()
        self._simulation = Simulation(self._scenarios[wall].wall, settings)
        self._built_for = wanted
        return self._simulation
