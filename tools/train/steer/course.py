# SPDX-License-Identifier: LGPL-2.1-or-later
"""The steering network and its rule, which are trained together."""

from __future__ import annotations

from pathlib import Path

from .. import graph
from ..course import ROOT, Course, licence
from . import rule
from .examples import STEP, Examples
from .loss import TERMS, Loss
from .network import new_network

NETWORK = Path("libavfilter/avdenoise/stages/steer/steer.weights")
RULES = Path("shaders/collab/shrink_weights.glsl")

# One in examples.ONE_IN makes two sweeps.
PRESETS = (
    *("medium", "slow", "medium:delay=0", "veryfast", "fast", "medium"),
    *("fast", "slow", "medium", "veryfast", "fast", "medium"),
)
ONLY_SWEEPS = f"step={STEP}:polish=off:temporal=0"


def model(folder: Path | None) -> Loss:
    """A new network starts with the rules that are shipped."""
    if not folder:
        return Loss(new_network(), rule.read(ROOT / RULES))
    network = graph.from_bytes((folder / NETWORK).read_bytes())
    return Loss(network, rule.read(folder / RULES))


def contents(loss: Loss) -> dict[Path, bytes]:
    glsl = f"{licence()}\n{rule.to_glsl(sweep.rule for sweep in loss.sweeps)}"
    return {NETWORK: graph.to_bytes(loss.network), RULES: glsl.encode()}


COURSE = Course(
    manifest=NETWORK.with_suffix(".json"),
    options=tuple(f"preset={preset}:{ONLY_SWEEPS}" for preset in PRESETS),
    store=Examples,
    model=model,
    contents=contents,
    terms=TERMS,
    batch=16,
    room=10000,
)
