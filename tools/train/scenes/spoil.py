# SPDX-License-Identifier: LGPL-2.1-or-later
"""Adds noise and dirt to clean scenes. Levels are in 8-bit codes, and widths in samples."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from . import shapes
from .dice import Dice
from .picture import SIDE, Planes, Shot

Range = tuple[float, float]


@dataclass(frozen=True)
class Noise:
    """A family of noises: ranges to draw from, and the probability of each trait."""

    sigma: Range
    width: Range  # The blur of the fine part.
    coarse: Range = (-1, 0.5)  # The coarse part's share of luma's variance, cut to 0..1.
    aspect: Range = (1, 1)  # Width over height.
    chroma: Range = (0.3, 1.2)  # Chroma's sigma over luma's.
    alike: float = 0.15  # All planes have the same noise.
    blotchy: float = 0.6  # Chroma has a coarse part.
    graded: float = 0.6  # The level depends on brightness.
    uneven: float = 0.24  # The level depends on the place.
    inset: float = 0.5  # If so, it jumps at the edges of a box.
    sticky: float = 0.1  # Some of a frame's noise stays in the next.
    cored: float = 0.03  # A camera's filter has left only the peaks.
    bursts: float = 0  # Such a filter, or an encoder, lets it through here and there.
    pattern: float = 0.05  # Pixels, columns and rows have offsets.


def texture(
    dice: Dice, shape: tuple[int, ...], fine: float, share: float, aspect: float, sharpen: float
) -> Tensor:
    """Noise of variance 1, of which `share` lies in coarse grain, or in blotches of colour."""
    noise = dice.field(shape, fine, aspect, sharpen)
    if share <= 0:
        return noise
    share, width = min(share, 1), dice.log_uniform(1, 3 if shape[1] == 1 else 6)
    return math.sqrt(1 - share) * noise + math.sqrt(share) * dice.field(shape, width, aspect)


def textures(dice: Dice, shot: Shot, noise: Noise) -> Planes:
    """The noise of luma at variance 1, and that of chroma in proportion."""
    fine, share = max(dice.uniform(*noise.width), 0), dice.uniform(*noise.coarse)
    aspect = dice.log_uniform(*noise.aspect) * (2 if shot.interlaced else 1)
    sharpen = dice.choice((0.5, 1, 2, 3)) if fine and dice.chance(0.15) else 0
    luma = texture(dice, (shot.frames, 1, SIDE, SIDE), fine, share, aspect, sharpen)

    ratio = 1.0
    if not dice.chance(noise.alike):
        fine *= dice.log_uniform(0.6, 1.5)
        share = dice.uniform(0.1, 1.05) * dice.chance(noise.blotchy)
        ratio = dice.log_uniform(*noise.chroma)
    chroma = texture(dice, (shot.frames, 2, SIDE // 2, SIDE // 2), fine, share, aspect, 0)
    if dice.chance(0.25):  # Noise that arose in red, green and blue is shared by U and V.
        chroma = chroma + dice.uniform(-0.35, 0.2) * chroma.flip(1)
        chroma *= dice.tensor(dice.arrays.uniform(0.75, 1.25, (2, 1, 1)))
    if shot.monochrome:
        ratio = dice.log_uniform(0.02, 0.2) * dice.chance(0.35)
    elif dice.chance(0.09):
        ratio = 0
    elif dice.chance(0.02):  # Luma has been cleaned already.
        luma *= dice.uniform(0, 0.3)
    return Planes(luma, ratio * chroma)


def recursive(noise: Tensor, carry: float, stillness: Tensor) -> Tensor:
    """A camera's own filter, which lets more noise through where the picture moves."""
    left = math.sqrt((1 - carry) / (1 + carry))
    frames = [noise[0] * left]
    for fresh, weight in zip(noise[1:], carry * stillness):
        frames.append(fresh.lerp(frames[-1], weight))
    return torch.stack(frames) / left**0.6


def sticky(dice: Dice, noise: Planes, clean: Planes) -> Planes:
    carry = dice.uniform(0.15, 0.85) if dice.chance(0.5) else dice.uniform(0.55, 0.85)
    if len(clean.luma) > 1 and dice.chance(0.25):
        change = F.avg_pool2d(clean.luma.diff(dim=0).abs(), 7, 1, 3)
        stillness = 1 / (1 + (change / dice.log_uniform(4, 20)).square())
        return Planes(
            recursive(noise.luma, carry, stillness),
            recursive(noise.chroma, carry, F.avg_pool2d(stillness, 2)),
        )
    chroma_carry = carry if dice.chance(0.7) else dice.uniform(0.3, 0.9)
    return Planes(dice.carried(noise.luma, carry), dice.carried(noise.chroma, chroma_carry))


