"""The synthetic noises of the yardstick.

Published figures depend on every bit of them: the seed, the order of the draws
and the precision of the arithmetic must not change.
"""

from __future__ import annotations

import os
import re
import shutil
import tempfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from command import FFmpeg, ToolError, run
from video import Plane, Video, decode, write_y4m

STANDARD = ("white4", "white10", "white25", "grain", "sensor")
UNCODED = ("coarse", "sticky", "uneven", "pattern", "dirt")
GRAIN_SIGMA = 6
SENSOR_CHROMA_SIGMA = 5
X264_CRF = "23"

Field = NDArray[np.float64]


@dataclass(frozen=True)
class Coded:
    noise: str  # What is added before the encoder.
    encoder: str
    options: str


CODED = {
    "disc": Coded(noise="film", encoder="libx264", options="-crf 18 -tune film"),
    "camera": Coded(noise="raw", encoder="libx264", options="-crf 23 -bf 0"),
    "phone": Coded(
        noise="sticky",
        encoder="libx265",
        options="-crf 22 -x265-params log-level=error:pools=none:frame-threads=1",
    ),
    "dvd": Coded(noise="film", encoder="mpeg2video", options="-q:v 4 -bf 2"),
}
WILD = (*UNCODED, *CODED)  # These are noise as it reaches people.


def is_noise(name: str) -> bool:
    return name in WILD or bool(re.fullmatch(r"white\d+(\.\d+)?|grain|sensor|x264|none", name))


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


def blurred(rng: np.random.Generator, shape: tuple[int, ...], width: float) -> Field:
    """Gaussian noise of variance 1, blurred by a Gaussian of that width, wrapping round."""
    field = rng.standard_normal(shape)
    if width:
        down, across = (np.exp(-2 * (np.pi * width * np.fft.fftfreq(n)) ** 2) for n in shape[1:])
        gain = np.outer(down, across)
        gain = (gain / np.sqrt(np.square(gain).mean()))[:, : shape[2] // 2 + 1]
        for frame in field:
            frame[:] = np.fft.irfft2(np.fft.rfft2(frame) * gain, frame.shape)
    return field


def dust(rng: np.random.Generator, shape: tuple[int, ...], count: int) -> Field:
    """The opacity of so many discs in each frame, of radius 1 to 4."""
    rows, columns = np.arange(shape[1])[:, None], np.arange(shape[2])
    opacity = np.zeros(shape)
    for frame in opacity:
        for row, column, radius in rng.uniform((0, 0, 1), (shape[1], shape[2], 4), (count, 3)):
            near = np.abs(rows[:, 0] - row) < radius + 1
            depth = radius + 0.5 - np.hypot(rows[near] - row, columns - column)
            frame[near] = np.maximum(frame[near], depth.clip(0, 1))
    return opacity


def wild_noise(clean: Plane, name: str, is_luma: bool, rng: np.random.Generator) -> Field:
    """One of UNCODED, or of the noises that CODED names."""
    shape = frames, rows, columns = clean.shape
    if name in ("film", "dirt"):
        field = (5 if is_luma else 2.5) * blurred(rng, shape, 0.7)
        if name == "dirt" and is_luma:
            for count, ink in ((8, 20.0), (4, 230.0)):
                field += dust(rng, shape, count) * (ink - clean.astype(float))
            field += 0.02 * rng.standard_normal((frames, 1, 1)) * clean
    elif name in ("raw", "sticky"):
        field = blurred(rng, shape, 0.5)
        if is_luma:
            field *= np.sqrt(0.4 * clean.astype(float) + 10)
        else:
            field = 3 * (field + blurred(rng, shape, 2))
        if name == "sticky":
            for n in range(1, frames):
                field[n] = 0.7 * field[n - 1] + np.sqrt(1 - 0.7**2) * field[n]
    elif name == "coarse":
        sigma, width = (5, 1.8) if is_luma else (4, 3)
        field = 1.5 * rng.standard_normal(shape) + sigma * blurred(rng, shape, width)
    elif name == "uneven":
        distance = np.add.outer(np.linspace(-1, 1, rows) ** 2, np.linspace(-1, 1, columns) ** 2)
        field = (3 + 5.5 * distance) * rng.standard_normal(shape)
    else:
        field = 4 * rng.standard_normal(shape)
        if is_luma:
            field += 2 * rng.standard_normal(columns)
            field += 3 * rng.standard_normal((rows, columns))
            field += 80 * (rng.random((rows, columns)) < 5e-4)
            field += 2 * rng.standard_normal((frames, rows, 1))
    return field


def add_wild_noise(clean: Video, name: str) -> Video:
    rng = np.random.default_rng(zlib.crc32(name.encode()))
    noisy = (plane + wild_noise(plane, name, n == 0, rng) for n, plane in enumerate(clean))
    return [np.rint(plane).clip(0, 255).astype(np.uint8) for plane in noisy]


def write_coded(encoder: FFmpeg, clean: Video, name: str, path: Path) -> None:
    """Writes a kind of CODED as Matroska, on one thread so that the core count does not matter."""
    kind, (frames, height, width) = CODED[name], clean[0].shape
    if not encoder.has("encoders", kind.encoder):
        raise ToolError(f"the {name} noise needs {kind.encoder}: name an ffmpeg that has it")
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        raw, coded = Path(folder, "noisy.yuv"), Path(folder, "coded.mkv")
        np.hstack([p.reshape(frames, -1) for p in add_wild_noise(clean, kind.noise)]).tofile(raw)
        source = ("-f", "rawvideo", "-s", f"{width}x{height}", "-r", "24", "-i", f"file:{raw}")
        options = ("-c:v", kind.encoder, *kind.options.split(), "-g", "12", "-threads", "1")
        encoder(*source, *options, f"file:{coded}")
        os.replace(coded, path)


def can_encode_x264(ffmpeg: FFmpeg) -> bool:
    return ffmpeg.has("encoders", "libx264") or shutil.which("x264") is not None


def through_x264(ffmpeg: FFmpeg, encoder: FFmpeg, video: Video) -> Video:
    """Encodes and decodes, on one thread so that the core count does not matter."""
    with tempfile.TemporaryDirectory() as folder:
        source, coded = Path(folder, "source.y4m"), Path(folder, "coded.264")
        write_y4m(source, [video])
        if encoder.has("encoders", "libx264"):
            options = ("-c:v", "libx264", "-crf", X264_CRF, "-threads", "1")
            encoder("-i", str(source), *options, "-f", "h264", str(coded))
        elif shutil.which("x264"):
            files = ["-o", str(coded), str(source)]
            run(["x264", "--crf", X264_CRF, "--threads", "1", *files], ffmpeg.timeout)
        else:
            raise ToolError("the x264 noise needs an ffmpeg with libx264, or x264 on PATH")
        return decode(ffmpeg, coded, len(video[0]))


def degrade(ffmpeg: FFmpeg, encoder: FFmpeg, clean: Video, name: str) -> Video:
    """The input that the noise `name`, which is not one of CODED, makes of a clean clip."""
    if name == "none":
        return clean
    if name == "x264":
        return through_x264(ffmpeg, encoder, add_noise(clean, "white10"))
    if name in UNCODED:
        return add_wild_noise(clean, name)
    return add_noise(clean, name)
