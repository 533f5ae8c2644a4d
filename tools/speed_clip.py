"""The speed clip: clean clips tiled in turn, cut to size, with white noise of sigma 6."""

from __future__ import annotations

import math
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from command import FFmpeg, ToolError, run
from noise import X264_CRF, Field, add_noise, blurred
from video import Video, cached_y4m, fingerprint

FRAMES = 24


def made_up_clip(width: int = 480, height: int = 272, frames: int = FRAMES) -> Video:
    """A clean clip: a disc crosses a landscape of edges, shading and texture, under a pan."""
    rng = np.random.default_rng(0)
    side = 2 * (width + height)  # The scene has twice the resolution, for motion by half pixels.
    rows, columns = np.ogrid[: 2 * height, : 2 * width]

    def layer(blur: float) -> Field:
        return np.asarray(blurred(rng, (1, side, side), blur)[0])

    def view(scene: Field, frame: int) -> Field:
        ground = np.roll(scene, (-frame, -3 * frame), (0, 1))[: 2 * height, : 2 * width]
        disc = np.roll(scene.T, (2 * frame, 7 * frame), (0, 1))[: 2 * height, : 2 * width]
        away = np.hypot(rows - height - 2 * frame, columns - width / 2 - 7 * frame)
        return np.where(away < height / 2, disc, ground)

    planes = []
    for contrast, step in ((1.0, 2), (0.3, 4), (0.3, 4)):
        texture = layer(2) * np.clip(layer(60), 0, 1)
        scene = 128 + contrast * (25 * layer(50) + 20 * np.sign(layer(20)) + 15 * texture)
        views = np.stack([view(scene, frame) for frame in range(frames)])
        boxes = views.reshape(frames, 2 * height // step, step, 2 * width // step, step)
        planes.append(np.rint(boxes.mean((2, 4))).clip(16, 235).astype(np.uint8))
    return planes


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


def speed_clip(cache: Path, clips: Sequence[Video], width: int, height: int, noisy: bool) -> Path:
    def frames() -> Iterator[Video]:
        rng = np.random.default_rng(0)
        for frame in range(FRAMES):
            picture = mosaic(clips, frame, width, height)
            yield add_noise(picture, "white6", rng) if noisy else picture

    name = f"{fingerprint(*clips)}-{'speed' if noisy else 'clean'}-{width}x{height}.y4m"
    return cached_y4m(cache / name, frames)


def as_h264(ffmpeg: FFmpeg, clip: Path) -> Path:
    """A raw H.264 stream of the clip, which is kept beside it."""
    stream = clip.with_suffix(".h264")
    if not stream.exists():
        if not shutil.which("x264"):
            raise ToolError("this case needs x264 on PATH, or a stream given with --h264")
        options = ("--preset", "veryfast", "--crf", X264_CRF, "--muxer", "raw")
        partial = stream.with_suffix(".partial")
        run(["x264", *options, "-o", str(partial), str(clip)], ffmpeg.timeout)
        partial.replace(stream)
    return stream
