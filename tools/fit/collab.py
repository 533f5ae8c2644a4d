# SPDX-License-Identifier: LGPL-2.1-or-later
"""One sweep over given groups: transform, shrink, invert, aggregate."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from .bases import haar, shifted_dcts
from .groups import Groups
from .noise import brightness_curve
from .rule import Weights, member_weights, shrink
from .source import KAISER_BETA, PILOT_NOISE

GROUPS_AT_ONCE = 1 << 16


class Clips(NamedTuple):
    """Pictures are [clip, frame, row, column]. The noise is as the filter believes it to be."""

    clean: Tensor
    noisy: Tensor
    guide: Tensor  # what motion and groups are found on
    guide_sigma: Tensor  # [clip]
    spectrum: Tensor  # [clip, u, v]
    slope: Tensor  # [clip]
    pilot: Tensor  # the first sweep's result; unused until there is one

    def guided_by(self, result: Tensor) -> "Clips":
        return self._replace(guide=result, guide_sigma=self.guide_sigma * PILOT_NOISE**0.5)


class Spectra(NamedTuple):
    """Coefficients are [group, m, u, v], in units of sigma."""

    c: Tensor
    p: Tensor | None  # the pilot's
    sigma: Tensor  # [group, 1, u, v], in 8-bit codes
    searched: Tensor  # [group, 1, 1, 1]


# Gives the estimate of the clean coefficients, and a weight [group, member].
Shrink = Callable[[Spectra], tuple[Tensor, Tensor]]


def fitted(weights: Weights) -> Shrink:
    def apply(spectra: Spectra) -> tuple[Tensor, Tensor]:
        estimate, gain = shrink(weights, spectra.c, spectra.p, spectra.searched)
        return estimate, member_weights(weights, gain)

    return apply


def sample_index(video: Tensor, groups: Groups) -> Tensor:
    """Where each member's samples lie in the flattened video: [group, member, row, column]."""
    first = torch.arange(len(video))[:, None, None] * video[0].numel()
    patch = torch.arange(8)[:, None] * video.shape[-1] + torch.arange(8)
    return (groups.corner + first).reshape(-1, 8, 1, 1) + patch


def scatter(video: Tensor, index: Tensor, values: Tensor) -> Tensor:
    total = torch.zeros(video.numel())
    return total.index_add(0, index.flatten(), values.expand(index.shape).flatten()).view_as(video)


def across_members(matrix: Tensor, planes: Tensor) -> Tensor:
    return (matrix.expand(len(planes), 8, 8) @ planes.flatten(2)).view_as(planes)


class Collab:
    def __init__(self, piloted: bool) -> None:
        self.piloted, self.dcts, self.haar = piloted, shifted_dcts(), haar()
        kaiser = torch.kaiser_window(8, periodic=False, beta=KAISER_BETA)
        self.taper = torch.outer(kaiser, kaiser)

    def bases(self, groups: Groups) -> tuple[Tensor, Tensor]:
        phase = groups.phase.flatten(0, 1).long() + 4
        return self.dcts[phase[..., 0]], self.dcts[phase[..., 1]]

    def spectra(self, clips: Clips, groups: Groups) -> Spectra:
        index, (down, across) = sample_index(clips.noisy, groups), self.bases(groups)

        def transform(video: Tensor) -> Tensor:
            return across_members(self.haar, down @ video.take(index) @ across.mT)

        c = transform(clips.noisy)
        brightness = c[:, 0, 0, 0].view(len(clips.slope), -1) / 512**0.5
        curve = brightness_curve(brightness, clips.slope[:, None])
        sigma = (curve[..., None, None] * clips.spectrum[:, None]).view(-1, 1, 8, 8)
        p = transform(clips.pilot) / sigma if self.piloted else None
        return Spectra(c / sigma, p, sigma, groups.searched.reshape(-1, 1, 1, 1))

    def filter(self, clips: Clips, groups: Groups, rule: Shrink) -> tuple[Tensor, Tensor]:
        """The change to each member [group, member, row, column], and its weight."""
        spectra, (down, across) = self.spectra(clips, groups), self.bases(groups)
        estimate, weight = rule(spectra)
        change = across_members(self.haar.T, (estimate - spectra.c) * spectra.sigma)
        return down.mT @ change @ across, weight

    def denoise(self, clips: Clips, every: Groups, rule: Shrink) -> Tensor:
        total, weights = torch.zeros_like(clips.noisy), torch.zeros_like(clips.noisy)
        count = GROUPS_AT_ONCE // len(total)
        for start in range(0, every.corner.shape[1], count):
            groups = Groups(*(x[:, start : start + count] for x in every))
            change, weight = self.filter(clips, groups, rule)
            index, weight = sample_index(total, groups), weight[..., None, None] * self.taper
            total = total + scatter(total, index, change * weight)
            weights = weights + scatter(total, index, weight)
        return clips.noisy + total / weights.clamp(min=1e-9)
