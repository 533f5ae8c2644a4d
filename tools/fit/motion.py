# SPDX-License-Identifier: LGPL-2.1-or-later
"""Vectors of 16x16 blocks that lie 8 apart, in the manner of the filter's own search."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional as F

from .source import RADIUS

MARGIN = 24


def window_start(t: int, frames: int) -> int:
    """The window keeps its length at the ends of a clip by shifting."""
    return max(min(t - RADIUS, frames - 2 * RADIUS - 1), 0)


def patches(video: Tensor, t: Tensor, at: Tensor, size: int) -> Tensor:
    """Squares of video [clip, frame, row, column] with corners at[clip, ..., (y, x)]."""
    clip = torch.arange(len(video)).view(-1, *[1] * (at.dim() - 2))
    return video.unfold(2, size, 1).unfold(3, size, 1)[clip, t, at[..., 0], at[..., 1]]


def square(reach: int) -> Tensor:
    return torch.cartesian_prod(*[torch.arange(-reach, reach + 1)] * 2)


def median(vectors: Tensor) -> Tensor:
    """Over 3x3 blocks of a map [clip, frame, row, column, (y, x)]."""
    for axis in (2, 3):
        n = vectors.shape[axis]
        vectors = vectors.index_select(axis, torch.arange(-1, n + 1).clamp(0, n - 1))
    return vectors.unfold(2, 3, 1).unfold(3, 3, 1).flatten(-2).median(-1).values


@dataclass
class Motion:
    """Both are [clip, frame, slot in the frame's window, block row, block column, (y, x)]."""

    vector: Tensor
    phase: Tensor  # eighths of a pixel, -4..4


class Search:
    def __init__(self, guide: Tensor, sigma: Tensor) -> None:
        levels = [guide, F.avg_pool2d(guide, 2), F.avg_pool2d(guide, 4)]
        self.pyramid = [F.pad(level, [MARGIN] * 4, "replicate") for level in levels]
        self.variance = sigma.square().view(-1, 1, 1, 1, 1)
        rows, columns = (torch.arange(8, side - 7, 8) for side in guide.shape[2:])
        self.centres = torch.stack(torch.meshgrid(rows, columns, indexing="ij"), -1)

    def distances(self, t: Tensor, hop: int, seed: Tensor, reach: int, level: int = 0) -> Tensor:
        """Squared differences from frames t to t + hop, over square(reach) round the seed."""
        video, size = self.pyramid[level], (16, 12, 8)[level]
        corner = (self.centres >> level) - size // 2 + MARGIN
        last = torch.tensor(video.shape[2:]) - size - 2 * reach
        t = t[:, None, None]
        block = patches(video, t, corner.expand_as(seed), size)
        at = (corner + seed - reach).clamp(min=0).minimum(last)
        area, span = patches(video, t + hop, at, size + 2 * reach), range(2 * reach + 1)
        shifts = (area[..., y : y + size, x : x + size] for y in span for x in span)
        norms = [torch.linalg.vector_norm(s - block, dim=(-1, -2)) for s in shifts]
        return torch.stack(norms, -1).square()

    def refine(self, t: Tensor, hop: int, seed: Tensor, reach: int, level: int = 0) -> Tensor:
        offsets = square(reach)
        pull = 12 / 4**level * self.variance * offsets.abs().sum(1).clamp(max=4)
        return seed + offsets[(self.distances(t, hop, seed, reach, level) + pull).argmin(-1)]

    def adjacent(self, t: Tensor, hop: int) -> Tensor:
        zero = torch.zeros(len(self.variance), len(t), *self.centres.shape, dtype=torch.long)
        vectors = self.refine(t, hop, zero, 6, 2)
        vectors = self.refine(t, hop, 2 * median(vectors), 2, 1)
        vectors = self.refine(t, hop, 2 * median(vectors), 2)
        return self.refine(t, hop, median(vectors), 3)

    def chain(self, t: Tensor, hop: int, so_far: Tensor, onward: Tensor) -> Tensor:
        last = torch.tensor(self.centres.shape[:2]) - 1
        block = ((self.centres + so_far - 4) // 8).clamp(min=0).minimum(last)
        index = (block[..., :1] * self.centres.shape[1] + block[..., 1:]).expand_as(block)
        further = onward.flatten(2, 3).gather(2, index.flatten(2, 3)).view_as(so_far)
        return self.refine(t, hop, so_far + further, 2)

    def phase(self, t: Tensor, hop: int, vector: Tensor) -> Tensor:
        """The vertex of a parabola, drawn toward zero where noise outweighs its curvature."""
        d = self.distances(t, hop, vector, 1)
        before, centre, after = d[..., [1, 3]], d[..., 4:5], d[..., [7, 5]]
        curvature = 2 * (before + after - 2 * centre).clamp(min=0) + 400 * self.variance
        return (8 * (before - after) / curvature).round().clamp(-4, 4).long()


def estimate(guide: Tensor, sigma: Tensor) -> Motion:
    """Of guide [clip, frame, row, column], whose noise is sigma [clip]."""
    clips, frames = guide.shape[:2]
    search = Search(guide, sigma)
    shape = (clips, frames, 2 * RADIUS + 1, *search.centres.shape)
    motion = Motion(torch.zeros(shape, dtype=torch.long), torch.zeros(shape, dtype=torch.long))
    every = torch.arange(frames)
    own_slot = every - torch.tensor([window_start(t, frames) for t in range(frames)])
    for way in (-1, 1):
        for hop in range(way, way * (2 * RADIUS + 1), way):
            t = every[(own_slot + hop - RADIUS).abs() <= RADIUS]
            slot = own_slot[t] + hop
            if hop == way:
                vector = search.adjacent(t, hop)
            else:
                reached = t + hop - way
                onward = motion.vector[:, reached, own_slot[reached] + way]
                vector = search.chain(t, hop, motion.vector[:, t, slot - way], onward)
            motion.vector[:, t, slot] = vector
            motion.phase[:, t, slot] = search.phase(t, hop, vector)
    return motion
