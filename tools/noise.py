"""The synthetic noises of the yardstick.

Published figures depend on every bit of them: the seed, the order of the draws
and the float32 arithmetic must not change.
"""

from __future__ import annotations

import re
import shutil
import tempfile
import zlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from command import FFmpeg, ToolError, run
from video import Plane, Video, decode, write_y4m

STANDARD = ("white4", "white10", "white25", "grain", "sensor")
GRAIN_SIGMA = 6
SENSOR_CHROMA_SIGMA = 5
X264_CRF = "23"


def is_noise(name: str) -> bool:
    return bool(re.fullmatch(r"white\d+(\.\d+)?|grain|sensor|x264|none", name))


def blur_121(field: NDArray[np.float32], axis: int) -> NDArray[np.float32]:
    """Blurs by [1 2 1], wrapping round, and keeps the variance of white input."""
    total = np.roll(field, 1, axis) + 2 * field + np.roll(field, -1, axis)
    return np.asarray(total / 6**0.5, np.float32)


def noisy_plane(clean: Plane, name: str, is_luma: bool, rng: np.random.Generator) -> Plane:
    field = rng.standard_normal(clean.shape, np.float32)
    if name == "grain":
        field = blur_121(blur_121(field, 1), 2)
        field *= GRAIN_SIGMA
    elif name == "sensor":
        field *= np.sqrt(0.6 * clean + 4) if is_luma else SENSOR_CHROMA_SIGMA
    else:
        field *= float(name.removeprefix("white"))
    field += clean
    return np.rint(field).clip(0, 255).astype(np.uint8)


def add_noise(clean: Video, name: str, rng: np.random.Generator | None = None) -> Video:
    """Adds whiteN, grain or sensor noise, by default seeded from its name."""
    rng = rng or np.random.default_rng(zlib.crc32(name.encode()))
    return [noisy_plane(plane, name, index == 0, rng) for index, plane in enumerate(clean)]


def can_encode_x264(ffmpeg: FFmpeg) -> bool:
    return ffmpeg.has("encoders", "libx264") or shutil.which("x264") is not None


def through_x264(ffmpeg: FFmpeg, video: Video) -> Video:
    """Encodes and decodes, on one thread so that the core count does not matter."""
    with tempfile.TemporaryDirectory() as folder:
        source, coded = Path(folder, "source.y4m"), Path(folder, "coded.264")
        write_y4m(source, [video])
        if ffmpeg.has("encoders", "libx264"):
            encoder = ("-c:v", "libx264", "-crf", X264_CRF, "-threads", "1")
            ffmpeg("-i", str(source), *encoder, "-f", "h264", str(coded))
        elif shutil.which("x264"):
            files = ["-o", str(coded), str(source)]
            run(["x264", "--crf", X264_CRF, "--threads", "1", *files], ffmpeg.timeout)
        else:
            raise ToolError("the x264 noise needs an ffmpeg with libx264, or x264 on PATH")
        return decode(ffmpeg, coded, len(video[0]))


def degrade(ffmpeg: FFmpeg, clean: Video, name: str) -> Video:
    """The input that the noise `name` makes of a clean clip."""
    if name == "none":
        return clean
    if name == "x264":
        return through_x264(ffmpeg, add_noise(clean, "white10"))
    return add_noise(clean, name)
