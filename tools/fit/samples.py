# SPDX-License-Identifier: LGPL-2.1-or-later
"""Training samples: noisy scenes with their groups."""

import random
from typing import NamedTuple

import torch
from torch import Tensor

from .collab import Clips, sample_index, scatter
from .groups import Groups, Style, collect
from .motion import Motion
from .noise import Noise, random_noise
from .scenes import FRAMES, SIZE, chance, scene

BATCH = 16  # scenes that share a style and a grid
BORDER = 20  # references this near an edge are left out, so that tracks stay in the picture


class Samples(NamedTuple):
    clips: Clips
    groups: Groups
    counted: Tensor  # the pixels that the loss counts

    def pick(self, which: Tensor) -> "Samples":
        clips, groups = (x[which] for x in self.clips), (x[which] for x in self.groups)
        return Samples(Clips(*clips), Groups(*groups), self.counted[which])


def join_clips(parts: list[Clips]) -> Clips:
    return Clips(*(torch.cat(same) for same in zip(*parts, strict=True)))


def join(parts: list[Samples]) -> Samples:
    groups = (torch.cat(same) for same in zip(*(p.groups for p in parts), strict=True))
    counted = torch.cat([p.counted for p in parts])
    return Samples(join_clips([p.clips for p in parts]), Groups(*groups), counted)


def luma_clip(clean: Tensor, noise: Noise) -> Clips:
    noisy = noise.add(clean)[None]
    sigma, slope = torch.tensor([float(noise.sigma)]), torch.tensor([noise.slope])
    return Clips(clean[None], noisy, noisy, sigma, noise.spectrum()[None], slope, noisy)


def random_clip(sources: list[Tensor]) -> Clips:
    """The believed noise is a few percent off, as a measurement would be."""
    (luma, chroma), noise = scene(sources), random_noise()
    clip = luma_clip(luma, noise)
    if chance(0.2):  # guided by luma at half size, which halves its noise
        guide = luma_clip(luma, Noise(noise.sigma / 2))
        clip = luma_clip(chroma, noise)._replace(guide=guide.noisy, guide_sigma=guide.guide_sigma)
    error = 0.025 * (torch.randn(1) + torch.randn(8, 8))
    return clip._replace(spectrum=clip.spectrum * error.exp())


def random_batch(sources: list[Tensor]) -> Clips:
    return join_clips([random_clip(sources) for _ in range(BATCH)])


def style_of(batch: int) -> Style:
    """Of 16 batches, one is of stills, one of short scenes and one of best matches."""
    special = {3: Style(scene=1), 7: Style(scene=random.choice((2, 3, 4, 6))), 11: Style(best=True)}
    return special.get(batch % 16, Style())


def samples(clips: Clips, motion: Motion, step: int, style: Style) -> Samples:
    """Keeps the central groups, and counts the pixels that few of the others reach."""
    every = collect(clips.guide, motion, step, style)
    side, skip = round((every.corner.shape[1] / FRAMES) ** 0.5), BORDER // step
    keep = slice(skip + 1, skip + 1 + (SIZE - 8 - 2 * BORDER) // step + 1)
    grids = (torch.unflatten(x, 1, (FRAMES, side, side))[:, :, keep, keep] for x in every)
    central = Groups(*(x.flatten(1, 3) for x in grids))
    some, full = (
        scatter(clips.noisy, sample_index(clips.noisy, g), torch.ones(())) for g in (central, every)
    )
    return Samples(clips, central, some > 0.8 * full)
