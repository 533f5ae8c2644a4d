# SPDX-License-Identifier: LGPL-2.1-or-later
"""Sends scenes through real encoders, many to a process, each with settings of its own."""

from __future__ import annotations

import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .dice import Dice
from .picture import SIDE

Frames = NDArray[np.uint8]  # Each frame is a row in the order of yuv420p.

MARGIN = 16
CODECS = {"libx264": 50, "libx265": 25, "mpeg2video": 13, "mpeg4": 7, "mjpeg": 5}
TIMEOUT = 600


@dataclass(frozen=True)
class Coding:
    codec: str
    options: str
    rate: int
    # If not 0, the encoder gets this much more to the left and above, as if cropped afterwards.
    shift: tuple[int, int]


def choose(dice: Dice, crf: float, key_interval: int, codecs: Sequence[str] = (*CODECS,)) -> Coding:
    """An encoder at about the quality that x264 gives at that CRF."""
    codec = dice.choices(codecs, [CODECS[name] for name in codecs])[0]
    b_frames = dice.choice((0, 0, 2, 3, 3))
    options = f"-g {key_interval} -bf {b_frames}"
    if codec == "libx264":
        preset = dice.choice(("superfast", "veryfast", "fast", "medium", "medium"))
        options += f" -crf {crf:.1f} -preset {preset} -sc_threshold 0"
        options += dice.choice(("", "", "", "", " -tune film", " -tune film", " -tune grain"))
        options += " -profile:v baseline" * dice.chance(0.1)
    elif codec == "libx265":
        preset = dice.choice(("superfast", "veryfast", "medium", "medium"))
        options = f"-crf {crf:.1f} -preset {preset} -x265-params keyint={key_interval}"
        options += f":bframes={b_frames}:scenecut=0:log-level=error:pools=none:frame-threads=1"
    else:
        quantiser = max(2, round(4 * 2 ** ((crf - 21) / 7)))
        options = f"-q:v {quantiser} " + (options if codec != "mjpeg" else "")
    shift = (0, 0)
    if dice.chance(0.25):
        shift = (dice.randrange(0, MARGIN, 2), dice.randrange(0, MARGIN, 2))
    return Coding(codec, options, dice.choice((24, 25, 30, 30, 50)), shift)


def run(ffmpeg: str, arguments: Sequence[str]) -> None:
    command = [ffmpeg, "-nostdin", "-v", "error", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT, check=False)
    if done.returncode:
        raise RuntimeError(f"{ffmpeg} ended with status {done.returncode}:\n{done.stderr}")


def reframe(frames: Frames, side: int, new_side: int, shift: tuple[int, int]) -> Frames:
    """Moves square frames by `shift` onto another size, and mirrors them beyond their edges."""
    if side == new_side:
        return frames
    planes = []
    for part, step in zip(np.split(frames, [side**2], 1), (1, 2)):
        plane = part.reshape(len(frames), -1, side // step, side // step)
        for axis, offset in zip((3, 2), shift):
            last, index = side // step - 1, np.arange(new_side // step) - offset // step
            plane = plane.take(last - np.abs(last - np.abs(index)), axis)
        planes.append(plane.reshape(len(frames), -1))
    return np.concatenate(planes, 1)


def one_generation(ffmpeg: str, jobs: Sequence[tuple[Frames, Coding]]) -> list[Frames]:
    """Starts one process to encode and one to decode.

    Data goes through files, since feeding pipes would hold Python's lock against the rendering.
    """
    sides = [SIDE + MARGIN * any(coding.shift) for _, coding in jobs]
    raw_in: list[str] = []
    coded_out: list[str] = []
    coded_in: list[str] = []
    raw_out: list[str] = []
    with tempfile.TemporaryDirectory() as folder:
        for n, ((frames, coding), side) in enumerate(zip(jobs, sides)):
            raw, coded, decoded = (str(Path(folder, f"{n}.{end}")) for end in ("in", "mkv", "out"))
            reframe(frames, SIDE, side, coding.shift).tofile(raw)
            # JPEG is told that the codes have full range, so that nothing converts them.
            layout = "yuvj420p" if coding.codec == "mjpeg" else "yuv420p"
            raw_in += f"-f rawvideo -pix_fmt {layout} -s {side}x{side} -r {coding.rate}".split()
            raw_in += ["-threads", "1", "-i", raw]
            stream = f"-map {n} -threads 1 -fps_mode passthrough"
            coded_out += [*f"{stream} -c:v {coding.codec} {coding.options}".split(), coded]
            coded_in += ["-threads", "1", "-i", coded]
            raw_out += [*stream.split(), "-f", "rawvideo", decoded]
        run(ffmpeg, ["-filter_threads", "1", *raw_in, *coded_out])
        run(ffmpeg, ["-filter_threads", "1", *coded_in, *raw_out])

        results = []
        for n, ((frames, coding), side) in enumerate(zip(jobs, sides)):
            data = np.fromfile(Path(folder, f"{n}.out"), np.uint8)
            back = (-coding.shift[0], -coding.shift[1])
            results.append(reframe(data.reshape(len(frames), side**2 * 3 // 2), side, SIDE, back))
        return results


def transcode(ffmpeg: str, scenes: list[Frames], codings: list[list[Coding]]) -> list[Frames]:
    """Sends each scene through each of its codings in turn."""
    scenes = list(scenes)
    for generation in range(max(map(len, codings), default=0)):
        due = [n for n, chain in enumerate(codings) if generation < len(chain)]
        jobs = [(scenes[n], codings[n][generation]) for n in due]
        for n, frames in zip(due, one_generation(ffmpeg, jobs)):
            scenes[n] = frames
    return scenes
