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
RULE = Path("shaders/collab/steered_weights.glsl")
FITTED = ROOT / "shaders/collab/shrink_weights.glsl"

PRESETS = ("medium", "medium", "veryfast", "medium")


def model(folder: Path | None) -> Loss:
    if not folder:
        return Loss(new_network(), rule.read(FITTED, "shrink1"))
    network = graph.from_bytes((folder / NETWORK).read_bytes())
    return Loss(network, rule.read(folder / RULE, "steered"))


def contents(loss: Loss) -> dict[Path, bytes]:
    glsl = f"{licence()}\n{rule.to_glsl(loss.sweep.rule)}"
    return {NETWORK: graph.to_bytes(loss.network), RULE: glsl.encode()}


COURSE = Course(
    manifest=NETWORK.with_suffix(".json"),
    options=tuple(f"preset={preset}:shrink=steered:step={STEP}" for preset in PRESETS),
    store=Examples,
    model=model,
    contents=contents,
    terms=TERMS,
    batch=16,
    room=10000,
)
