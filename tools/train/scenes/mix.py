# SPDX-License-Identifier: LGPL-2.1-or-later
"""Training scenes: clean video, and a broad random mix of what spoils it."""

from __future__ import annotations

from dataclasses import dataclass, replace

import torch
from torch import Tensor

from . import coding, overlays, screens
from .coding import Coding
from .dice import Dice
from .footage import EXCERPT
from .picture import SIDE, Planes, Shot, from_codes, split
from .render import render
from .sources import Sources
from .spoil import Noise, Range, trace, with_dirt, with_noise

FRAMES = 12  # in a strip
SHORT = ([6, 6], [7, 5], [8, 4], [5, 4, 3], [2, 2, 3, 5], [9, 3], [10, 2])

# An encoder that multiplies the squared error by this is left out: the detail that it has lost
# would count as noise, and clean footage looks the same.
DROWNED = 2.0

CODED_TOGETHER = 32  # This many scenes share an encoder's process.


@dataclass(frozen=True)
class Scene:
    """Y, U and V planes, each [frame, row, column] in 8-bit codes."""

    clean: list[Tensor]  # Not rounded.
    noisy: list[Tensor]  # Rounded to 8 or 10 bits.
    kind: str  # A key of KINDS.


@dataclass(frozen=True)
class Kind:
    """A kind of footage, with the probability of each trait."""

    share: float
    noise: Noise | None
    coded: float
    crf: Range = (15, 28)
    static: float = 0.25
    night: float = 0.05
    monochrome: float = 0.13
    harsh: float = 0.2
    restless: float = 0.16
    stills: float = 1  # A factor on its share among photographs.


KINDS = {
    "clean": Kind(share=0.12, noise=None, coded=0, harsh=0.4, restless=0.3),
    # A drawing or a slide, on which only a mouth or a pointer moves.
    "held": Kind(share=0.035, noise=None, coded=0, static=1, monochrome=0.45, harsh=0.4),
    "screen": Kind(share=0.035, noise=None, coded=0, night=0),
    "mastered": Kind(share=0.08, noise=None, coded=1, crf=(10, 21), harsh=0.4, restless=0.3),
    "white": Kind(
        share=0.24,
        noise=Noise(
            sigma=(2, 36),
            width=(0, 0),
            coarse=(0, 0),
            alike=0.55,
            blotchy=0.25,
            graded=0.5,
            uneven=0.27,
            sticky=0.08,
            pattern=0.2,
        ),
        coded=0.08,
    ),
    "film": Kind(
        share=0.18,
        noise=Noise(sigma=(1.8, 14), width=(0.45, 1.1), alike=0.25, blotchy=0.25, graded=0.4),
        coded=0.5,
        crf=(14, 26),
        monochrome=0.25,
    ),
    "sensor": Kind(
        share=0.21,
        noise=Noise(
            sigma=(2.5, 18),
            width=(0.15, 0.8),
            blotchy=0.85,
            graded=0.75,
            sticky=0.55,
            bursts=0.15,
            pattern=0.08,
        ),
        coded=0.6,
        crf=(17, 28),
        night=0.12,
        monochrome=0.03,
    ),
    "coarse": Kind(
        share=0.09,
        noise=Noise(sigma=(2, 11), width=(-0.4, 0.9), coarse=(0.6, 1.1), blotchy=0.9, graded=0.35),
        coded=0.25,
        monochrome=0.12,
    ),
    "night": Kind(
        share=0.07,
        noise=Noise(
            sigma=(2.5, 13),
            width=(0.35, 1.3),
            coarse=(-0.4, 0.8),
            chroma=(0.15, 1.8),
            blotchy=0.8,
            uneven=0.3,
            sticky=0.5,
            cored=0.3,
            bursts=0.25,
        ),
        coded=0.95,
        crf=(19, 32),
        static=0.2,
        night=1,
    ),
    # A camera has demosaiced, smoothed and sharpened it.
    "developed": Kind(
        share=0.025,
        noise=Noise(
            sigma=(2.5, 12),
            width=(0.45, 1.1),
            coarse=(-0.2, 0.6),
            alike=0,
            blotchy=1,
            graded=0.9,
            cored=0.1,
            pattern=0,
        ),
        coded=0.6,
        crf=(12, 22),
        harsh=0.03,
        restless=0.05,
        stills=26,
    ),
    # An encoder at a low rate holds a still scene's grain from one key frame to the next.
    "frozen": Kind(
        share=0.08,
        noise=Noise(sigma=(2, 7), width=(0.4, 1.2), sticky=0.3),
        coded=1,
        crf=(24, 32),
        static=1,
        night=0.2,
        monochrome=0.45,
    ),
    # A noisy source is cut into a good one, whose shimmer must not pass for more of that noise.
    "inset": Kind(
        share=0.08,
        noise=Noise(sigma=(4, 20), width=(-0.8, 0.8), coarse=(-3, 0.5), uneven=1, inset=1),
        coded=0.2,
        static=0.1,
        monochrome=0.3,
        harsh=0.6,
        restless=0.2,
    ),
    "tape": Kind(
        share=0.015,
        noise=Noise(sigma=(2, 10), width=(0.7, 2), aspect=(2, 6), blotchy=0.9, pattern=0.2),
        coded=0.6,
    ),
}


