# SPDX-License-Identifier: LGPL-2.1-or-later
"""Scores a weights file on an archive of clips, beside the pooled threshold."""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional as F

from . import archive, glsl
from .collab import Clips, Collab, Shrink, Spectra, fitted
from .groups import Style, collect
from .motion import estimate
from .noise import SCORED
from .rule import Weights, spatial_dc
from .samples import join_clips, luma_clip
from .source import POOLED_THRESHOLD, STEPS


def pooled(spectra: Spectra) -> tuple[Tensor, Tensor]:
    """Keeps a coefficient whose energy, averaged with its four neighbours', is high enough."""
    places = torch.cartesian_prod(torch.arange(8.0), torch.arange(8.0))
    dc = spatial_dc().flatten()
    plus = (torch.cdist(places, places, 1) <= 1) * (dc[:, None] == dc)
    keep = spectra.c.square().flatten(2) @ (plus / plus.sum(0)) >= POOLED_THRESHOLD**2
    keep[:, 0, 0] = True
    return spectra.c * keep.view_as(spectra.c), 1 / keep.sum((1, 2))[:, None]


def psnr(result: Tensor, clips: Clips) -> float:
    error = (result.round().clamp(0, 255) - clips.clean).square().mean((1, 2, 3))
    return float(10 * (255**2 / error).log10().mean())


def results(clips: Clips, runs: list[tuple[Shrink, int]], piloted: bool) -> list[Tensor]:
    """One for each (rule, step)."""
    motion, collab = estimate(clips.guide, clips.guide_sigma), Collab(piloted)
    groups = {step: collect(clips.guide, motion, step, Style()) for step in {s for _, s in runs}}
    return [collab.denoise(clips, groups[step], rule) for rule, step in runs]


def column(luma: Clips, chroma: Clips, sweeps: list[Weights]) -> Iterator[tuple[str, float]]:
    first, second = map(fitted, sweeps)
    chroma = chroma._replace(guide=F.avg_pool2d(luma.noisy, 2), guide_sigma=luma.guide_sigma / 2)
    pilots = {}
    for plane, clips in (("Y", luma), ("U", chroma)):
        threshold, pilot = results(clips, [(pooled, STEPS[0]), (first, STEPS[0])], False)
        yield f"{plane}, pooled", psnr(threshold, clips)
        yield f"{plane}, fitted", psnr(pilot, clips)
        pilots[plane] = pilot
        guide = F.avg_pool2d(pilots["Y"], 1 if plane == "Y" else 2)
        again, steps = clips.guided_by(guide)._replace(pilot=pilot), (4, 3, 2)
        for step, result in zip(
            steps, results(again, [(second, s) for s in steps], True), strict=True
        ):
            yield f"{plane}, then a second sweep at step {step}", psnr(result, clips)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path, help="of clips that are all one size")
    parser.add_argument("weights", type=Path)
    args = parser.parse_args()
    torch.set_default_device("cuda" if torch.cuda.is_available() else "cpu")
    torch.manual_seed(0)
    random.seed(0)

    clean, sweeps = archive.load(args.archive), glsl.read(args.weights)
    columns = []
    for noises in SCORED.values():
        luma, chroma = (
            join_clips([luma_clip(v[0], noise) for k, v in clean.items() if k.endswith(plane)])
            for plane, noise in zip((".y", ".u"), noises, strict=True)
        )
        columns.append(dict(column(luma, chroma, sweeps)))
    print("| |", " | ".join(SCORED), "|\n" + "|---" * (len(SCORED) + 1) + "|")
    for row in columns[0]:
        print(f"| {row} |", " | ".join(f"{c[row]:.2f}" for c in columns), "|")


if __name__ == "__main__":
    main()
