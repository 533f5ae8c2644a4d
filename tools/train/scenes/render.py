# SPDX-License-Identifier: LGPL-2.1-or-later
"""Draws clean scenes. Until `develop`, frames are RGB from 0 to 1, [frame, 3, row, column].

Much of what is drawn here looks like noise and is not: the network harms whatever of that kind
it has not been shown.
"""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from . import layers, shapes
from .dice import Dice
from .footage import EXCERPT
from .picture import NEUTRAL, SIDE, Planes, Shot
from .sources import Sources

# In the right answer, small faint things have this much more contrast: in doubt they are to stay.
STRESS, FAINT = 1.25, 0.17

# Composing takes longest, so each frame serves about so many scenes, with another lens and noise.
USES = 3
COMPOSED: dict[Shot, tuple[Tensor, int]] = {}  # With the frames that each has yet to serve.


def colour(dice: Dice, low: float = 0, high: float = 1) -> Tensor:
    return dice.tensor(dice.arrays.uniform(low, high, (3, 1, 1)))


def wall(dice: Dice) -> Tensor:
    """A source with nothing sharp in it, like a sky, a wall or whatever is out of focus."""
    shape = (1, 1, 2 * SIDE, 2 * SIDE)
    shading = dice.log_uniform(1, 25) * dice.field(shape, dice.log_uniform(2, 60))
    tint = dice.log_uniform(0.3, 8) * dice.field((1, 3, *shape[2:]), dice.log_uniform(10, 60))
    return dice.uniform(20, 200) * colour(dice, 0.8, 1.2) + shading + tint


def roughened(dice: Dice, source: Tensor) -> Tensor:
    """Gives a source the grain of skin, sand, paper or cloth, which moves with it."""
    shape, width = (1, 1, *source.shape[2:]), dice.log_uniform(0.4, 2)
    grain = dice.field(shape, width, dice.choice((1, 1, 1, dice.log_uniform(0.3, 3))))
    if dice.chance(0.4):
        grain *= (dice.field(shape, 40) + dice.uniform(0, 1.5)).clamp_(0, 1)
    return source + dice.log_uniform(1.5, 20) * grain


def cartoon(dice: Dice) -> Tensor:
    """A source of flat colours with dark outlines."""
    shape = (1, 1, 2 * SIDE, 2 * SIDE)
    image = wall(dice) if dice.chance(0.4) else 255 * colour(dice)
    ink = dice.uniform(0.5, 2) * dice.chance(0.7)
    for _ in range(3):
        width = dice.log_uniform(6, 40)
        depth = (dice.field(shape, width) - dice.uniform(0, 1)) * (1.2 * width)
        image = image + (depth + 0.5).clamp(0, 1) * (255 * colour(dice) - image)
        image = image * (1 - (ink - depth.abs()).clamp(0, 0.9))
    return image


def background(dice: Dice, shot: Shot, sources: Sources) -> Tensor:
    if not shot.static and dice.chance(0.1 if shot.restless else 0.42):
        return layers.footage(dice, shot, dice.choice(sources.excerpts))
    if dice.chance(0.35 if shot.static else 0.17):
        source = wall(dice)
    else:
        source = cartoon(dice) if dice.chance(0.05) else sources.photo(dice)
    if dice.chance(0.5 if source.is_floating_point() else 0.06):
        source = roughened(dice, source)
    speed = 0 if shot.static or dice.chance(0.1) else dice.log_uniform(0.1, 12)
    churn = not shot.static and dice.chance(0.9 if shot.restless else 0.15)
    return layers.moving(dice, shot, source, layers.positions(dice, shot, speed, churn))


def with_object(dice: Dice, shot: Shot, rgb: Tensor, sources: Sources) -> Tensor:
    churn = dice.chance(0.8 if shot.restless else 0.35)
    at = layers.positions(dice, shot, dice.log_uniform(0.4, 16), churn)
    cover = layers.outline(dice, at)
    if shot.restless and dice.chance(0.6):  # Water shows several layers at once.
        cover = cover * dice.uniform(0.3, 1) + dice.uniform(0, 0.3) * (1 - cover)
    elif dice.chance(0.15):  # Shadows, smoke and reflections let the background through.
        cover *= dice.log_uniform(0.08, 0.6)
    return rgb.lerp(layers.moving(dice, shot, sources.photo(dice), at), cover)


