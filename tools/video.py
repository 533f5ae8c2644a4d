"""8-bit 4:2:0 video as NumPy arrays and as Y4M files."""

from __future__ import annotations

import hashlib
import math
import os
import uuid
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from command import FFmpeg, ToolError

Plane = NDArray[np.uint8]  # [frame, row, column]
Video = list[Plane]  # Y, U, V

FRAME_MARK = b"FRAME\n"
Y4M_TO_STDOUT = ("-fps_mode", "passthrough", "-f", "yuv4mpegpipe", "-")


def frame_size(header: bytes) -> tuple[int, int]:
    fields = {field[:1]: field[1:] for field in header.split()[1:]}
    return int(fields[b"W"]), int(fields[b"H"])


def frame_area(y4m: Path) -> int:
    with y4m.open("rb") as file:
        return math.prod(frame_size(file.readline()))


def parse_y4m(data: bytes) -> Video:
    header, _, body = data.partition(b"\n")
    if not body:
        raise ToolError("ffmpeg gave no frames")
    width, height = frame_size(header)
    luma = width * height

    frames = np.frombuffer(body, np.uint8).reshape(-1, len(FRAME_MARK) + luma * 3 // 2)
    y, u, v = np.split(frames[:, len(FRAME_MARK) :], [luma, luma * 5 // 4], axis=1)
    chroma = (-1, height // 2, width // 2)
    return [y.reshape(-1, height, width), u.reshape(chroma), v.reshape(chroma)]


def decode(ffmpeg: FFmpeg, path: Path, frames: int) -> Video:
    """The first frames of any video file, cut to an even size."""
    graph = "crop=iw-mod(iw\\,2):ih-mod(ih\\,2):0:0,format=yuv420p"
    source = ("-v", "error", "-i", f"file:{path}", "-map", "0:V:0", "-frames:v", str(frames))
    return parse_y4m(ffmpeg(*source, "-vf", graph, *Y4M_TO_STDOUT).data)


def write_y4m(path: Path, parts: Iterable[Video]) -> None:
    """Writes videos of one size end to end."""
    with path.open("wb") as file:
        for video in parts:
            if file.tell() == 0:
                _, height, width = video[0].shape
                file.write(f"YUV4MPEG2 W{width} H{height} F25:1 Ip A1:1 C420mpeg2\n".encode())
            for frame in range(len(video[0])):
                file.writelines([FRAME_MARK, *(plane[frame].tobytes() for plane in video)])


def fingerprint(*videos: Video) -> str:
    digest = hashlib.sha256()
    for video in videos:
        for plane in video:
            digest.update(repr(plane.shape).encode() + plane.tobytes())
    return digest.hexdigest()[:16]


def cached_y4m(path: Path, make: Callable[[], Iterable[Video]]) -> Path:
    """Writes `make()` to `path` unless it is there. Other runs never see half a file."""
    if not path.exists():
        partial = path.with_suffix(f".{uuid.uuid4().hex}.partial")
        try:
            write_y4m(partial, make())
            os.replace(partial, path)
        finally:
            partial.unlink(missing_ok=True)
    return path
