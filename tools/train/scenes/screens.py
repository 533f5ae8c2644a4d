# SPDX-License-Identifier: LGPL-2.1-or-later
"""Draws what a computer makes: pages, slides, charts and patterns. They never have noise."""

from __future__ import annotations

import torch
from torch import Tensor
from torch.nn import functional as F

from . import layers, shapes
from .dice import Dice
from .picture import SIDE, Planes, Shot
from .render import colour, develop, with_stripes, with_wires
from .sources import Sources


def paint(dice: Dice) -> Tensor:
    """Black, white, a grey, a pure colour or any colour."""
    grey = dice.choice((0, 1, dice.random()))
    return colour(dice, *dice.choice(((grey, grey), (grey, grey), (-2, 3), (0, 1)))).clamp_(0, 1)


def legible(dice: Dice, ground: Tensor) -> Tensor:
    """Faint marks on grey would look like frozen grain."""
    ink = paint(dice)
    return ink if (ink - ground[0]).abs().mean() > 0.2 else (ink < 0.5).float()


def paper(dice: Dice) -> Tensor:
    """Flat, or a gradient."""
    axis = shapes.axis(dice.device) / SIDE
    ramp = dice.uniform(0, 0.5) * axis + dice.uniform(0, 0.5) * axis[:, None]
    return paint(dice).lerp(paint(dice), ramp * dice.chance(0.35))[None]


def marks(dice: Dice, shot: Shot) -> Tensor:
    """The opacity of rows of small signs, or of a code or a dither that fills the frame."""
    width, height, side = dice.randint(3, 7), dice.randint(5, 12), 2 * SIDE
    index = torch.arange(side, device=dice.device)
    dots = dice.white(1, 1, side, side) > dice.uniform(-0.3, 1)
    if dice.chance(0.8):
        pitch = height + dice.randint(1, height)
        dots = dots & (index % (width + 1) < width) & (index[:, None] % pitch < height)
    size = dice.choice((4, 4, dice.randint(5, 12)))  # All is in quarters of a pixel.
    roll = dice.randint(1, 12) * dice.chance(0.5)
    fine = torch.arange(4 * SIDE, device=dice.device)
    rows = (fine + roll * torch.arange(shot.frames, device=dice.device)[:, None]) // size
    columns = F.avg_pool1d(dots[0, 0].float()[:, fine // size], 4)
    return F.avg_pool2d(columns[rows][:, None], (4, 1))


def box(dice: Dice) -> Tensor:
    left, top = (dice.randint(0, SIDE - 20) * dice.chance(0.7) for _ in "xy")
    right, bottom = (at + dice.randint(8, SIDE) for at in (left, top))
    return shapes.box(dice, left, top, right, bottom)


def border(dice: Dice) -> Tensor:
    """The opacity of a page beside a picture, or round it."""
    if dice.chance(0.3):
        left, top = (dice.randint(10, 70) for _ in "xy")
        return 1 - shapes.box(dice, left, top, left + dice.randint(70, SIDE), SIDE - 20)
    return shapes.box(dice, dice.randint(40, 150), 0, SIDE, SIDE).rot90(dice.randrange(4), (2, 3))


def pointer(dice: Dice, shot: Shot) -> Tensor:
    """Frames that are all alike would never reach the network."""
    left, top = (dice.randint(0, SIDE - 40) for _ in "xy")
    places = range(left, left + shot.frames)
    return torch.cat([shapes.box(dice, x, top, x + 4, top + 8) for x in places])


def screen(dice: Dice, shot: Shot, sources: Sources) -> Planes:
    rgb = paper(dice).expand(shot.frames, -1, -1, -1)
    for _ in range(dice.choice((0, 0, 1, 3, 6))):
        rgb = rgb.lerp(paper(dice), box(dice))
    for _ in range(dice.choice((1, 1, 2))):
        page = dice.choice(sources.pages)
        ink = marks(dice, shot) if dice.chance(0.4) else layers.lettering(dice, shot, page)
        rgb = rgb.lerp(legible(dice, rgb), ink * box(dice) if dice.chance(0.4) else ink)
    if dice.chance(0.25):
        rgb = with_wires(dice, shot, rgb)
    if dice.chance(0.15):
        rgb = with_stripes(dice, shot, rgb).clamp_(0, 1)
    return develop(dice, shot, rgb.lerp(paint(dice), pointer(dice, shot)))