def patches(dice: Dice) -> Tensor:
    """A weight from 0 to 1 that confines an effect to broad parts of the frame."""
    return (dice.field((SIDE, SIDE), 25) + dice.uniform(-0.5, 2)).clamp_(0, 1)


def with_stripes(dice: Dice, shot: Shot, rgb: Tensor) -> Tensor:
    """Adds cloth, blinds, a fence or a chart. Unlike a sensor's columns, they have a period."""
    speed = 0 if shot.static or dice.chance(0.3) else dice.log_uniform(0.1, 4)
    at, period = layers.positions(dice, shot, speed), dice.log_uniform(2, 18)
    period = round(period) if dice.chance(0.5) else period
    first, wave = dice.choice((0, 0, dice.uniform(0, math.pi))), torch.ones(())
    for turn in dice.choice(((0,), (0,), (1,), (1,), (0, 1))):
        angle = first + turn * math.pi / 2
        along = at @ dice.tensor((math.cos(angle), math.sin(angle)))
        line = (along * (2 * math.pi / period) + dice.uniform(0, math.pi)).sin()
        wave = wave * (line * dice.choice((1, 1, 3, 20)) + dice.gauss(0, 0.3)).clamp_(-1, 1)
    cover = dice.log_uniform(0.008, 0.25) * (patches(dice) if dice.chance(0.5) else 1)
    return rgb + cover * wave[:, None] * (colour(dice, -1, 1) if dice.chance(0.15) else 1)


def with_spray(dice: Dice, shot: Shot, rgb: Tensor) -> Tensor:
    """Adds bright drops or glitter that last a frame or a few."""
    drops = dice.field((shot.frames, 1, SIDE, SIDE), dice.log_uniform(0.5, 2), dice.uniform(0.5, 2))
    drops = (dice.carried(drops, dice.uniform(0, 0.8)) - dice.uniform(1.5, 3.2)).clamp_(0, 1)
    return rgb + dice.log_uniform(0.1, 1.2) * patches(dice) * drops


def with_foam(dice: Dice, shot: Shot, rgb: Tensor) -> Tensor:
    """Adds white water: ridges at several scales that flow, and change as they flow."""
    shape, width = (shot.frames, 1, SIDE, SIDE), dice.log_uniform(0.7, 2)
    ridges = sum(dice.field(shape, width * 2.5**octave) * 1.5**octave for octave in range(3))
    ridges = 1 - dice.carried(ridges, dice.uniform(0.7, 0.98)).abs() / dice.uniform(1, 4)
    at = layers.positions(dice, shot, dice.log_uniform(1, 10), churn=True)
    cover = layers.read(ridges, at * (2 / SIDE)).clamp_(0, 1).square_()
    return rgb + cover * (patches(dice) * dice.uniform(0.2, 0.9)) * (0.95 - rgb)