@dataclass
class Draft:
    """A scene as rows of yuv420p, which may still have to go through its encoders."""

    clean: Tensor
    noisy: Tensor
    kind: str
    frames: int  # Those before the last so many only let the encoders settle.
    codings: list[Coding]
    enlargement: tuple[int, str] | None  # This follows the encoders.

    def error(self, frames: Tensor) -> float:
        """The mean square, in luma."""
        return float((frames[-self.frames :] - self.clean)[:, : SIDE**2].square().mean())


def choose_codings(dice: Dice, name: str, frames: int) -> tuple[list[Coding], int]:
    """The encoders in turn, and how many frames they get before the scene starts."""
    kind = KINDS[name]
    if not dice.chance(kind.coded):
        return [], 0
    lead = dice.randint(1, EXCERPT - FRAMES) * dice.chance(0.7 if frames > 1 else 0.3)
    crf, key_interval = dice.uniform(*kind.crf), dice.choice((dice.randint(6, 15), 12, 250))
    if name == "frozen":
        if dice.chance(0.75):  # The grain jumps within the scene.
            key_interval = max(lead + dice.randint(frames // 4, frames * 3 // 4), 6)
        return [coding.choose(dice, crf, key_interval, ("libx264", "libx265", "mpeg4"))], lead
    codecs = (*coding.CODECS,)
    if name == "mastered":
        return [coding.choose(dice, crf, key_interval, codecs)], lead
    if frames == 1 and not lead:
        codecs = ("mjpeg",)
    codings = [coding.choose(dice, crf, key_interval, codecs)]
    if dice.chance(0.15):  # A camera's or a disc's encoder came first.
        codings.insert(0, coding.choose(dice, crf - dice.uniform(0, 6), dice.randint(6, 30)))
    return codings, lead


def spoil(dice: Dice, shot: Shot, noise: Noise | None, sources: Sources) -> tuple[Planes, Planes]:
    """A clean scene, and what reaches the encoder."""
    clean, noisy = render(dice, shot, sources)
    if dice.chance(0.04):  # Dirt stays, since a small fast thing looks just like it.
        clean = noisy = with_dirt(dice, shot, noisy)
    if shot.static and not noise:
        mouth, luma = screens.pointer(dice, shot), dice.uniform(shot.black, shot.white)
        clean, noisy = clean.painted(mouth, luma), noisy.painted(mouth, luma)
    if dice.chance(0.3 if shot.static and not noise else 0.6):
        faint = trace(dice, shot, noisy, least=0 if noise else 0.4)
        clean, noisy = (
            Planes(p.luma + faint.luma, p.chroma + faint.chroma) for p in (clean, noisy)
        )
    if noise:
        noisy = with_noise(dice, shot, noisy, noise)

    if dice.chance(0.04):  # A page lies beside the picture, or round it.
        page, cover = screens.screen(dice, shot, sources), screens.border(dice)
        clean, noisy = clean.under(page, cover), noisy.under(page, cover)
    if shot.frames > 1 and dice.chance(0.05):  # Clean footage is cut or dissolved in.
        other = render(dice, replace(shot, static=dice.chance(0.4)), sources)[1]
        cover = overlays.transition(dice, shot, dice.choice((100, dice.log_uniform(0.03, 0.3))))
        clean, noisy = clean.under(other, cover), noisy.under(other, cover)
    for cover, luma in overlays.choose(dice, shot, sources):
        clean, noisy = clean.painted(cover, luma), noisy.painted(cover, luma)
    return clean, noisy


def draft(dice: Dice, sources: Sources, frames: int) -> Draft:
    shares = [kind.share * (kind.stills if frames == 1 else 1) for kind in KINDS.values()]
    name = dice.choices((*KINDS,), shares)[0]
    kind = KINDS[name]
    codings, lead = choose_codings(dice, name, frames)
    shot = Shot(
        frames=lead + frames,
        static=dice.chance(kind.static),
        night=dice.chance(kind.night),
        monochrome=dice.chance(kind.monochrome),
        interlaced=dice.chance(0.5 if name == "tape" else 0.04),
        full_range=dice.chance(0.12),
        depth=8 if codings or dice.chance(0.8) else 10,
        harsh=dice.chance(kind.harsh),
        restless=dice.chance(kind.restless),
    )
    if name == "screen":
        clean = noisy = screens.screen(dice, shot, sources)
    else:
        clean, noisy = spoil(dice, shot, kind.noise, sources)

    enlargement = None
    if dice.chance(0.07):
        side = 2 * round(SIDE / 2 / dice.log_uniform(1.2, 3))
        enlargement = (side, dice.choice(("bicubic", "bicubic", "bilinear")))
        clean = clean.enlarged(*enlargement)
        if not codings or dice.chance(0.4):
            noisy, enlargement = noisy.enlarged(*enlargement), None

    # Where there is no noise, what rounding does is part of the picture.
    target, codes = clean.flat(), noisy.codes(shot.depth)
    untouched = (target - noisy.flat()).abs() < 1e-4
    return Draft(codes.where(untouched, target)[lead:], codes, name, frames, codings, enlargement)


def finish(scene: Draft) -> Scene:
    noisy = scene.noisy[-scene.frames :]
    if scene.enlargement:
        noisy = from_codes(noisy).enlarged(*scene.enlargement).codes()
    if not KINDS[scene.kind].noise:  # What rounding or a good encoder does is part of the picture.
        return Scene(split(noisy), split(noisy), scene.kind)
    return Scene(split(scene.clean), split(noisy), scene.kind)


def choose_lengths(dice: Dice) -> list[int]:
    """Those of the scenes of a strip: one whole scene, some short ones, or stills."""
    return dice.choices(([FRAMES], dice.choice(SHORT), [1] * FRAMES), (80, 6, 14))[0]


def make(sources: Sources, count: int, seed: int, ffmpeg: str) -> list[Scene]:
    """Renders the scenes of so many strips on the CPU. `ffmpeg` needs the encoders of CODECS."""
    dice = Dice(seed, torch.device("cpu"))
    drafts = [draft(dice, sources, n) for _ in range(count) for n in choose_lengths(dice)]
    coded = [scene for scene in drafts if scene.codings]
    for first in range(0, len(coded), CODED_TOGETHER):
        batch = coded[first : first + CODED_TOGETHER]
        frames, codings = [s.noisy.byte().numpy() for s in batch], [s.codings for s in batch]
        for scene, result in zip(batch, coding.transcode(ffmpeg, frames, codings)):
            decoded = torch.from_numpy(result).float()
            drowned = scene.error(decoded) > DROWNED * scene.error(scene.noisy)
            if not (drowned and KINDS[scene.kind].noise):
                scene.noisy = decoded
    return [finish(scene) for scene in drafts]
