#!/usr/bin/env python3
"""Adds noise to clean clips, denoises them, and scores the results.

PSNR comes from the mean squared error of a whole clip, and is averaged over clips.

noises:
  whiteN   Gaussian of sigma N on every plane, as in white10
  grain    Gaussian blurred by [1 2 1] both ways, at sigma 6
  sensor   luma: variance 0.6 x code + 4; chroma: sigma 5
  x264     white10, then x264 at CRF 23
  none     the clean clip itself

columns:
  first, middle, last   PSNR-Y of those frames
  shift                 output mean less input mean in codes, the largest over clips
  sigma                 what the filter measured; for the input, what was added

example:
  quality.py clips/ -n white10,grain -o preset=fast -o preset=slow --per-clip
"""

from __future__ import annotations

import argparse
import math
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import noise
from arguments import cache_folder, common_parser, find_clips, positive
from command import FILTER, FFmpeg, ToolError, ours, run_tool
from peers import PEERS, tuned
from score import Sample, Score, measure, summarise
from table import print_table
from video import cached_y4m, decode, fingerprint

INPUT = "noisy input"

Contender = Callable[[Sequence[Sample]], list[Score]]
Results = dict[tuple[str, str], list[tuple[str, Score]]]  # (label, noise): [(clip, score)]


def parse_arguments() -> argparse.Namespace:
    parser = common_parser(__doc__)
    add = parser.add_argument
    add("-n", "--noise", help="comma-separated (default: white4,white10,white25,grain,sensor,x264)")
    add("-o", "--options", action="append", default=[], help=f"options of {FILTER}; repeatable")
    add("-f", "--filter", action="append", default=[], help="any filter chain; repeatable")
    add("--peers", action="store_true", help="add FFmpeg's denoisers, each tuned on each clip")
    add("--peer", action="append", default=[], choices=PEERS, help="add one of them; repeatable")
    add("--per-clip", action="store_true", help="print a row for each clip too")
    add("--frames", type=positive, default=100, help="the most frames to take from a clip (100)")
    add("-j", "--jobs", type=positive, default=1, help="runs at a time (1)")
    return parser.parse_intermixed_args()


def choose_noises(ffmpeg: FFmpeg, text: str | None) -> list[str]:
    if text is None:
        if noise.can_encode_x264(ffmpeg):
            return [*noise.STANDARD, "x264"]
        print("Leaving out the x264 noise: there is no x264 encoder.", file=sys.stderr)
        return list(noise.STANDARD)

    names = list(dict.fromkeys(text.split(",")))
    for name in names:
        if not noise.is_noise(name):
            raise ToolError(f"unknown noise '{name}': use whiteN, grain, sensor, x264 or none")
    return names


def choose_contenders(ffmpeg: FFmpeg, args: argparse.Namespace) -> dict[str, Contender]:
    chains = {options or "defaults": ours(options) for options in args.options}
    chains.update({chain: chain for chain in args.filter})
    chains = {INPUT: "null", **(chains or {"defaults": FILTER})}

    contenders: dict[str, Contender] = {
        label: partial(measure, ffmpeg, chain=chain) for label, chain in chains.items()
    }
    for name in PEERS if args.peers else args.peer:
        if ffmpeg.has("filters", name):
            contenders[f"{name}, tuned"] = partial(tuned, ffmpeg, peer=PEERS[name])
        else:
            hint = " (it needs ./configure --enable-gpl)" if name == "hqdn3d" else ""
            print(f"Leaving out {name}: this ffmpeg lacks it{hint}.", file=sys.stderr)
    return contenders


def make_samples(
    ffmpeg: FFmpeg, cache: Path, noises: Sequence[str], frames: int, path: Path
) -> list[Sample]:
    clean = decode(ffmpeg, path, frames)
    key = fingerprint(clean)

    def file(name: str) -> Path:
        return cached_y4m(cache / f"{key}-{name}.y4m", lambda: [noise.degrade(ffmpeg, clean, name)])

    return [Sample(path.stem, name, file("none"), file(name)) for name in noises]


def cells(label: str, score: Score) -> list[str]:
    sigma = score.added if label == INPUT else score.sigma
    return [
        *(f"{value:.2f}" for value in score.psnr),
        f"{score.ssim:.4f}",
        *(f"{value:.2f}" for value in score.frames),
        " ".join(f"{value:+.3f}" for value in score.shift),
        " ".join(f"{value:5.2f}" for value in sigma if not math.isnan(value)),
    ]


def report(results: Results, labels: Sequence[str], noises: Sequence[str], per_clip: bool) -> None:
    means = {key: summarise([score for _, score in clips]) for key, clips in results.items()}

    columns = ["Y", "U", "V", "SSIM-Y", "first", "middle", "last", "shift Y U V", "sigma Y U V"]
    rows = [["noise", "filter", *columns]]
    for name in noises:
        for label in labels:
            rows.append([name, label, *cells(label, means[label, name])])
            if per_clip:
                rows += [["", f"  {clip}", *cells(label, s)] for clip, s in results[label, name]]
    print_table(rows)

    rows = [["PSNR-Y / SSIM-Y", *noises]]
    for label in labels:
        scores = [means[label, name] for name in noises]
        rows.append([label, *(f"{s.psnr[0]:.2f} / {s.ssim:.4f}" for s in scores)])
    print_table(rows)


def main() -> None:
    args = parse_arguments()
    ffmpeg = FFmpeg(args.ffmpeg, args.timeout)
    clips = find_clips(args.clips)
    noises = choose_noises(ffmpeg, args.noise)
    contenders = choose_contenders(ffmpeg, args)

    results: Results = {}
    with cache_folder(args.cache) as cache, ThreadPoolExecutor(args.jobs) as pool:
        prepared = pool.map(partial(make_samples, ffmpeg, cache, noises, args.frames), clips)
        runs = [(label, samples) for samples in prepared for label in contenders]
        scored = pool.map(lambda run: contenders[run[0]](run[1]), runs)
        for (label, samples), scores in zip(runs, scored):
            for sample, score in zip(samples, scores):
                results.setdefault((label, sample.noise), []).append((sample.clip, score))
    report(results, list(contenders), noises, args.per_clip)


if __name__ == "__main__":
    run_tool(main)