def with_particles(dice: Dice, shot: Shot, rgb: Tensor) -> Tensor:
    """Adds rain or snow, which falls one way, or sparks, which fly all ways."""
    count, falls = round(dice.log_uniform(12, 400)), dice.chance(0.8)
    speed, angle = dice.log_uniform(2, 70), dice.gauss(math.pi / 2, 0.3)
    velocity = dice.arrays.normal(0, speed * (0.1 if falls else 0.6), (count, 2))
    velocity += falls * speed * np.array([math.cos(angle), math.sin(angle)])
    shutter = dice.uniform(0.1, 0.6)
    moments = np.linspace(0, shutter, min(1 + round(speed * shutter), 24, 3000 // count))
    times = (np.arange(shot.frames)[:, None] + moments)[..., None, None]
    centres = (dice.arrays.uniform(0, SIDE, (count, 2)) + times * velocity) % SIDE
    width = dice.log_uniform(0.45, 1.3) * dice.arrays.uniform(0.9, 1.4, count)
    peak = dice.log_uniform(0.03, 0.5) * dice.arrays.uniform(0.5, 1, count) / len(moments) ** 0.2
    centres = centres.reshape(shot.frames, -1, 2)
    light = shapes.points(dice, centres, np.tile(width, len(moments)), np.tile(peak, len(moments)))
    return rgb + (light if falls else light * colour(dice, 0.4, 1.3))


def with_stars(dice: Dice, shot: Shot, rgb: Tensor) -> Tensor:
    """Adds points that last, down to ones that only a mean of several frames shows.

    They are wider than a pixel, which is all that tells them from hot pixels.
    """
    count = round(dice.log_uniform(20, 300))
    drift = dice.arrays.normal(0, 0.7 * (not shot.static and dice.chance(0.4)), 2)
    centres = dice.arrays.uniform(0, SIDE, (count, 2))
    centres = centres + np.arange(shot.frames)[:, None, None] * drift
    width = dice.log_uniform(0.6, 1.2) * dice.arrays.uniform(1, 1.25, count)
    peak = dice.log_uniform(0.03, 0.4) * dice.arrays.lognormal(0, dice.uniform(0.1, 0.8), count)
    return rgb + shapes.points(dice, centres, width, peak)


def with_wires(dice: Dice, shot: Shot, rgb: Tensor) -> Tensor:
    """Adds long thin lines, down to faint ones, that stand or sweep across the picture.

    Many are upright or level, as poles and rails are, and yet no sensor's columns or rows.
    """
    count, speed = dice.randint(1, 6), dice.log_uniform(0.2, 8) * (not shot.static)
    t = np.arange(shot.frames)[:, None, None] - shot.frames / 2
    centres = dice.arrays.uniform(0, SIDE, (count, 2)) + t * dice.arrays.normal(0, speed, 2)
    width, angle = dice.arrays.uniform((0.4, 0), (1, np.pi), (count, 2)).T
    if dice.chance(0.4):
        angle = np.full(count, dice.choice((0, np.pi / 2)))
    cover = shapes.ellipses(dice, centres, 2 * SIDE, width, angle, dice.log_uniform(0.04, 0.4))
    return rgb + cover * (dice.choice((0, 1)) - rgb)


def with_ball(dice: Dice, shot: Shot, rgb: Tensor) -> Tensor:
    """Adds a small fast thing, which one frame alone does not tell from dust."""
    radius, speed = dice.log_uniform(1.5, 8), dice.log_uniform(4, 30)
    angle = dice.uniform(0, 2 * math.pi)
    t = np.arange(shot.frames)[:, None, None] - shot.frames / 2
    centres = dice.arrays.uniform(0.25, 0.75, 2) * SIDE + t * t * np.array([0, dice.random()])
    centres = centres + t * speed * np.array([math.cos(angle), math.sin(angle)])
    length = radius + speed * dice.uniform(0, 0.25) * dice.chance(0.5)
    cover = shapes.ellipses(dice, centres, length, radius, angle, math.sqrt(radius / length))
    paint = colour(dice, *dice.choice(((0, 1), (0.85, 1), (0.85, 1), (0, 0.1))))
    return rgb + cover * (paint - rgb)


def with_text(dice: Dice, shot: Shot, rgb: Tensor, sources: Sources) -> Tensor:
    cover, grey = layers.lettering(dice, shot, dice.choice(sources.pages)), dice.choice((0, 0.8, 1))
    ink, paper = (colour(dice, grey, grey), colour(dice, grey == 0, grey == 0))
    if dice.chance(0.5):
        ink, paper = (colour(dice, -0.5, 1.5).clamp_(0, 1) for _ in range(2))
    if dice.chance(0.55):  # Credits and documents have a plain ground.
        rgb = paper.expand_as(rgb)
    return rgb + cover * (ink - rgb)


def with_changing_light(dice: Dice, shot: Shot, rgb: Tensor) -> Tensor:
    """Adds a fade, flashes, or light that wavers over the whole frame or parts of it."""
    t = np.arange(shot.frames)
    change = dice.choice(("fade", "flash", "flash", "flicker", "waver"))
    if change == "waver":
        light = dice.field((shot.frames, 1, SIDE, SIDE), dice.uniform(20, 60))
        return rgb * (1 + dice.log_uniform(0.01, 0.1) * dice.carried(light, dice.uniform(0, 0.95)))
    if change == "fade":
        gain = np.maximum(1 - t * dice.log_uniform(0.005, 0.08), 0)
    elif change == "flash":
        since = t - dice.randrange(shot.frames)
        lit = since % (dice.randint(2, 6) if dice.chance(0.65) else shot.frames) == 0
        gain = np.where(lit, 1, 1 / (1 + dice.log_uniform(0.15, 4)))
    else:
        gain = dice.arrays.normal(1, dice.log_uniform(0.005, 0.05), shot.frames)
    return rgb * dice.tensor(gain)[:, None, None, None]


def compose(dice: Dice, shot: Shot, sources: Sources) -> Tensor:
    rgb, busy = background(dice, shot, sources), 0.2 if shot.static else 1
    wild = busy * (5 if shot.restless else 1)
    for _ in range(dice.choice((1, 1, 2, 3)) * dice.chance(min(0.5 * wild, 0.9))):
        rgb = with_object(dice, shot, rgb, sources)
    for effect, probability in (
        (with_stripes, 0.12 if shot.static else 0.05),
        (with_foam, 0.06 * wild),
        (with_spray, 0.09 * wild),
    ):
        if dice.chance(probability):
            rgb = effect(dice, shot, rgb)
    if dice.chance(0.08):
        rgb = with_text(dice, shot, rgb, sources)
    return rgb


def composed(dice: Dice, shot: Shot, sources: Sources) -> Tensor:
    """Some frames of a composition, which earlier scenes may have used too."""
    kind = replace(shot, frames=EXCERPT, night=False, monochrome=False, full_range=False, depth=8)
    if kind not in COMPOSED or COMPOSED[kind][1] <= 0:
        COMPOSED[kind] = compose(dice, kind, sources), USES * EXCERPT
    rgb, left = COMPOSED[kind]
    COMPOSED[kind] = rgb, left - shot.frames
    return rgb.narrow(0, dice.randint(0, EXCERPT - shot.frames), shot.frames)


def stretched(dice: Dice, rgb: Tensor) -> Tensor:
    """Sets the contrast so that it spans most of the range."""
    low, high = rgb[0, 1, ::4, ::4].quantile(dice.tensor((0.02, 0.98))).tolist()
    gain = min(dice.uniform(0.8, 1.05) / (high - low + 1e-3), 2.5)
    return (rgb - (low + high) / 2) * gain + dice.uniform(0.42, 0.55)


def widened(dice: Dice, shot: Shot, rgb: Tensor, sources: Sources) -> Tensor:
    """A whole picture has more in it than a crop: sun and shade, and calm beside turmoil."""
    if dice.chance(0.55):
        return stretched(dice, rgb)
    other = replace(shot, restless=not (shot.restless or shot.static), harsh=dice.chance(0.3))
    parts = [rgb, composed(dice, other, sources).flip(3)]
    dice.shuffle(parts)
    sun, shade = 1 - (1 - parts[0]) * dice.uniform(0.5, 1), parts[1] * dice.uniform(0.3, 1)
    edge = dice.field((1, 1, SIDE, SIDE), 60)
    edge = edge - edge.quantile(dice.uniform(0.2, 0.8))
    return stretched(dice, shade.lerp(sun, (edge * dice.log_uniform(3, 60)).clamp_(0, 1)))


def with_small_things(dice: Dice, shot: Shot, rgb: Tensor) -> Tensor:
    for effect, probability in ((with_particles, 0.32), (with_wires, 0.22), (with_ball, 0.09)):
        if dice.chance(probability):
            rgb = effect(dice, shot, rgb)
    return rgb


def lens(dice: Dice, shot: Shot, rgb: Tensor) -> Tensor:
    """Softens or sharpens, and mirrors in space, time and colour."""
    if dice.chance(0.6 if shot.harsh else 0.42):
        around = F.avg_pool2d(rgb, 3, 1, 1, count_include_pad=False)
        soft = not shot.harsh and dice.chance(0.6 if shot.night else 0.25)
        rgb = rgb.lerp(around, dice.uniform(0.4, 0.9) if soft else -dice.uniform(0, 1.2))
    mirrored = [axis for axis, p in enumerate((0.5, 0.2, 0.3, 0.5)) if dice.chance(p)]
    rgb = rgb.flip(mirrored) if mirrored else rgb
    rgb = rgb.roll(1, 1) if dice.chance(0.12) else rgb
    return rgb.mT.contiguous() if not shot.interlaced and dice.chance(0.25) else rgb


def pq(light: Tensor) -> Tensor:
    """SMPTE ST 2084, where 1 is 10,000 cd/m2."""
    power = light ** (2610 / 16384)
    return ((3424 + 2413 * 32 * power) / (4096 + 2392 * 32 * power)) ** (2523 / 32)


def hlg(light: Tensor) -> Tensor:
    """The curve of ITU-R BT.2100."""
    upper = 0.17883277 * (12 * light - 0.28466892).clamp(min=1e-3).log() + 0.55991073
    return torch.where(light < 1 / 12, (3 * light).sqrt(), upper)


def expose(dice: Dice, shot: Shot, rgb: Tensor) -> Tensor:
    """Sets brightness and contrast, and at times another transfer than that of SDR video."""
    rgb = rgb.clamp(0, 1)
    if shot.night:
        lamps = rgb**8 * (dice.random() * dice.chance(0.5))
        rgb = rgb ** dice.uniform(1, 1.6)
        rgb = rgb * (dice.log_uniform(0.05, 0.22) / rgb.mean().clamp(min=0.12)) + lamps
        rgb = rgb * colour(dice, 0.8, 1.2) + dice.uniform(0, 0.06)
    elif dice.chance(0.5):
        rgb = rgb ** dice.log_uniform(0.7, 1.4) * min(dice.uniform(0.3, 2), dice.uniform(1, 1.2))
    if dice.chance(0.1):  # The shadows are crushed.
        rgb = rgb - dice.uniform(0.02, 0.08 if shot.night else 0.2)
    rgb = rgb.clamp(0, 1)
    if shot.night or dice.chance(0.91):
        return rgb
    light, transfer = rgb**2.2, dice.choice(("pq", "hlg", "linear"))
    if transfer == "pq":
        return pq(light * dice.log_uniform(0.01, 0.2))
    return hlg(light * dice.uniform(0.25, 1)) if transfer == "hlg" else light


def blurred(planes: Tensor, sigma: float) -> Tensor:
    reach = math.ceil(2.5 * sigma)
    taps = (-0.5 * (torch.arange(-reach, reach + 1, device=planes.device) / sigma) ** 2).softmax(0)
    for _ in "xy":
        padded = F.pad(planes, (reach, reach, 0, 0), "replicate")
        planes = (padded.unfold(3, len(taps), 1) @ taps).mT
    return planes


def develop(dice: Dice, shot: Shot, rgb: Tensor) -> Planes:
    """Converts by BT.709's matrix."""
    red, green, blue = rgb.split(1, 1)
    luma = 0.2126 * red + 0.7152 * green + 0.0722 * blue
    if shot.monochrome:  # Some prints are toned, and some scans have a cast.
        toning = dice.arrays.normal(0, 0.04 * dice.chance(0.35), (2, 1, 1))
        chroma = F.avg_pool2d(luma, 2) * dice.tensor(toning)
    else:
        chroma = F.avg_pool2d(torch.cat([(blue - luma) / 1.8556, (red - luma) / 1.5748], 1), 2)
        if dice.chance(0.35):
            chroma *= max(dice.uniform(-0.15, 1.4), 0)
        if dice.chance(0.5):  # Reduced photographs have sharper colour than most video has.
            chroma = blurred(chroma, dice.log_uniform(0.5, 1.8))
    span = 255 if shot.full_range else 224
    return Planes(shot.black + (shot.white - shot.black) * luma, NEUTRAL + span * chroma)


def film(seed: int, shot: Shot, rgb: Tensor) -> Planes:
    dice = Dice(seed, rgb.device)
    return develop(dice, shot, expose(dice, shot, lens(dice, shot, rgb)))


def render(dice: Dice, shot: Shot, sources: Sources) -> tuple[Planes, Planes]:
    """The right answer, and what a camera without noise would give."""
    ground, seed = composed(dice, shot, sources), dice.getrandbits(32)
    if not shot.night and dice.chance(0.55):
        ground = widened(dice, shot, ground, sources)
    if dice.chance(0.05 if shot.static else 0.16):
        ground = with_changing_light(dice, shot, ground)
    starry = dice.chance(0.25 if shot.static else 0.1 if shot.night else 0.03)
    if starry and dice.chance(0.6):
        ground = ground * dice.uniform(0, 0.15) + dice.uniform(0.02, 0.2)
    rgb = with_small_things(dice, shot, with_stars(dice, shot, ground) if starry else ground)
    seen = film(seed, shot, rgb)
    if rgb is ground:
        return seen, seen
    things = rgb - ground
    return film(seed, shot, rgb + STRESS * things * (-(things / FAINT).square()).exp()), seen
