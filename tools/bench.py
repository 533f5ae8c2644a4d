#!/usr/bin/env python3
"""Measures speed on the speed clip: the given clips tiled, with white noise of sigma 6.

Its 24 frames are uploaded once and repeated. The rate comes from the clock at two
frames in the middle of a run, so start-up drops out. Time and bytes per kernel, and
memory, come from one more run, with profile=1.

Without clips it makes one up, checks the pixels, times the main cases, and ends with
a table to send to the project.

cases (1080p yuv420p, frames resident on the GPU, default preset, unless named):
  veryfast fast medium slow veryslow   the presets
  transfer         through hwupload and hwdownload
  transfer-only    the same with no filter between them
  software         software frames straight into the filter
  h264             decoded on the GPU, straight into the filter
  h264-only        the same with no filter
  2160p-p010       4K at 10 bits
  clean            the clip without its noise
  best             grouping=best:shrink=hard:radius=2
  nlm              our NLM at the patch and search size of nlmeans_vulkan
  nlmeans_vulkan   FFmpeg's own, at its defaults
  plain            no optional Vulkan feature
  480p 720p 1440p 2160p 4320p          other sizes
  latency latency-software             ms from frame in to frame out, at delay=0
  startup          seconds that the filter adds, with cold and with warm caches
  repeat           whether ten runs give the same bytes
  crowd            whether 8 graphs at once on one device do, at 480x272
  pixels pixels-veryfast pixels-slow   whether a preset gives what lavapipe gives
  pixels-h264      whether decoding on the GPU gives the same bytes as decoding in software

example:
  bench.py clips/ -c medium,startup -o radius=2 -o radius=6
"""

from __future__ import annotations

import argparse
import platform
import re
import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import timing
from arguments import cache_folder, common_parser, find_clips
from command import FILTER, FFmpeg, ToolError, ours, run_tool
from pixel_check import check_pixels
from speed_clip import FRAMES, as_h264, made_up_clip, speed_clip
from table import print_table
from timing import Job, Route
from video import Video, decode

REPEATS = 10
CROWD = 8
FAILED = "failed"


@dataclass(frozen=True)
class Case:
    options: str = ""
    route: Route = Route.RESIDENT
    size: tuple[int, int] | None = None  # None follows --size
    pixel_format: str = "yuv420p"
    other_filter: str = ""  # runs in place of ours
    noisy: bool = True


def compare(what: str, runs: Sequence[Sequence[str]], frames: int) -> str:
    """Says that the runs have the same hash for each frame, or fails."""
    if any(len(hashes) != frames for hashes in runs):
        raise ToolError(f"{what} did not all give {frames} frames")
    if odd := [n for n, hashes in enumerate(zip(*runs)) if len(set(hashes)) > 1]:
        raise ToolError(f"{what} disagree on {len(odd)} of {frames} frames: {odd}")
    return f"{what} gave the same {frames} frames"


