# SPDX-License-Identifier: LGPL-2.1-or-later
"""Draws training scenes on a contact sheet, and prints how far each kind is from clean."""

from __future__ import annotations

import argparse
import time
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageDraw
from torch import Tensor
from torch.nn import functional as F

from .mix import KINDS, Scene, make
from .picture import SIDE
from .sources import load, to_rgb

COLUMNS, ROWS = 8, 6


def middle_frame(planes: list[Tensor]) -> Image.Image:
    frames = [F.interpolate(p[len(p) // 2][None, None].float(), SIDE) for p in planes]
    return Image.fromarray(to_rgb(torch.cat(frames, 1))[0].permute(1, 2, 0).cpu().numpy())


def psnr(scene: Scene, plane: int) -> float:
    error = float((scene.noisy[plane] - scene.clean[plane]).square().mean())
    return float(10 * np.log10(255**2 / max(error, 1e-3)))


def draw(scenes: list[Scene]) -> Image.Image:
    sheet = Image.new("RGB", (COLUMNS * SIDE, ROWS * SIDE))
    for n, scene in enumerate(scenes[: COLUMNS * ROWS]):
        tile = middle_frame(scene.noisy)
        label = f"{scene.kind} {psnr(scene, 0):.0f} dB"
        ImageDraw.Draw(tile).text((2, 2), label, fill="yellow")
        sheet.paste(tile, (n % COLUMNS * SIDE, n // COLUMNS * SIDE))
    return sheet


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path)
    parser.add_argument("sheet", type=Path)
    parser.add_argument("--scenes", type=int, default=COLUMNS * ROWS)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--ffmpeg", default="ffmpeg")
    args = parser.parse_args()

    start = time.monotonic()
    sources = load(args.sources, args.ffmpeg, torch.device("cpu"))
    scenes = make(sources, args.scenes, args.seed, args.ffmpeg)
    print(f"{len(scenes)} scenes in {time.monotonic() - start:.1f} s")
    draw(scenes).save(args.sheet)
    print("kind, scenes, then the lowest, median and highest PSNR of Y and of U")
    for kind in KINDS:
        if rows := [(psnr(s, 0), psnr(s, 1)) for s in scenes if s.kind == kind]:
            figures = np.percentile(rows, (0, 50, 100), axis=0).T.flatten()
            print(f"{kind:9}{len(rows):5}", *(f"{figure:5.1f}" for figure in figures))


if __name__ == "__main__":
    main()
