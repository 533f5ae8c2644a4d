# SPDX-License-Identifier: LGPL-2.1-or-later
"""Sets footage, photographs and text in motion. Results are [frame, channel, row, column]."""

from __future__ import annotations

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from .dice import Dice
from .picture import SIDE, Shot
from .shapes import axis


def positions(dice: Dice, shot: Shot, speed: float, churn: bool = False) -> Tensor:
    """Where each pixel lies in a layer that pans, shakes, turns, zooms and bends.

    The result is [frame, row, column, 2], in pixels from the middle. A layer that churns also
    moves at random from place to place, like water or leaves.
    """
    t = np.arange(shot.frames) - shot.frames / 2
    turn = np.exp(t * speed * complex(dice.gauss(0, 0.003), dice.gauss(0, 0.002)))
    steps = dice.arrays.normal(0, dice.choice((0, 0.15, 0.4)), (shot.frames, 2))
    shift = speed * (t[:, None] * dice.arrays.normal(0, (1, 0.7)) + steps.cumsum(0))
    if dice.chance(0.15):  # A camera on a rail, or a drawing that slides.
        turn = np.ones(shot.frames, complex)
        shift = shift.round() if dice.chance(0.4) else shift
    pitch = 2 if shot.interlaced else 1
    table = [np.c_[turn.real, turn.imag], pitch * np.c_[-turn.imag, turn.real], shift, np.c_[t, t]]
    across, down, origin, time = dice.tensor(table)[:, :, None, None]
    offsets = axis(dice.device) - (SIDE - 1) / 2
    at = (origin + across * offsets[:, None]) + down * offsets[:, None, None]
    if speed and dice.chance(0.7):
        bend = dice.field((2, SIDE, SIDE), dice.uniform(10, 30)).permute(1, 2, 0)
        at += bend * (time * (min(speed, 3) * 2 * dice.uniform(0, 0.6) ** 2))
    if churn:
        width = dice.log_uniform(2, 14)
        eddies = dice.field((shot.frames, 2, SIDE, SIDE), width)
        eddies = dice.carried(eddies, dice.uniform(0.3, 0.97)).permute(0, 2, 3, 1)
        at += min(dice.log_uniform(0.4, 12), width) * eddies
    return at


def read(image: Tensor, grid: Tensor, mode: str = "bicubic") -> Tensor:
    """Samples one frame, or one for each of the grid's, at coordinates from -1 to 1."""
    frames = image.expand(len(grid), -1, -1, -1)
    return F.grid_sample(frames, grid, mode, "reflection", align_corners=False)


def view(dice: Dice, source: Tensor, at: Tensor, scale: float, aliasing: float) -> Tensor:
    """Reads a random part of a source, `scale` of its pixels to one, and gives 0 to 1.

    Of that reduction, a factor of `aliasing` is not filtered, as in many cameras.
    """
    image = source / 255
    size = np.array([source.shape[3], source.shape[2]])
    if scale > aliasing:
        reduced = [round(int(side) * aliasing / scale) for side in size[::-1]]
        image = F.interpolate(image, reduced, mode="bicubic", antialias=True)
    room = np.maximum(1 - SIDE * scale / size, 0)
    centre, step = dice.tensor([dice.arrays.uniform(-room, room), 2 * scale / size])
    return read(image, torch.addcmul(centre, at, step))


def moving(dice: Dice, shot: Shot, source: Tensor, at: Tensor) -> Tensor:
    """A view at a random scale, at times enlarged and so soft, at times with motion blur."""
    largest = min(source.shape[2:]) / SIDE
    scale = dice.log_uniform(0.35, 1) if dice.chance(0.2) else dice.uniform(1, min(largest, 3.2))
    if shot.harsh:
        scale = max(min(largest, 4) * dice.uniform(0.55, 1), 1)
        return view(dice, source, at, scale, dice.uniform(1.6, 3.5))
    layer = view(dice, source, at, scale, dice.uniform(1, 1.8))
    if len(at) > 1 and dice.chance(0.25):
        half_way = (at[1] - at[0]) * (dice.uniform(0.1, 0.25) * 2 / SIDE)
        grid = unmoved(dice) + half_way
        layer = (layer + nudged(layer, grid) + nudged(layer, grid - 2 * half_way)) / 3
    return layer


def unmoved(dice: Dice) -> Tensor:
    """The grid that reads each pixel from its own place."""
    centres = (2 * axis(dice.device) + 1) / SIDE - 1
    return torch.stack(torch.meshgrid(centres, centres, indexing="xy"), -1)


def nudged(layer: Tensor, grid: Tensor) -> Tensor:
    return read(layer, grid.expand(len(layer), -1, -1, -1), "bilinear")


def footage(dice: Dice, shot: Shot, excerpt: Tensor) -> Tensor:
    """Real motion: a plain crop, or one that a second camera moves over."""
    start = dice.randint(0, len(excerpt) - shot.frames)
    frames = excerpt[start : start + shot.frames]
    if shot.interlaced or dice.chance(0.5):
        return moving(dice, shot, frames, positions(dice, shot, dice.log_uniform(0.1, 6)))
    top, left = (dice.randint(0, side - SIDE) for side in frames.shape[2:])
    return frames[..., top : top + SIDE, left : left + SIDE] / 255


def outline(dice: Dice, at: Tensor) -> Tensor:
    """The opacity of random shapes that move with a layer, from spray to large bodies."""
    width = dice.log_uniform(1.5, 8) if dice.chance(0.35) else dice.uniform(8, 35)
    heights = dice.field((1, 1, SIDE, SIDE), width) - dice.uniform(0, 2.2)
    heights *= width * dice.uniform(0.3, 1.5)
    return read(heights, at * (2 / SIDE), "bilinear").clamp_(0, 1)


def lettering(dice: Dice, shot: Shot, page: Tensor) -> Tensor:
    """The opacity of lines of text, 6 to 40 pixels high, that stand, roll or crawl."""
    velocity = np.zeros(2)
    if dice.chance(0.55):
        velocity[int(dice.chance(0.8))] = dice.choice((1, 2, dice.uniform(0.3, 4)))
    shift = dice.tensor(np.arange(shot.frames)[:, None] * velocity)[:, None, None]
    at = unmoved(dice) * (SIDE / 2) + shift
    return view(dice, page, at, dice.log_uniform(1.2, 8), dice.uniform(1, 2)).clamp_(0, 1)
