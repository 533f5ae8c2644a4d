# SPDX-License-Identifier: LGPL-2.1-or-later
"""Checks of a filter on synthetic scenes: strength, hard edges, faint objects, fades, flashes."""

import argparse
import random
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor

from . import archive, glsl
from .collab import Clips, fitted
from .noise import Noise
from .samples import luma_clip
from .score import pooled, results
from .source import STEPS

Filter = Callable[[Clips], Tensor]
FRAMES, SIZE = 16, 96
STRENGTHS = (0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 5, 10)


def rms(x: Tensor) -> float:
    return float(x.square().mean().sqrt())


def moving_square() -> Tensor:
    """1 on a 16x16 square that moves 3 pixels a frame, 0 elsewhere."""
    mask = torch.zeros(FRAMES, SIZE, SIZE)
    for t in range(FRAMES):
        mask[t, 24:40, 3 * t : 3 * t + 16] = 1
    return mask


def strengths(run: Filter, clean: Tensor) -> None:
    clip = luma_clip(clean, Noise(10))
    results = [run(clip._replace(spectrum=clip.spectrum * s)) for s in STRENGTHS]
    print("strength    ", *(f"{s:6}" for s in STRENGTHS))
    print("rms removed ", *(f"{rms(r - clip.noisy):6.2f}" for r in results))
    print("rms error   ", *(f"{rms(r - clip.clean):6.2f}" for r in results))


def hard_edges(run: Filter) -> None:
    clip = luma_clip(40 + 180 * moving_square(), Noise(0.5))
    change = run(clip._replace(noisy=clip.clean, guide=clip.clean)) - clip.clean
    print(f"noise-free edges at sigma 0.5: largest change {float(change.abs().max()):.2f}")


def faint_object(run: Filter, contrast: float) -> None:
    mask = moving_square()
    left = (run(luma_clip(120 + contrast * mask, Noise(10)))[0] - 120) / contrast
    trail = (mask.roll(-6, 2) > mask) & (torch.arange(FRAMES) >= 2)[:, None, None]
    print(
        f"object of contrast {contrast} at sigma 10: {float(left[mask > 0].mean()):.0%} stays,",
        f"{float(left[trail].mean()):.0%} in the 6 pixels behind it",
    )


def brightness(run: Filter, name: str, clean: Tensor) -> None:
    clip = luma_clip(clean, Noise(10))
    shift = (run(clip) - clean).mean((2, 3)).abs().max()
    print(f"{name} at sigma 10: a frame's mean is off by {float(shift):.2f} at most")


def report(run: Filter, footage: Tensor) -> None:
    torch.manual_seed(0)
    random.seed(0)
    clean = footage[:FRAMES, -SIZE:, -SIZE:].contiguous()
    strengths(run, clean)
    hard_edges(run)
    for contrast in (5, 10):
        faint_object(run, contrast)
    t, dim = torch.arange(len(clean))[:, None, None], 40 + clean / 2
    for rate in (1, 3):
        brightness(run, f"fade of {rate} a frame", dim + rate * t)
    for height in (5, 40):
        brightness(run, f"flash of {height}", dim + height * (t == 8))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path, help="its first clip supplies some texture")
    parser.add_argument("weights", type=Path)
    args = parser.parse_args()
    first, second = map(fitted, glsl.read(args.weights))

    def threshold(clips: Clips) -> Tensor:
        return results(clips, [(pooled, STEPS[0])], False)[0]

    def one_sweep(clips: Clips) -> Tensor:
        return results(clips, [(first, STEPS[0])], False)[0]

    def two_sweeps(clips: Clips) -> Tensor:
        pilot = one_sweep(clips)
        again = clips.guided_by(pilot)._replace(pilot=pilot)
        return results(again, [(second, STEPS[1])], True)[0]

    footage = next(iter(archive.load(args.archive).values()))[0]
    for run in (threshold, one_sweep, two_sweeps):
        print(f"\n{run.__name__}")
        report(run, footage)


if __name__ == "__main__":
    main()
