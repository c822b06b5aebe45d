"""What are a jointed trunk and shoulder girdles worth? Each body finds its own way up each angle.

python examples/compare_bodies.py
"""

import argparse

from climber import lab


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--out", default="compare_bodies", help="the folder for the results")
    parser.add_argument("--quick", action="store_true", help="one angle, and one seed")
    options = parser.parse_args()

    angles = [0] if options.quick else [0, 15, 30, 45, 60]
    done = lab.sweep(
        "ladder",
        {"wall.overhang": angles, "body.model": ["human", "rigid"]},
        trial="solve",
        seeds=1 if options.quick else 3,
        plot="gross_muscle_work,peak_hand_load",
        out=options.out,
    )
    for row in done.rows():
        print(
            f"{row['body.model']} at {row['wall.overhang']:g} degrees, seed {row['seed']}: "
            f"{row['outcome']} with {row['grabs']} grabs and {row['gross_muscle_work']:.0f} J of "
            f"muscle work. {row['cause'] or ''}"
        )
    print(f"The table and the plots are in {options.out}")


if __name__ == "__main__":
    main()
