#!/usr/bin/env python3
"""Adds noise to clean clips, denoises them, and scores the results.

PSNR comes from the mean squared error of a whole clip, and is averaged over clips.

noises:
  whiteN   Gaussian of sigma N on every plane, as in white10
  grain    Gaussian blurred by [1 2 1] both ways, at sigma 6
  sensor   luma: variance 0.6 x code + 4; chroma: sigma 5
  x264     white10, then x264 at CRF 23
  coarse   grain several pixels wide, and blotches of colour
  sticky   demosaiced sensor noise, of which 0.7 stays in the next frame
  uneven   sigma 3 in the middle, 14 in the corners
  pattern  fixed columns and pixels, hot pixels, and row noise
  dirt     film grain, dust and flicker
  disc     film grain, then x264 at CRF 18
  camera   demosaiced sensor noise, then x264 at CRF 23
  phone    sticky, then x265 at CRF 22
  dvd      film grain, then MPEG-2
  none     the clean clip itself
  standard white4, white10, white25, grain and sensor
  wild     the nine from coarse to dvd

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
import zlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import noise
from arguments import cache_folder, common_parser, find_clips, positive
from command import FILTER, FFmpeg, ToolError, ours, run_tool
from peers import PEERS, tuned
from score import Sample, Score, batches, measure, summarise, workers
from table import print_table
from video import Video, cached_y4m, decode, fingerprint

INPUT = "noisy input"
GROUPS = {"standard": noise.STANDARD, "wild": noise.WILD}

Results = dict[tuple[str, str], list[tuple[str, Score]]]  # (label, noise): [(clip, score)]


@dataclass(frozen=True)
class Contender:
    measure: Callable[[Sequence[Sample]], list[Score]]
    batched: bool  # Whether one process takes many samples.


def parse_arguments() -> argparse.Namespace:
    parser = common_parser(__doc__)
    add = parser.add_argument
    add("-n", "--noise", help="comma-separated (default: standard,x264,wild)")
    add("--encoder", metavar="FFMPEG", help="an ffmpeg with x264, x265 and MPEG-2, for the noises")
    add("--coded", type=Path, metavar="DIR", help="read CLIP.NOISE.mkv here, or make and keep it")
    add("-o", "--options", action="append", default=[], help=f"options of {FILTER}; repeatable")
    add("-f", "--filter", action="append", default=[], help="any filter chain; repeatable")
    add("--peers", action="store_true", help="add FFmpeg's denoisers, each tuned on each clip")
    add("--peer", action="append", default=[], choices=PEERS, help="add one of them; repeatable")
    add("--per-clip", action="store_true", help="print a row for each clip too")
    add("--frames", type=positive, default=100, help="the most frames to take from a clip (100)")
    add("-j", "--jobs", type=positive, default=1, help="runs at a time (1)")
    return parser.parse_intermixed_args()


def choose_noises(encoder: FFmpeg, text: str | None) -> list[str]:
    """The noises that `text` names, or else those that are new in every frame, and x264."""
    if text is None:
        if noise.can_encode_x264(encoder):
            return [*noise.STANDARD, "x264"]
        print("Leaving out the x264 noise: there is no x264 encoder.", file=sys.stderr)
        return list(noise.STANDARD)

    names = [name for word in text.split(",") for name in GROUPS.get(word, (word,))]
    for name in names:
        if not noise.is_noise(name):
            known = ", ".join(("whiteN", "grain", "sensor", "x264", *noise.WILD, *GROUPS))
            raise ToolError(f"unknown noise '{name}': use {known} or none")
    return list(dict.fromkeys(names))


def wild_noises(encoder: FFmpeg, coded: Path | None, clips: Sequence[Path]) -> list[str]:
    """The kinds of WILD that can be made, or are in the folder already."""
    names = list(noise.UNCODED)
    for name, kind in noise.CODED.items():
        kept = coded and all(coded_file(coded, clip, name).exists() for clip in clips)
        if kept or encoder.has("encoders", kind.encoder):
            names.append(name)
        else:
            print(
                f"Leaving out {name}: it needs an --encoder with {kind.encoder}.", file=sys.stderr
            )
    return names


def choose_contenders(ffmpeg: FFmpeg, args: argparse.Namespace) -> dict[str, Contender]:
    chains = {options or "defaults": ours(options) for options in args.options}
    chains.update({chain: chain for chain in args.filter})
    chains = {INPUT: "null", **(chains or {"defaults": FILTER})}

    contenders = {
        label: Contender(partial(measure, ffmpeg, chain=chain), batched=True)
        for label, chain in chains.items()
    }
    for name in PEERS if args.peers else args.peer:
        if ffmpeg.has("filters", name):
            search = partial(tuned, ffmpeg, peer=PEERS[name])
            contenders[f"{name}, tuned"] = Contender(search, batched=False)
        else:
            hint = " (it needs ./configure --enable-gpl)" if name == "hqdn3d" else ""
            print(f"Leaving out {name}: this ffmpeg lacks it{hint}.", file=sys.stderr)
    return contenders


def coded_file(folder: Path, clip: Path, name: str) -> Path:
    return folder / f"{clip.stem}.{name}.mkv"


def make_samples(
    ffmpeg: FFmpeg,
    cache: Path,
    noises: Sequence[str],
    frames: int,
    path: Path,
    encoder: FFmpeg | None = None,
    coded: Path | None = None,
) -> list[Sample]:
    clean = decode(ffmpeg, path, frames)
    key = fingerprint(clean)

    def decoded(stream: Path) -> Video:
        video = decode(ffmpeg, stream, len(clean[0]))
        if video[0].shape != clean[0].shape:
            raise ToolError(f"{stream} is shorter than {path} or of another size: remove it")
        return video

    def file(name: str) -> Path:
        if name not in noise.CODED:
            make = partial(noise.degrade, ffmpeg, encoder or ffmpeg, clean, name)
            return cached_y4m(cache / f"{key}-{name}.y4m", lambda: [make()])
        stream = coded_file(coded, path, name) if coded else cache / f"{key}-{name}.mkv"
        if not stream.exists():
            noise.write_coded(encoder or ffmpeg, clean, name, stream)
        version = zlib.crc32(stream.read_bytes())
        return cached_y4m(cache / f"{key}-{name}-{version:08x}.y4m", lambda: [decoded(stream)])

    original = file("none")
    with ThreadPoolExecutor(workers(clean[0].size)) as pool:
        files = pool.map(file, noises)
        return [Sample(path.stem, name, original, noisy) for name, noisy in zip(noises, files)]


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

    summaries: dict[str, Callable[[Score], str]] = {
        "SSIM-Y": lambda score: f"{score.ssim:.4f}",
        "PSNR-U": lambda score: f"{score.psnr[1]:.2f}",
    }
    for title, second in summaries.items():
        rows = [[f"PSNR-Y / {title}", *noises]]
        for label in labels:
            scores = [means[label, name] for name in noises]
            rows.append([label, *(f"{s.psnr[0]:.2f} / {second(s)}" for s in scores)])
        print_table(rows)


def main() -> None:
    args = parse_arguments()
    ffmpeg = FFmpeg(args.ffmpeg, args.timeout)
    encoder = FFmpeg(args.encoder or args.ffmpeg, args.timeout)
    clips = find_clips(args.clips)
    if args.coded:
        if len({clip.stem for clip in clips}) < len(clips):
            raise ToolError("--coded names its files after the clips, and two have the same name")
        args.coded.mkdir(parents=True, exist_ok=True)
    noises = choose_noises(encoder, args.noise)
    if args.noise is None:
        noises += wild_noises(encoder, args.coded, clips)
    contenders = choose_contenders(ffmpeg, args)

    results: Results = {}
    with cache_folder(args.cache) as cache, ThreadPoolExecutor(args.jobs) as pool:
        make = partial(
            make_samples, ffmpeg, cache, noises, args.frames, encoder=encoder, coded=args.coded
        )
        samples = [sample for of_clip in pool.map(make, clips) for sample in of_clip]
        runs = [
            (label, batch)
            for label, contender in contenders.items()
            for batch in (batches(samples) if contender.batched else [[s] for s in samples])
        ]
        scored = pool.map(lambda run: contenders[run[0]].measure(run[1]), runs)
        for (label, batch), scores in zip(runs, scored):
            for sample, score in zip(batch, scores):
                results.setdefault((label, sample.noise), []).append((sample.clip, score))
    report(results, list(contenders), noises, args.per_clip)


if __name__ == "__main__":
    run_tool(main)
