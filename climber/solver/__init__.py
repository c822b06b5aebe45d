"""Finds a way up a wall, says how hard it is, and sets new routes."""

from typing import TYPE_CHECKING

from climber.base.lazy import LazyExports

if TYPE_CHECKING:
    from climber.solver.grading.grader import Grade, grade
    from climber.solver.move_descriptions import Move
    from climber.solver.setting.set_to_grade import generate
    from climber.solver.solving import Solution, solve

__all__ = ["Grade", "Move", "Solution", "generate", "grade", "solve"]

# The engine and the quick model take a second to load, which setting a route should not cost.
_MODULES = {
    "Grade": "solver.grading.grader",
    "Move": "solver.move_descriptions",
    "Solution": "solver.solving",
    "generate": "solver.setting.set_to_grade",
    "grade": "solver.grading.grader",
    "solve": "solver.solving",
}
_exports = LazyExports(globals(), _MODULES)
__getattr__ = _exports.get
__dir__ = _exports.names
