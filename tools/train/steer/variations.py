# SPDX-License-Identifier: LGPL-2.1-or-later
"""Varies what the network sees of a strip, in ways that vary its right answer likewise.

Without that, it soon knows each scene by its levels.
"""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..graph import PLANE, Graph
from ..scenes.picture import SIDE
from . import layout
from .examples import POINTS, Strips

GAIN = 0.35  # Octaves of contrast.
LEVEL_NOISE = 0.08  # In the units of the features.


class Ways(NamedTuple):
    """For each strip."""

    mirror: Tensor  # From bit 0: mirror x, mirror y, transpose.
    gains: Tensor  # Of luma and chroma.
    shifts: Tensor  # For each channel.


def point_orders() -> Tensor:
    grid = torch.arange(POINTS * POINTS).view(POINTS, POINTS)
    grids = (grid.flip([a for a in (0, 1) if way >> (1 - a) & 1]) for way in range(8))
    return torch.stack([(g.T if way & 4 else g).flatten() for way, g in enumerate(grids)])


def with_axes_exchanged(has_bands: list[bool]) -> Tensor:
    """The channel that each comes from, without and with a transposition."""
    channels = torch.arange(len(has_bands) * PLANE).view(-1, PLANE)
    exchanged = channels[:, [0, 1, 2, 3, 4, 5, 7, 6]]
    return torch.stack([channels, exchanged.where(torch.tensor(has_bands)[:, None], channels)])


def energy_kinds() -> Tensor:
    """For each feature: 0 if it is a log energy of luma, 1 of chroma, and else 2."""
    kinds = torch.full((layout.FEATURES, PLANE), 2)
    for kind in range(2):
        first = kind * layout.BLOCK_FEATURES
        kinds[first : first + layout.SPECTRA] = kinds[first + layout.SPECTRA, :2] = kind
    kinds[layout.LEVELS, :6] = torch.tensor([0, 1, 1, 0, 1, 1])
    kinds[layout.MOTION, 0] = 0
    return kinds.flatten()


class Variations(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        spectra = [plane < layout.SPECTRA for plane in range(layout.BLOCK_FEATURES)]
        levels = torch.zeros(layout.FEATURES, PLANE)
        levels[layout.LEVELS, 6:] = levels[layout.MOTION, 1] = LEVEL_NOISE
        banded = [order != layout.CONTROLS for order in range(layout.ORDERS)]
        tables = {
            "points": point_orders(),
            "points_back": point_orders().argsort(1),
            "features": with_axes_exchanged([*spectra, *spectra, False, False]).flatten(1),
            "orders": with_axes_exchanged(2 * banded).flatten(1),
            "kinds": energy_kinds(),
            "levels": levels.flatten(),
        }
        for name, table in tables.items():
            self.register_buffer(name, table, persistent=False)

    def draw(self, count: int) -> Ways:
        device = self.levels.device
        octaves = GAIN * (2 * torch.rand(count, 2, device=device) - 1)
        octaves[:, 1] = octaves[:, 0] + octaves[:, 1] * (torch.rand(count, device=device) < 0.5)
        shifts = self.levels * torch.randn(count, len(self.levels), device=device)
        return Ways(torch.randint(8, (count,), device=device), octaves.exp2(), shifts)

    def scaled(self, strips: Strips, ways: Ways) -> Strips:
        is_luma = torch.arange(strips.noisy.shape[2], device=ways.gains.device) < SIDE * SIDE
        luma, chroma = ways.gains.T[..., None, None]
        gain = torch.where(is_luma, luma, chroma)
        around = strips.around * torch.stack([luma, chroma, chroma], 2)[..., None]

        features = strips.features.float()
        energies = ((4 * features + 3).exp2() - layout.ENERGY_FLOOR).clamp(min=0)
        energies = energies * ways.gains.square()[:, self.kinds.clamp(max=1)][:, None, None]
        varied = (energies + layout.ENERGY_FLOOR).log2() / 4 - 0.75
        features = torch.where(self.kinds < 2, varied, features) + ways.shifts[:, None, None]
        noisy, noise = strips.noisy * gain, strips.noise * gain
        pilot = strips.pilot * gain[-len(strips.pilot) :]
        return Strips(noisy, noise, strips.luma, strips.chroma, features, around, pilot)

    def run(self, network: Graph, features: Tensor, ways: Ways) -> Tensor:
        """Runs it on mirrored features, and mirrors its orders back: [picture, channel, y, x]."""

        def mirrored(x: Tensor, points: Tensor, channels: Tensor) -> Tensor:
            points, channels = points[ways.mirror], channels[ways.mirror // 4]
            x = x.gather(2, points[:, None, :, None].expand(x.shape))
            return x.gather(3, channels[:, None, None].expand(x.shape))

        def as_maps(x: Tensor) -> Tensor:
            return x.reshape(-1, POINTS, POINTS, x.shape[-1]).permute(0, 3, 1, 2)

        orders = network(as_maps(mirrored(features, self.points, self.features)))
        orders = orders.permute(0, 2, 3, 1).reshape(*features.shape[:3], -1)
        return as_maps(mirrored(orders, self.points_back, self.orders))
