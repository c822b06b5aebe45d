"""list the shipped walls"""

import argparse
import json

from climber.wall.catalog import script_beside, shipped_outlines
from climber.wall.height import climb_height


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """This command has no arguments of its own."""


def execute(options: argparse.Namespace) -> None:
    """Print each wall's name and what it is."""
    walls = shipped_outlines()
    if options.json:
        from climber.levels.order import LEVELS

        levels = {level.name: level for level in LEVELS}
        entries = [
            {
                "name": name,
                "title": wall.name,
                "description": wall.description,
                "grade": wall.grade or None,
                "kind": levels[name].kind,
                "profile": levels[name].profile,
                "height": round(climb_height(wall), 2),
                "holds": len(wall.holds),
                "file": wall.source,
                "script": script_beside(wall),
            }
            for name, wall in walls.items()
        ]
        print(json.dumps({"format": 1, "walls": entries}, default=str))
    else:
        width = max(map(len, walls), default=0)
        for name, wall in walls.items():
            print(f"{name:{width}}  {wall.description or wall.name}")
