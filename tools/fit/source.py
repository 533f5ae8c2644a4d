# SPDX-License-Identifier: LGPL-2.1-or-later
"""The settings of the filter that the tool's model of it follows.

This needs no PyTorch, so the tests run it, to see that the source still has every constant.
"""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FILTER = ROOT / "libavfilter" / "avdenoise"
SHADERS = ROOT / "shaders"


def constant(name: str) -> float:
    """The plain number that the filter's C or GLSL defines under a name."""
    pattern = re.compile(rf"^(?:#define {name} +|const \w+ {name} *= )([\d.]+)f?(?:;| */|$)", re.M)
    files = (*FILTER.rglob("*.[ch]"), *SHADERS.rglob("*.*"))
    found = [number for path in files for number in pattern.findall(path.read_text())]
    if len(found) != 1:
        raise LookupError(f"the filter defines {name} as a number {len(found)} times, not once")
    return float(found[0])


BEST_REFINE = int(constant("BEST_REFINE"))
KAISER_BETA = constant("KAISER_BETA")
PILOT_NOISE = constant("PILOT_NOISE")
POOLED_THRESHOLD = constant("POOLED_THRESHOLD")

# These are preset veryslow's. They go into the test vectors, whose test compares them with it.
RADIUS = 4
SEARCH = 9
STEPS = (4, 4)
