# SPDX-License-Identifier: LGPL-2.1-or-later
"""The two polish networks, which are trained on the same batches."""

from __future__ import annotations

from pathlib import Path

from ..course import Course
from ..graph import from_bytes, to_bytes
from .examples import Examples
from .loss import TERMS, Loss
from .network import DESIGNS, new_network

STAGE = Path("libavfilter/avdenoise/stages/polish")
FILES = [STAGE / f"{name}.weights" for name in TERMS]
SETTINGS = (
    *("preset=veryslow", "preset=medium", "preset=slow", "preset=slow:step=8:shrink=hard"),
    *("preset=veryslow", "preset=veryfast", "preset=slow", "preset=medium:strength=0.75"),
    *("preset=veryslow", "preset=veryslow", "preset=medium:shrink=hard:sigma=7"),
)


def model(folder: Path | None) -> Loss:
    if not folder:
        return Loss([new_network(DESIGNS[name]) for name in TERMS])
    return Loss([from_bytes((folder / path).read_bytes()) for path in FILES])


def contents(loss: Loss) -> dict[Path, bytes]:
    return {path: to_bytes(network) for path, network in zip(FILES, loss.networks)}


COURSE = Course(
    manifest=STAGE / "polish.json",
    options=tuple(f"{x}:polish=on:temporal=0" for x in SETTINGS),
    store=Examples,
    model=model,
    contents=contents,
    terms=TERMS,
    batch=48,
    room=66000,
)
