"""How the body's velocity at the tick's end responds to each unknown of the force QP.

It is in coordinates where the mass matrix is the identity, so a squared length is twice an energy.
"""

from climber.base.algebra import (
    cholesky,
    copy_scaled,
    forward_substitute,
    gram_schmidt,
    inner,
    project_out,
)
from climber.base.compiled import Struct, floats, ints, jitable, pointer, scratch
from climber.base.terms import TICK, Array, Indices
from climber.body.dynamics import BodyState, inverse_dynamics, mass_matrix, tip_jacobian_row
from climber.body.model import BodyModel, own_hinges
from climber.control.whole_body.ik import ANCHORED, HANGING
from climber.control.whole_body.moving_frame import MovingFrame

FORCE_UNIT = 100.0  # N. The unknowns are scaled to be of like size.
TORQUE_UNIT = 10.0  # N·m
OWN_SHARE = 0.3  # of a hinge's torque that must be new, for it to be an unknown of posture

# A limb's unknowns, in order: how near it is to the edge of its friction, the force on its hold,
# its wrist's couple, and the torques that change only its shape.
EDGE, FORCE, WRIST, SHAPE, END = range(5)


class MuscleLimits(Struct):
    """What each anchored limb, and the trunk, may do in this tick."""

    forces: Array = floats(4)  # N
    grip: float = floats()  # the share of each hold's capacity
    work: Array = floats(4)  # J, given or taken
    trunk_work: float = floats()  # J, given by the spine and the shoulder girdles
    total_work: float = floats()  # J, given by all of those together
    strengths: Array = floats("hinges")  # the share of its peak torque that each hinge may use
    wrist: float = floats()  # N·m about each axis


class DynamicsResponse(Struct):
    """A row has the body's degrees of freedom, then one for the hanging panel under each limb."""

    model: BodyModel = pointer(BodyModel)
    body: BodyState = pointer(BodyState)
    moving_frame: MovingFrame = pointer(MovingFrame)
    limits: MuscleLimits = pointer(MuscleLimits)
    modes: Indices = ints(4)
    wanted: Array = floats("dofs")  # velocity
    slack: Array = floats("hinges")  # N·m on each hinge with no effort
    damping: Array = floats("hinges")  # of its tissue

    root: Array = floats("dofs", "width")  # the mass matrix, factored
    miss: Array = floats("width")  # of the wanted velocity, with no effort
    starts: Indices = ints(4, 5)  # where each kind of a limb's unknowns begins
    unknowns: int = ints()  # the limbs', and then a torque of posture for each hinge of the trunk
    torques: Array = floats("width", "width")  # the generalised force of each unknown
    changes: Array = floats("width", "width")  # and what it does to the velocity


@jitable
def compute_response(response: DynamicsResponse) -> None:
    """Fill in ``changes`` and ``miss``, with the anchors' constraints projected out."""
    root = scratch(response.sizes.dofs, response.sizes.width)
    pinned = scratch(12, response.sizes.width)
    pins = 0
    line = scratch(response.sizes.width)
    mass_matrix(response.model, response.body, root)
    for hinge in range(response.sizes.hinges):
        root[6 + hinge, 6 + hinge] += response.damping[hinge] * TICK / 2
    cholesky(root, response.sizes.dofs, scratch(response.sizes.width))
    for i in range(response.sizes.dofs):
        copy_scaled(response.root[i], root[i], 1.0)
    count = 0
    for limb in range(4):
        count = _list_unknowns(response, limb, count)
        for j in range(3 if response.modes[limb] == ANCHORED else 0):
            line[:] = 0.0
            tip_jacobian_row(response.model, response.body, limb, j, line)
            for slot in range(4):
                line[response.sizes.dofs + slot] = -response.moving_frame.gives[limb, j, slot]
            forward_substitute(root, response.sizes.dofs, line)
            pins = gram_schmidt(pinned, pins, line, 1e-9)
    for hinge in response.model.trunk_hinges:
        response.torques[count, :] = 0.0
        response.torques[count, 6 + hinge] = TORQUE_UNIT
        count += 1
    response.unknowns = count
    for u in range(count):
        copy_scaled(line, response.torques[u], TICK)
        forward_substitute(root, response.sizes.dofs, line)
        project_out(pinned, pins, line)
        copy_scaled(response.changes[u], line, 1.0)
    _idle_miss(response, line)
    project_out(pinned, pins, line)
    copy_scaled(response.miss, line, 1.0)


@jitable
def _idle_miss(response: DynamicsResponse, miss: Array) -> None:
    """Fill in how far the velocity would miss the wanted one with no muscle force."""
    body = response.body
    root = response.root
    bias = scratch(response.sizes.width)
    excess = scratch(response.sizes.width)
    inverse_dynamics(response.model, body, scratch(response.sizes.dofs), bias)
    for hinge in range(response.sizes.hinges):
        bias[6 + hinge] -= response.slack[hinge]
    forward_substitute(root, response.sizes.dofs, bias)
    for i in range(response.sizes.dofs):
        excess[i] = body.velocity[i] - response.wanted[i]
    for i in range(response.sizes.dofs):
        own = excess[i] / root[i, i]
        excess[i] = 0.0
        miss[i] = own + inner(root[i], excess) - TICK * bias[i]
    for slot in range(4):
        miss[response.sizes.dofs + slot] = response.moving_frame.falls[slot]


@jitable
def _list_unknowns(response: DynamicsResponse, limb: int, count: int) -> int:
    """Append a limb's unknowns to the ``count`` so far, and return the new count."""
    torques = response.torques
    starts = response.starts[limb]
    model = response.model
    first = 6 + model.first_hinges[limb]
    hinges = len(own_hinges(model, limb))
    anchored = response.modes[limb] == ANCHORED
    free = response.modes[limb] == HANGING
    forces = 3 if anchored and response.limits.forces[limb] > 0 else 0
    starts[EDGE] = count
    starts[FORCE] = count + (forces > 0)
    starts[WRIST] = starts[FORCE] + forces
    starts[SHAPE] = starts[WRIST] + (forces if limb < 2 and response.limits.wrist > 0 else 0)
    starts[END] = starts[SHAPE]
    most = starts[SHAPE] + (0 if free else hinges - 3 * anchored)
    for u in range(count, most):
        torques[u, :] = 0.0
    basis = scratch(model.sizes.limb_width, model.sizes.limb_width)  # of the limb's own hinges
    size = 0
    for j in range(3 if anchored else 0):
        line = scratch(response.sizes.dofs)
        own = scratch(model.sizes.limb_width)
        tip_jacobian_row(response.model, response.body, limb, j, line)
        for i in range(hinges):
            own[i] = -FORCE_UNIT * line[first + i]
        for hinge in model.chains[limb, : model.chain_lengths[limb]]:
            if forces:
                torques[starts[FORCE] + j, 6 + hinge] = -FORCE_UNIT * line[6 + hinge]
        size = gram_schmidt(basis, size, own, 1e-9)
    for j in range(starts[SHAPE] - starts[WRIST]):
        # Every hinge of the chain passes the wrist's couple on, so it all reaches the root.
        torques[starts[WRIST] + j, 3 + j] = TORQUE_UNIT
    # Posture gets the torques that no force at the tip could give.
    for i in range(hinges - 1, -1, -1):
        own = scratch(model.sizes.limb_width)
        own[i] = 1.0
        if starts[END] < most and gram_schmidt(basis, size, own, OWN_SHARE) > size:
            for j in range(hinges):
                torques[starts[END], first + j] = TORQUE_UNIT * basis[size, j]
            size += 1
            starts[END] += 1
    return int(starts[END])
