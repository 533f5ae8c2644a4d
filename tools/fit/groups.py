# SPDX-License-Identifier: LGPL-2.1-or-later
"""Collects the eight members of each reference patch."""

import random
from typing import NamedTuple

import torch
from torch import Tensor

from .motion import Motion, patches, square, window_start
from .source import BEST_REFINE, RADIUS, SEARCH

LAST_RESORT, NEVER = 1e7, 1e9  # more than any distance


class Groups(NamedTuple):
    corner: Tensor  # [clip, group, member]: offset from the clip's first sample
    phase: Tensor  # [clip, group, member, (y, x)]
    searched: Tensor  # [clip, group]: share of the other seven found by search, not on the track


class Style(NamedTuple):
    scene: int = 0  # a cut after every so many frames
    best: bool = False


def grid(side: int, step: int) -> Tensor:
    """Reference positions at a random offset, the first and last flush with the edges."""
    count = (side - 10) // step + 3
    return (torch.arange(count) * step - random.randrange(step)).clamp(0, side - 8)


def collect_frame(guide: Tensor, motion: Motion, t: int, at: Tensor, style: Style) -> Groups:
    clips, frames, height, width = guide.shape
    row, column = ((at // 8).minimum(torch.tensor(motion.vector.shape[3:5]) - 1)).unbind(1)
    vector, phase = (m[:, t, :, row, column].transpose(1, 2) for m in (motion.vector, motion.phase))
    frame = window_start(t, frames) + torch.arange(2 * RADIUS + 1)
    scene = style.scene or frames
    penalty = (frame // scene != t // scene) * NEVER - (frame == t) * LAST_RESORT
    tracked = len(frame)

    if style.best or style.scene:
        # Further candidates: a square round the reference and, for best, round each vector.
        own = t - window_start(t, frames)
        near = [s for s in range(tracked) if s == own or (style.best and abs(s - own) <= 2)]
        squares = [square(SEARCH if s == own else BEST_REFINE) for s in near]
        squares = [offsets[offsets.any(1)] for offsets in squares]
        slot = torch.cat([torch.full((len(o),), s) for s, o in zip(near, squares, strict=True)])
        vector = torch.cat([vector, vector[:, :, slot] + torch.cat(squares)], 2)
        phase = torch.cat([phase, torch.zeros_like(phase[:, :, slot])], 2)
        frame = torch.cat([frame, frame[slot]])
        penalty = torch.cat([penalty, torch.full(slot.shape, 0 if style.best else LAST_RESORT)])

    wanted = at[:, None] + vector
    where = wanted.clamp(min=0).minimum(torch.tensor([height - 8, width - 8]))
    reference = patches(guide, torch.tensor(t), at.expand(clips, -1, -1), 8)
    distance = (patches(guide, frame, where, 8) - reference[:, :, None]).square().sum((-1, -2))
    distance[..., tracked:] += (where != wanted).any(-1)[..., tracked:] * NEVER
    chosen = (distance + penalty).topk(8, largest=False).indices
    corner = (frame * height + where[..., 0]) * width + where[..., 1]
    searched = ((chosen >= tracked).sum(2) / 7).clamp(min=float(style.best))
    phase = phase.gather(2, chosen[..., None].expand(-1, -1, -1, 2))
    return Groups(corner.gather(2, chosen).int(), phase.to(torch.int8), searched)


def collect(guide: Tensor, motion: Motion, step: int, style: Style) -> Groups:
    """Every group of guide [clip, frame, row, column], by frame, then row, then column."""
    found = []
    for t in range(guide.shape[1]):
        at = torch.cartesian_prod(*(grid(side, step) for side in guide.shape[2:]))
        found.append(collect_frame(guide, motion, t, at, style))
    return Groups(*(torch.cat(part, 1) for part in zip(*found, strict=True)))
