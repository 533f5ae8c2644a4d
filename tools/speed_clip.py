"""The speed clip: clean clips tiled in turn, cut to size, with white noise of sigma 6."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from noise import add_noise
from video import Video, cached_y4m, fingerprint

FRAMES = 24


def mosaic(clips: Sequence[Video], frame: int, width: int, height: int) -> Video:
    """One frame. Tiles have the size of the smallest clip, and short clips repeat."""
    tile_height = min(clip[0].shape[1] for clip in clips)
    tile_width = min(clip[0].shape[2] for clip in clips)
    rows, columns = math.ceil(height / tile_height), math.ceil(width / tile_width)

    planes = []
    for index, step in enumerate((1, 2, 2)):
        tiles = [
            clip[index][frame % len(clip[index]), : tile_height // step, : tile_width // step]
            for clip in clips
        ]
        grid = [
            [tiles[(row * columns + column) % len(tiles)] for column in range(columns)]
            for row in range(rows)
        ]
        planes.append(np.block(grid)[np.newaxis, : height // step, : width // step])
    return planes


def speed_clip(cache: Path, clips: Sequence[Video], width: int, height: int) -> Path:
    def frames() -> Iterator[Video]:
        rng = np.random.default_rng(0)
        for frame in range(FRAMES):
            yield add_noise(mosaic(clips, frame, width, height), "white6", rng)

    return cached_y4m(cache / f"{fingerprint(*clips)}-speed-{width}x{height}.y4m", frames)
