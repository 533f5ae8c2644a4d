#!/usr/bin/env python3
"""Times the VapourSynth plugin against the filter, both on software frames.

Run it with the Python that has VapourSynth.
"""

from __future__ import annotations

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import vapoursynth as vs

from command import FILTER, FFmpeg, run_tool

DISTINCT = 24  # frames, which are then repeated
LEAD = 48  # frames of a run whose time is subtracted, so that the start does not count


def rate_of(run: Callable[[int], None], count: int) -> float:
    def seconds(frames: int) -> float:
        start = time.perf_counter()
        run(frames)
        return time.perf_counter() - start

    run(LEAD)  # fills the driver's cache
    return count / (seconds(LEAD + count) - seconds(LEAD))


def rate_of_filter(ffmpeg: FFmpeg, raw: Path, size: str, count: int) -> float:
    def run(length: int) -> None:
        source = ["-f", "rawvideo", "-s", size, "-i", str(raw)]
        graph = f"loop=-1:{DISTINCT},trim=end_frame={length},{FILTER}"
        ffmpeg(*source, "-vf", graph, "-f", "null", "-")

    return rate_of(run, count)


def rate_of_plugin(raw: Path, size: str, count: int) -> float:
    width, height = map(int, size.split("x"))
    blank = vs.core.std.BlankClip(width=width, height=height, format=vs.YUV420P8, keep=True)
    frames = [blank.get_frame(0).copy() for _ in range(DISTINCT)]
    with raw.open("rb") as file:
        for frame in frames:
            for plane in range(3):
                file.readinto(frame[plane])

    def run(length: int) -> None:
        clip = blank[0] * length
        clip = clip.std.ModifyFrame(clip, lambda n, f: frames[n % DISTINCT]).avdenoise.Denoise()
        for _ in clip.frames(close=True):
            pass

    return rate_of(run, count)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plugin", help="libavdenoise.so")
    parser.add_argument("--ffmpeg", default="ffmpeg")
    parser.add_argument("--size", default="1920x1080", help="the width a multiple of 128")
    parser.add_argument("--frames", type=int, default=3000)
    args = parser.parse_args()

    ffmpeg = FFmpeg(args.ffmpeg, timeout=600)
    if not hasattr(vs.core, "avdenoise"):
        vs.core.std.LoadPlugin(str(Path(args.plugin).resolve()))
    with tempfile.TemporaryDirectory() as folder:
        raw = Path(folder) / "noisy.yuv"
        source = f"testsrc2=s={args.size},noise=alls=12:allf=t,trim=end_frame={DISTINCT}"
        ffmpeg("-f", "lavfi", "-i", source, str(raw))
        own = rate_of_filter(ffmpeg, raw, args.size, args.frames)
        hosted = rate_of_plugin(raw, args.size, args.frames)
    print(f"filter {own:.1f} fps, plugin {hosted:.1f} fps: {hosted / own:.0%}")


if __name__ == "__main__":
    run_tool(main)