def by_brightness(dice: Dice, shot: Shot, luma: Tensor) -> Tensor:
    """A gain with a mean of 1: film's peaks in the middle tones, and a sensor's rises or falls."""
    level = ((luma - shot.black) / (shot.white - shot.black)).clamp_(0, 1)
    if dice.chance(0.2):
        distance = (level - dice.uniform(0.2, 0.6)) / dice.uniform(0.2, 0.5)
        gain = dice.uniform(0.1, 0.6) + (-distance.square()).exp()
    else:
        power = dice.uniform(0.25, 0.7) if dice.chance(0.7) else dice.uniform(-0.6, 0)
        gain = (level + dice.log_uniform(0.03 if power > 0 else 0.08, 0.4)) ** power
    return gain / gain.mean()


def by_place(dice: Dice, inset: float) -> Tensor:
    """A gain that varies: corrected vignetting, local tone mapping, an inset or a split screen."""
    form = "inset" if dice.chance(inset) else dice.choice(("radial", "patchy"))
    if form == "inset":
        left, top = (dice.randrange(0, SIDE // 2, 2) * dice.chance(0.6) for _ in "xy")
        right, bottom = (at + dice.choice((dice.randint(50, 150), SIDE)) for at in (left, top))
        ramp = shapes.box(dice, left, top, min(right, SIDE - 30), bottom).rot90(
            dice.randrange(4), (2, 3)
        )
        ramp = 1 - ramp if dice.chance(0.3) else ramp
    else:
        if form == "radial":
            x, y = (shapes.axis(dice.device) - SIDE * dice.uniform(0, 1) for _ in "xy")
            ramp = (x.square() + y.square()[:, None])[None, None]
        else:
            ramp = dice.field((1, 1, SIDE, SIDE), dice.uniform(15, 60))
        ramp = (ramp - ramp.min()) / (ramp.max() - ramp.min())
    ratio = dice.log_uniform(2, 16) if form == "inset" else dice.uniform(1.5, 6)
    return (1 + (ratio - 1) * ramp) / ratio ** (0.85 if form == "inset" else 0.65)


def offsets(dice: Dice, shot: Shot, like: Tensor) -> Tensor:
    """Columns and pixels that are off in every frame, and rows that change.

    Before a still camera such pixels are just like a rough surface, and the picture wins.
    """
    frames, planes, rows, columns = like.shape
    total = torch.zeros_like(like)
    for shape, largest in (
        ((planes, 1, columns), 0.8),
        ((planes, rows, columns), 0.1 if shot.static else 1.1),
        ((frames, planes, rows, 1), 0.8),
    ):
        total += dice.uniform(0.1, largest) * dice.chance(0.75) * dice.white(*shape)
    return total


def hot_pixels(dice: Dice) -> Tensor:
    count = round(dice.log_uniform(3, 70))
    peaks = np.zeros(SIDE * SIDE, np.float32)
    sizes = dice.arrays.uniform(1 - dice.uniform(0, 0.7), 1, count) * dice.uniform(30, 150)
    peaks[dice.arrays.integers(len(peaks), size=count)] = sizes
    return dice.tensor(peaks).view(SIDE, SIDE)


def with_noise(dice: Dice, shot: Shot, clean: Planes, noise: Noise) -> Planes:
    unit, sigma = textures(dice, shot, noise), dice.log_uniform(*noise.sigma)
    faint = 0.4 if shot.depth > 8 or shot.static else 0.12  # as a good camera's noise is
    if (shot.static or not (shot.harsh or shot.restless)) and dice.chance(faint):
        sigma = dice.log_uniform(0.7 if shot.depth == 8 else 0.35, 2.5)
    if dice.chance(noise.sticky):
        unit = sticky(dice, unit, clean)
    luma, chroma = sigma * unit.luma, sigma * unit.chroma
    if dice.chance(noise.cored):
        threshold = dice.uniform(0.4, 1.2)
        luma = (luma - 0.85 * luma.clamp(-threshold * sigma, threshold * sigma)) * (1 + threshold)
    if sigma > 4 and dice.chance(noise.bursts):
        gain = (dice.uniform(0.15, 0.45) * dice.field(luma.shape, dice.log_uniform(1.5, 6))).exp()
        luma, chroma = luma * gain, chroma * F.avg_pool2d(gain, 2)
    if dice.chance(noise.graded):
        gain = by_brightness(dice, shot, clean.luma)
        luma = luma * gain
        chroma = chroma * F.avg_pool2d(gain, 2) if dice.chance(0.4) else chroma
    if dice.chance(noise.uneven):
        gain = by_place(dice, noise.inset)
        luma, chroma = luma * gain, chroma * F.avg_pool2d(gain, 2)
    if dice.chance(0.04):  # Exposure control changes the gain.
        gain = dice.tensor(np.geomspace(1, dice.log_uniform(0.6, 1.6), shot.frames))
        luma, chroma = (plane * gain[:, None, None, None] for plane in (luma, chroma))

    patterned = dice.chance(noise.pattern)
    if patterned:
        luma = luma + min(sigma, 8) * offsets(dice, shot, luma)
        if not shot.monochrome and dice.chance(0.25):
            chroma = chroma + min(sigma, 8) / 2 * offsets(dice, shot, chroma)
    if dice.chance(0.7 if patterned else 0.05):
        luma = luma + hot_pixels(dice)

    luma = clean.luma + luma
    if dice.chance(0.25):
        luma = luma.clamp(shot.black, shot.white)
    return Planes(luma, clean.chroma + chroma)


def trace(dice: Dice, shot: Shot, clean: Planes, least: float) -> Planes:
    """The noise of footage that people call clean, which is to stay: moving detail hides it."""
    share, width = dice.uniform(0.1, 0.55), dice.uniform(0, 0.7)
    floor = dice.uniform(0, least) * (shot.depth == 8)

    def hidden_in(planes: Tensor, most: float) -> Tensor:
        detail = planes[:1, :, 1:-1, 1:-1] - F.avg_pool2d(planes[:1], 3, 1)
        middle = len(planes) // 2
        changes = [planes[middle, None] - planes[middle - 1, None]] * (middle > 0)
        typical = min(float(F.avg_pool2d(x.square(), 8).median()) for x in (detail, *changes))
        return max(min(share * typical**0.5, most), floor) * dice.field(planes.shape, width)

    return Planes(hidden_in(clean.luma, 2), hidden_in(clean.chroma, 1) * (not shot.monochrome))


def blemishes(dice: Dice, shot: Shot, form: str) -> Tensor:
    """The opacity of dust, hairs or a tape's dropouts, none of which lasts two frames."""
    rate = dice.log_uniform(0.5, 8) if form == "dust" else dice.log_uniform(0.2, 1.5)
    shape, uniform = (shot.frames, math.ceil(1.5 * rate)), dice.arrays.uniform
    centres, angle, bend = uniform(0, SIDE, (*shape, 2)), uniform(0, np.pi, shape), np.zeros(shape)
    opacity = np.minimum(uniform(dice.uniform(0.3, 1.5), 1.5, shape), 1)
    opacity *= uniform(0, shape[1], shape) < rate
    softness, roughness = max(dice.uniform(0, 2.5), 1), 0.0
    if form == "dust":
        width = uniform(0.6, dice.uniform(2, 6), shape) * np.where(uniform(size=shape) < 0.03, 2, 1)
        length = width * uniform(1, max(dice.uniform(0.3, 2.5), 1), shape)
        roughness = dice.uniform(0.05, 0.25) * dice.chance(0.5)
    elif form == "hair":
        length, width = uniform(6, 40, shape), uniform(0.5, 1.2, shape)
        bend = uniform(-0.8, 0.8, shape) / length
    else:
        length, width = uniform(4, 70, shape), dice.arrays.choice((0.5, 0.5, 1), shape)
        centres[..., 1] = np.floor(centres[..., 1]) + width - 0.5
        angle, softness = np.zeros(shape), 0.3
    return shapes.ellipses(dice, centres, length, width, angle, opacity, bend, softness, roughness)


def with_dirt(dice: Dice, shot: Shot, clean: Planes) -> Planes:
    dark, bright = (0.0, 0.2), (0.7, 1.0)
    marks = [("dropout", dice.choice((dark, bright, bright)))]
    if dice.chance(0.85):
        marks = [("dust", ink) for ink in dice.choice(([dark], [bright], *3 * [[dark, bright]]))]
        marks += [("hair", dice.choice((dark, dark, bright)))] * dice.chance(0.4)
    grey = dice.chance(0.6)
    for form, ink in marks:
        luma = shot.black + (shot.white - shot.black) * dice.uniform(*ink)
        clean = clean.painted(blemishes(dice, shot, form), luma, colour_too=grey)
    return clean
