# SPDX-License-Identifier: LGPL-2.1-or-later
"""Varies a crop in the ways that would vary its right answer likewise.

Without that, a network soon knows each scene by its figures and its colours.
"""

from __future__ import annotations

import itertools

import torch
from torch import Tensor, nn

from .network import CLUES, EVIDENCE, UNIT_FIGURE

LEVEL = 6 * CLUES  # the first channel of the mean Y, U and V

GAIN = 0.3  # octaves of contrast
FIGURE_NOISE = 0.06
LEVEL_NOISE = (12, 6, 6)  # codes


def channel_orders() -> tuple[Tensor, Tensor]:
    """For each way of mirroring, the channel that each of the evidence and of the answer is from.

    From bit 0 of its number: mirror x, mirror y, transpose, reverse time, exchange U and V.
    """
    evidence, wanted = [], []
    for swap, reverse, transpose, y, x in itertools.product((0, 1), repeat=5):
        corners = [(i >> 1, i & 1) if transpose else (i & 1, i >> 1) for i in range(4)]
        luma = [(column ^ x) + 2 * (row ^ y) for column, row in corners]
        chroma = [swap, 1 - swap]
        clues = [0, 1, 3, 2, 5, 4] if reverse else range(CLUES)
        evidence.append(
            [4 * clue + i for clue in clues for i in luma]
            + [4 * CLUES + 2 * clue + i for clue in clues for i in chroma]
            + [LEVEL, *(LEVEL + 1 + i for i in chroma), EVIDENCE - 1]
        )
        wanted.append([*luma, *(4 + i for i in chroma)])
    return torch.tensor(evidence), torch.tensor(wanted)


class Variations(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        names = ("evidence_orders", "wanted_orders", "level_noise")
        for name, table in zip(names, (*channel_orders(), torch.tensor(LEVEL_NOISE))):
            self.register_buffer(name, table, persistent=False)

    def draw(self, count: int) -> Tensor:
        return torch.randint(len(self.wanted_orders), (count,), device=self.level_noise.device)

    def places(self, ways: Tensor, side: int) -> tuple[Tensor, Tensor]:
        """The row and the column of a crop that each of its quads comes from."""
        span, ways = torch.arange(side, device=ways.device), ways[:, None, None]
        y = torch.where(ways & 4 > 0, span, span[:, None])
        x = torch.where(ways & 4 > 0, span[:, None], span)
        last = side - 1
        return torch.where(ways & 2 > 0, last - y, y), torch.where(ways & 1 > 0, last - x, x)

    def vary(
        self, ways: Tensor, evidence: Tensor, wanted: Tensor, figures: Tensor, units: Tensor
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Mirrors the channels of crops that were read at `places`, and varies their levels."""
        evidence, wanted = (
            crops.gather(-1, orders[ways][:, None, None].expand_as(crops)).float()
            for crops, orders in ((evidence, self.evidence_orders), (wanted, self.wanted_orders))
        )
        octaves = GAIN * (2 * torch.rand_like(units[:, :1]) - 1)
        gain = octaves.exp2()[:, None, None]
        chroma_gain = gain * torch.randn_like(gain).sign()

        evidence[..., : 4 * CLUES] *= gain
        evidence[..., 4 * CLUES : LEVEL] *= chroma_gain
        shift = self.level_noise * torch.randn(len(ways), 1, 1, 3, device=ways.device)
        evidence[..., LEVEL : LEVEL + 3] += shift
        wanted[..., :4] *= gain
        wanted[..., 4:] *= chroma_gain

        figures = figures.clone()
        figures[:, UNIT_FIGURE : UNIT_FIGURE + 2] += 0.5 * octaves
        measured = figures[:, : UNIT_FIGURE + 2]
        measured += FIGURE_NOISE * torch.randn_like(measured)
        return evidence, wanted, figures, units * octaves.exp2()