@dataclass(frozen=True)
class Bench:
    ffmpeg: FFmpeg
    cache: Path
    clips: Sequence[Video]
    size: tuple[int, int]
    seconds: float
    shared_options: str
    profile: bool
    h264: Path | None
    lavapipe: Path | None

    def job(self, case: Case, options: str = "") -> Job:
        clip = speed_clip(self.cache, self.clips, *(case.size or self.size), case.noisy)
        if case.route is Route.DECODED:
            clip = self.h264 or as_h264(self.ffmpeg, clip)
        chain = case.other_filter or ours(self.shared_options, case.options, options)
        return Job(self.ffmpeg, clip, case.pixel_format, case.route, chain)

    def speed(self, case: Case) -> list[str]:
        fps, frames = timing.throughput(self.job(case), self.seconds)
        width, height = case.size or self.size
        lines = [
            f"{fps:.1f} fps, {1000 / fps:.3f} ms a frame, {fps * width * height / 1e6:.1f} Mpixel/s"
            f" ({width}x{height} {case.pixel_format}, {case.route.value}, {frames} frames)"
        ]
        if self.profile and not case.other_filter:
            lines += timing.profile(self.job(case, "profile=1"), max(FRAMES, frames // 4))
        return lines

    def latency(self, case: Case) -> list[str]:
        job = self.job(case)
        _, frames = timing.throughput(job, self.seconds)
        times = sorted(1000 * seconds for seconds in job.latencies(FRAMES + frames)[FRAMES:])
        if len(times) != frames:
            raise ToolError(f"{len(times)} of {frames} frames were timed")
        return [
            f"median {times[frames // 2]:.2f} ms, 99% within {times[frames * 99 // 100]:.2f} ms"
            f" ({case.route.value}, {frames} frames)"
        ]

    def startup(self, case: Case) -> list[str]:
        cold, warm = timing.startup(self.job(case))
        base_cold, base_warm = timing.startup(self.job(replace(case, other_filter="null")))
        return [
            f"adds {cold - base_cold:.2f} s with cold caches, {warm - base_warm:.2f} s with warm"
            f" (to {base_cold:.2f} s and {base_warm:.2f} s with no filter)"
        ]

    def repeat(self, case: Case) -> list[str]:
        results = {self.job(case).run(2 * FRAMES, "framemd5").data for _ in range(REPEATS)}
        if len(results) > 1:
            raise ToolError(f"{REPEATS} runs gave {len(results)} different results")
        return [f"{REPEATS} runs of {2 * FRAMES} frames gave the same bytes"]

    def crowd(self, case: Case) -> list[str]:
        # Behind another filter, frames come from a pool that the filter does not share.
        job = self.job(case)
        job = replace(job, chain=f"null,{job.chain}")
        _, frames = timing.throughput(job, self.seconds)
        return [compare(f"{CROWD} graphs at once", job.side_by_side(CROWD, frames), frames)]

    def decoding(self, case: Case) -> list[str]:
        job = self.job(case)
        _, frames = timing.throughput(job, self.seconds)
        runs = [job.hashes(frames), replace(job, route=Route.TRANSFER).hashes(frames)]
        return [compare("decoding on the GPU and in software", runs, frames)]

    def pixels(self, case: Case) -> list[str]:
        options = ":".join(filter(None, [self.shared_options, case.options]))
        return [check_pixels(self.ffmpeg, self.cache, options, self.lavapipe)]


PRESETS = ("veryfast", "fast", "medium", "slow", "veryslow")
SIZES = ((854, 480), (1280, 720), (2560, 1440), (3840, 2160), (7680, 4320))
CASES = {
    **{preset: Case(f"preset={preset}") for preset in PRESETS},
    "transfer": Case(route=Route.TRANSFER),
    "transfer-only": Case(route=Route.TRANSFER, other_filter="null"),
    "software": Case(route=Route.SOFTWARE),
    "h264": Case(route=Route.DECODED, pixel_format="nv12"),
    "h264-only": Case(route=Route.DECODED, pixel_format="nv12", other_filter="null"),
    "2160p-p010": Case(size=(3840, 2160), pixel_format="p010le"),
    "clean": Case(noisy=False),
    "best": Case("grouping=best:shrink=hard:radius=2"),
    "nlm": Case("algo=nlm:radius=0:patch=3:search=7"),
    "nlmeans_vulkan": Case(other_filter="nlmeans_vulkan"),
    "plain": Case("plain=1"),
    **{f"{height}p": Case(size=(width, height)) for width, height in SIZES},
    "latency": Case("delay=0"),
    "latency-software": Case("delay=0", Route.SOFTWARE),
    "startup": Case(route=Route.TRANSFER),
    "repeat": Case(route=Route.TRANSFER),
    "crowd": Case("algo=nlm:radius=0:search=1:patch=1", Route.TRANSFER, (480, 272)),
    "pixels": Case(),
    "pixels-veryfast": Case("preset=veryfast"),
    "pixels-slow": Case("preset=slow"),
    "pixels-h264": Case(route=Route.DECODED, pixel_format="nv12"),
}
METHODS: dict[str, Callable[[Bench, Case], list[str]]] = {
    "latency": Bench.latency,
    "latency-software": Bench.latency,
    "startup": Bench.startup,
    "repeat": Bench.repeat,
    "crowd": Bench.crowd,
    "pixels-h264": Bench.decoding,
    **dict.fromkeys(("pixels", "pixels-veryfast", "pixels-slow"), Bench.pixels),
}
WITHOUT_CLIPS = (
    *("pixels", "pixels-veryfast", "pixels-slow", "repeat", "veryfast", "medium", "slow", "plain"),
    *("2160p-p010", "transfer", "transfer-only", "h264", "h264-only", "pixels-h264", "startup"),
)


def frame_size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([1-9]\d*[02468])x([1-9]\d*[02468])", text)
    if not match:
        raise argparse.ArgumentTypeError(f"{text} is not WIDTHxHEIGHT with both even")
    return int(match[1]), int(match[2])


def duration(text: str) -> float:
    if not 0 < float(text) < 3600:
        raise argparse.ArgumentTypeError(f"{text} is not between 0 and 3600 seconds")
    return float(text)


def parse_arguments() -> argparse.Namespace:
    parser = common_parser(__doc__)
    add = parser.add_argument
    add("-c", "--cases", help="comma-separated (default: most, unless -o is given)")
    add("-o", "--options", action="append", default=[], help=f"add a case: options of {FILTER}")
    add("--with", dest="shared", default="", metavar="OPTIONS", help="options for every case")
    add("--size", type=frame_size, default=(1920, 1080), help="WxH in place of 1920x1080")
    add("--seconds", type=duration, default=2, help="length of the timed part of a case (2)")
    add("--no-profile", action="store_true", help="skip the time per kernel")
    add("--h264", type=Path, help=f"a raw stream of {FRAMES} frames, in place of one from x264")
    add("--lavapipe", type=Path, metavar="MANIFEST", help="to compare the pixels with")
    return parser.parse_intermixed_args()


def choose_cases(
    names: str | None, options: Sequence[str], usual: Sequence[str]
) -> dict[str, Case]:
    if names is None and not options:
        return {name: CASES[name] for name in usual}
    cases = {}
    for name in names.split(",") if names else ():
        if name not in CASES:
            raise ToolError(f"unknown case '{name}': use {', '.join(CASES)}")
        cases[name] = CASES[name]
    return cases | {text or "defaults": Case(text) for text in options}


def probe_device(ffmpeg: FFmpeg) -> tuple[str, bool]:
    """The name of the device, and whether it decodes H.264."""
    source = ("-f", "lavfi", "-i", "nullsrc=d=0.04", "-f", "null", "-")
    log = ffmpeg("-v", "verbose", "-init_hw_device", "vulkan", *source).log
    return re.findall(r"Device \d+ selected: (.*)", log)[0], "VK_KHR_video_decode_h264" in log


def run_cases(bench: Bench, cases: Mapping[str, Case], device: str) -> dict[str, list[str]]:
    """Prints each result as it comes. That of a case that fails starts with FAILED."""
    width = max(map(len, [*cases, "device"]))
    print(f"{'device':{width}}  {device}", flush=True)

    results = {}
    for name, case in cases.items():
        try:
            lines = METHODS.get(name, Bench.speed)(bench, case)
        except ToolError as error:
            print(f"{name}: {error}", file=sys.stderr)
            lines = [f"{FAILED}: {str(error).splitlines()[0][:120]}"]
        print(f"{name:{width}}  " + f"\n{'':{width}}    ".join(lines), flush=True)
        results[name] = lines
    return results


def print_report(ffmpeg: FFmpeg, device: str, results: Mapping[str, Sequence[str]]) -> None:
    version = ffmpeg("-version").data.decode().partition(" Copyright")[0]
    rows = [["device", device], ["system", f"{platform.platform()}, {version}"]]
    rows += [[name, lines[0]] for name, lines in results.items()]
    rows += [["medium's profile", line] for line in results.get("medium", [])[1:]]
    print("\nPlease send this table, with the version of your driver:\n")
    print_table([["case", "result"], *rows])


def main() -> None:
    args = parse_arguments()
    ffmpeg = FFmpeg(args.ffmpeg, args.timeout)
    device, decodes = probe_device(ffmpeg)
    usual = list(CASES if args.clips else WITHOUT_CLIPS)
    if not decodes or not (args.h264 or shutil.which("x264")):
        usual = [name for name in usual if CASES[name].route is not Route.DECODED]
    cases = choose_cases(args.cases, args.options, usual)
    clips = [decode(ffmpeg, path, FRAMES) for path in find_clips(args.clips)] if args.clips else []

    with cache_folder(args.cache) as cache:
        bench = Bench(
            ffmpeg=ffmpeg,
            cache=cache,
            clips=clips or [made_up_clip()],
            size=args.size,
            seconds=args.seconds,
            shared_options=args.shared,
            profile=not args.no_profile,
            h264=args.h264,
            lavapipe=args.lavapipe,
        )
        results = run_cases(bench, cases, device)
    if not clips:
        print_report(ffmpeg, device, results)
    if failed := [name for name, lines in results.items() if lines[0].startswith(FAILED)]:
        raise ToolError(f"these cases failed: {', '.join(failed)}")


if __name__ == "__main__":
    run_tool(main)
