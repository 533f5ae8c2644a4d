# SPDX-License-Identifier: LGPL-2.1-or-later
"""Polishes a random crop of each picture, and judges the result."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..graph import Graph
from .examples import QUADS, Pictures
from .network import INPUT, mix, outputs_of, prepare
from .variations import Variations

SIDE = 64  # quads along each side of a crop
TERMS = {"large": 1.0, "small": 1.0}

# The loss is the logarithm of a crop's squared error plus a floor, as PSNR is averaged over clips.
FLOOR = (0.4, 0.2)  # luma, chroma
CHROMA = 0.8

# A tile of this many quads that comes out worse than it went in counts this much more.
TILE, HARM = 16, 1.25

# Harm counts this many times over where the input has no more than this variance of noise.
CARE, CLEAN_VARIANCE = 4.0, 0.3

# Errors in the steps of luma count too, with this floor, or the quads would show in soft pictures.
STEPS, STEP_FLOOR = 0.3, 0.05

# A pupil is also drawn to its teacher's answer, which scatters far less than the right one does.
TEACHING = 1.0


@dataclass(frozen=True)
class Batch:
    features: Tensor
    luma: Tensor
    chroma: Tensor
    figures: Tensor
    units: Tensor
    wanted: Tensor


def tile_errors(error: Tensor) -> Tensor:
    """[crop, luma or chroma, tile]"""
    squares = error.square()
    both = torch.stack([squares[..., :4].mean(-1) + FLOOR[0], squares[..., 4:].mean(-1) + FLOOR[1]])
    return functional.avg_pool2d(both, TILE).flatten(2).transpose(0, 1)


def step_errors(error: Tensor) -> Tensor:
    """[crop]"""
    luma = functional.pixel_shuffle(error[..., :4].permute(0, 3, 1, 2), 2)
    return sum(luma.diff(dim=axis).square().mean((1, 2, 3)) for axis in (2, 3)) / 2 + STEP_FLOOR


def change_of(network: Graph, batch: Batch) -> Tensor:
    with torch.autocast("cuda", torch.bfloat16, batch.features.is_cuda, cache_enabled=False):
        outputs = outputs_of(network, batch.features, batch.figures)
    return mix(outputs.float(), batch.luma, batch.chroma, batch.units)


def loss_of(change: Tensor, batch: Batch, taught: Tensor | None) -> Tensor:
    after, before = tile_errors(change - batch.wanted), tile_errors(batch.wanted)
    harm = functional.relu((after / before).log()).mean(2)
    noise = batch.luma[..., INPUT, :] - batch.wanted[..., :4]
    clean = noise.square().mean((1, 2, 3)) < CLEAN_VARIANCE
    care = torch.where(clean, CARE, 1)[:, None]
    loss = (after.mean(2) / before.mean(2)).log() + HARM * care * harm
    if taught is not None:
        loss = loss + TEACHING * tile_errors(change - taught).mean(2) / after.mean(2).detach()
    luma, chroma = loss.mean(0)
    steps = step_errors(change - batch.wanted) / step_errors(batch.wanted)
    return luma + CHROMA * chroma + STEPS * steps.log().mean()


class Loss(nn.Module):
    """It holds the networks, of which the first teaches the others."""

    def __init__(self, networks: Sequence[Graph]) -> None:
        super().__init__()
        self.networks, self.variations = nn.ModuleList(networks), Variations()

    def draw(self, count: int) -> tuple[Tensor, Tensor]:
        """The variations of so many pictures, and the corners of their crops."""
        ways = self.variations.draw(count)
        return ways, torch.randint(QUADS - SIDE + 1, (2, count, 1, 1), device=ways.device)

    def forward(self, pictures: Pictures, ways: Tensor, corners: Tensor) -> Tensor:
        y, x = (at + corner for at, corner in zip(self.variations.places(ways, SIDE), corners))
        crop = (torch.arange(len(ways), device=ways.device)[:, None, None], y, x)
        evidence, wanted, figures, units = self.variations.vary(
            ways, pictures.evidence[crop], pictures.wanted[crop], pictures.figures, pictures.units
        )
        batch = Batch(*prepare(evidence, units), figures, units, wanted)
        taught, *others = (change_of(network, batch) for network in self.networks)
        terms = [loss_of(change, batch, taught.detach()) for change in others]
        return torch.stack([loss_of(taught, batch, None), *terms])
