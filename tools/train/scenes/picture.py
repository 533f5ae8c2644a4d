# SPDX-License-Identifier: LGPL-2.1-or-later
"""A scene's frames as 4:2:0 planes on the device, and what is decided before they are drawn."""

from __future__ import annotations

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional as F

SIDE = 192
NEUTRAL = 128.0


@dataclass(frozen=True)
class Shot:
    frames: int
    static: bool  # The camera stands still, and little moves.
    night: bool
    monochrome: bool
    interlaced: bool  # The frames are the fields of one parity.
    full_range: bool
    depth: int
    harsh: bool  # The camera aliases and sharpens, so that fine detail shimmers like noise.
    restless: bool  # Most of the picture moves in ways that cannot be followed.

    @property
    def shape(self) -> tuple[int, int, int]:
        return self.frames, SIDE, SIDE

    @property
    def black(self) -> float:
        return 0.0 if self.full_range else 16.0

    @property
    def white(self) -> float:
        return 255.0 if self.full_range else 235.0


@dataclass(frozen=True)
class Planes:
    """Floating-point 8-bit codes."""

    luma: Tensor  # [frame, 1, row, column]
    chroma: Tensor  # [frame, 2, row, column]

    def painted(self, cover: Tensor, luma: float, colour_too: bool = True) -> Planes:
        """Lays grey over the frames, with the opacity `cover`, which is laid out like luma."""
        chroma = self.chroma
        if colour_too:
            chroma = chroma + F.avg_pool2d(cover, 2) * (NEUTRAL - chroma)
        return Planes(self.luma + cover * (luma - self.luma), chroma)

    def under(self, other: Planes, cover: Tensor) -> Planes:
        """Lays other frames over these, in the same way."""
        chroma = self.chroma.lerp(other.chroma, F.avg_pool2d(cover, 2))
        return Planes(self.luma.lerp(other.luma, cover), chroma)

    def enlarged(self, side: int, mode: str) -> Planes:
        """Scales a corner of that side up to the whole frame."""
        return Planes(
            F.interpolate(self.luma[..., :side, :side], SIDE, mode=mode),
            F.interpolate(self.chroma[..., : side // 2, : side // 2], SIDE // 2, mode=mode),
        )

    def flat(self) -> Tensor:
        """Each frame as a row in the order of yuv420p, within 0 to 255."""
        return torch.cat([self.luma.flatten(1), self.chroma.flatten(1)], 1).clamp_(0, 255)

    def codes(self, depth: int = 8) -> Tensor:
        """The same, rounded to what so many bits hold."""
        return self.flat().mul_(2 ** (depth - 8)).round_().div_(2 ** (depth - 8))


def split(flat: Tensor) -> list[Tensor]:
    """Views of the Y, U and V planes in rows of yuv420p, each [frame, row, column]."""
    y, u, v = flat.split([SIDE**2, SIDE**2 // 4, SIDE**2 // 4], 1)
    return [y.view(-1, SIDE, SIDE), *(c.view(-1, SIDE // 2, SIDE // 2) for c in (u, v))]


def from_codes(flat: Tensor) -> Planes:
    y, u, v = split(flat.float())
    return Planes(y[:, None], torch.stack([u, v], 1))
