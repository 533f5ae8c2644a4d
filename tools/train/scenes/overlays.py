# SPDX-License-Identifier: LGPL-2.1-or-later
"""What an editor does to footage after its noise has arisen, and so to the noise too."""

from __future__ import annotations

import numpy as np
from torch import Tensor
from torch.nn import functional as F

from . import layers, shapes
from .dice import Dice
from .picture import SIDE, Shot
from .render import blurred
from .sources import Sources

Coat = tuple[Tensor, float]  # An opacity, and the luma of the grey that it lays on.


def bars(dice: Dice, shot: Shot) -> list[Coat]:
    near, far = (dice.randint(4, 48) * dice.chance(p) for p in (1, 0.6))
    inside = shapes.box(dice, 0, near, SIDE, SIDE - far)
    inside = inside.flip(2) if dice.chance(0.5) else inside
    return [(1 - (inside.mT if dice.chance(0.35) else inside), shot.black)]


def subtitles(dice: Dice, shot: Shot, text: Tensor) -> list[Coat]:
    """Lettering, bare or with a rim that may be soft, or as translucent as a logo."""
    top = dice.randrange(SIDE - 40)
    text = text * shapes.box(dice, 0, top, SIDE, top + dice.randint(40, 100))
    if dice.chance(0.25):
        return [(text * dice.uniform(0.2, 0.7), shot.white)]
    rim = F.max_pool2d(text, 3, 1, 1) * dice.chance(0.7)
    return [(blurred(rim, dice.uniform(0.2, 1.5)), shot.black), (text, shot.white)]


def transition(dice: Dice, shot: Shot, rate: float) -> Tensor:
    """The opacity of what comes or goes, by so much a frame."""
    cover = (np.arange(shot.frames) - dice.uniform(-3, 8)) * rate
    cover = cover.clip(0, 1)[:: dice.choice((1, -1))]
    return dice.tensor(cover)[:, None, None, None] * shapes.box(dice, 0, 0, SIDE, SIDE)


def choose(dice: Dice, shot: Shot, sources: Sources) -> list[Coat]:
    coats = []
    if dice.chance(0.14):
        coats.append((transition(dice, shot, dice.log_uniform(0.04, 0.25)), shot.black))
    if dice.chance(0.06):
        coats += bars(dice, shot)
    if dice.chance(0.06):
        coats += subtitles(dice, shot, layers.lettering(dice, shot, dice.choice(sources.pages)))
    return coats
