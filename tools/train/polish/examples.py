# SPDX-License-Identifier: LGPL-2.1-or-later
"""Training examples: what the real filter gives its network for a scene, and the right answer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ..course import Store
from ..reels import Take
from ..scenes.picture import SIDE, split
from .network import CLUES, EVIDENCE, FIGURES

EVERY = 4  # Neighbouring frames teach much the same, so only one in so many is an example.
QUADS = SIDE // 2

# What capture/polish.c writes: the number of a frame, its AvdnFigures, and its evidence.
RECORD = np.dtype(
    [
        ("frame", "<i4"),
        ("figures", "<f4", (FIGURES,)),
        ("units", "<f4", (2,)),
        ("evidence", "<f2", (QUADS * QUADS * EVIDENCE,)),
    ]
)


class Pictures(NamedTuple):
    evidence: Tensor
    wanted: Tensor  # The change that gives the clean picture.
    figures: Tensor
    units: Tensor


def quads(planes: Sequence[Tensor]) -> Tensor:
    y, u, v = (plane[:, None] for plane in planes)
    return torch.cat([functional.pixel_unshuffle(y, 2), u, v], 1).permute(0, 2, 3, 1)


def by_quads(planes: Tensor) -> Tensor:
    """From evidence as the filter lays it out to [picture, row, column, channel]."""
    fours, twos = planes.split([4 * (CLUES + 1) * QUADS**2, 2 * CLUES * QUADS**2], 1)
    fours, twos = (
        part.unflatten(1, (-1, QUADS, QUADS, width)).permute(0, 2, 3, 1, 4).flatten(3)
        for part, width in ((fours, 4), (twos, 2))
    )
    return torch.cat([fours[..., :-4], twos, fours[..., -4:]], -1)


class Examples(Store):
    """Each is a picture."""

    def __init__(self, capacity: int, device: torch.device) -> None:
        def room(*shape: int, dtype: torch.dtype = torch.float32) -> Tensor:
            return torch.zeros(capacity, *shape, dtype=dtype, device=device)

        super().__init__(capacity, device)
        evidence, wanted = (room(QUADS, QUADS, n, dtype=torch.float16) for n in (EVIDENCE, 6))
        self.pictures = Pictures(evidence, wanted, room(FIGURES), room(2).fill_(1))

    def add(self, take: Take) -> None:
        device = self.count.device
        records = take.records(RECORD, device)
        evidence = by_quads(records["evidence"])
        noise = torch.cat([x[::EVERY].to(device) for x in take.noise])[records["frame"] // EVERY]

        # The clue of the input is what the filter has removed.
        wanted = torch.cat([evidence[..., 4:8], evidence[..., 26:28]], -1) - quads(split(noise))
        places = self.make_room(len(evidence))
        for store, x in zip(
            self.pictures, (evidence, wanted, records["figures"], records["units"])
        ):
            store[places] = x

    def draw(self, count: int) -> Pictures:
        chosen = self.choose(count)
        return Pictures(*(store[chosen] for store in self.pictures))
