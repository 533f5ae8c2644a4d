"""Raw video as VapourSynth's clips, since it reads no files by itself."""

from __future__ import annotations

from pathlib import Path

import vapoursynth as vs

WIDTH, HEIGHT = 128, 96


def planes_of(frame: vs.VideoFrame) -> list[int]:
    """In the order of FFmpeg's raw video."""
    return [1, 2, 0] if frame.format.color_family == vs.RGB else list(range(len(frame)))


def samples(frame: vs.VideoFrame) -> bytes:
    return b"".join(bytes(frame[plane]) for plane in planes_of(frame))


def load(path: str, pixels: int = vs.YUV420P8) -> vs.VideoNode:
    blank = vs.core.std.BlankClip(width=WIDTH, height=HEIGHT, format=pixels, length=1, fpsnum=25)
    size = len(samples(blank.get_frame(0)))
    blank *= Path(path).stat().st_size // size

    def fill(n: int, f: vs.VideoFrame) -> vs.VideoFrame:
        frame = f.copy()
        frame.props["Number"] = n
        with open(path, "rb") as file:
            file.seek(n * size)
            for plane in planes_of(frame):
                file.readinto(frame[plane])
        return frame

    return blank.std.ModifyFrame(blank, fill)
