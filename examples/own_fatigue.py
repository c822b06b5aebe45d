"""A fatigue model of your own: each muscle's motor units are at rest, active or fatigued.

Active units tire at one rate, and fatigued ones recover at another. The rates here are made up.

python examples/own_fatigue.py
climber run overhang --laws examples/own_fatigue.py --set fatigue.model=motor_units
"""

import argparse

import numpy as np

from climber import lab

TIRING = 0.03  # of the active units, in a second
RECOVERING = 0.004  # of the fatigued ones
AT_REST = 15  # times as fast, in a muscle that does next to nothing


@lab.fatigue_model
def motor_units(state):
    """The reserve is the share of the units that are not fatigued."""
    active = np.minimum(state.efforts, state.reserves)
    recovering = RECOVERING * np.where(state.efforts < 0.05, AT_REST, 1)
    return state.reserves + (recovering * (1 - state.reserves) - TIRING * active) * lab.TICK


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--out", default="own_fatigue", help="the folder for the results")
    parser.add_argument("--quick", action="store_true", help="two angles, and a short hang")
    options = parser.parse_args()

    done = lab.sweep(
        "ladder",
        {
            "wall.overhang": f"0:60:{2 if options.quick else 7}",
            "fatigue.model": ["critical_force", "motor_units"],
        },
        settings={"wall.hold_size": 0.4},
        trial="hold",
        seconds=2 if options.quick else 60,
        plot="least_reserve",
        out=options.out,
    )
    for row in done.rows():
        print(
            f"{row['fatigue.model']} at {row['wall.overhang']:g} degrees: a forearm has "
            f"{row['least_reserve']:.3f} left after {row['seconds']:.0f} s"
        )
    print(f"The table and the plot are in {options.out}")


if __name__ == "__main__":
    main()
