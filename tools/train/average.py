# SPDX-License-Identifier: LGPL-2.1-or-later
"""Takes a mean of the weights that successive runs have left, which often beats each of them."""

from __future__ import annotations

import argparse
import math
from pathlib import Path

from .__main__ import COURSES
from .course import Course


def average(course: Course, shares: dict[Path, float], output: Path) -> None:
    """The manifest names each folder by the number of runs that it has had."""
    models = [course.model(folder) for folder in shares]
    for parameters in zip(*(model.parameters() for model in models)):
        parameters[0].data = sum(x.data * share for x, share in zip(parameters, shares.values()))

    parts = [{"after_runs": len(course.runs(x)), "share": share} for x, share in shares.items()]
    runs = max(map(course.runs, shares), key=len)
    course.write(output, models[0], [*runs, {"mean_of": parts}])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.train.average", description=__doc__)
    parser.add_argument("network", choices=COURSES)
    parser.add_argument("output", type=Path)
    parser.add_argument("--folders", type=Path, nargs="+", required=True)
    parser.add_argument("--shares", type=float, nargs="+", required=True)
    args = parser.parse_args()
    if len({*args.folders}) != len(args.shares) or not math.isclose(sum(args.shares), 1):
        parser.error("give each folder one share, and let those add up to 1")
    average(COURSES[args.network], dict(zip(args.folders, args.shares)), args.output)


if __name__ == "__main__":
    main()
